"""The looks that go into one crate, each by its name."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from bevy_export.rust import unused
from wgsl.support.errors import InvalidValueError
from wgtoon.looks.file import preset_names
from wgtoon.looks.look import Look, LookLike, as_look

Looks: TypeAlias = "LookLike | Iterable[LookLike] | Mapping[str, LookLike]"


def named_looks(looks: Looks) -> dict[str, Look]:
    """A look that is not given a name takes its file's or its preset's, or else its model's."""
    named: dict[str, Look] = {}
    if isinstance(looks, Mapping):
        named = {str(name): as_look(look) for name, look in looks.items()}
    else:
        is_one = isinstance(looks, (str, os.PathLike)) or not isinstance(looks, Iterable)
        for look in map(as_look, [looks] if is_one else looks):  # type: ignore[arg-type]
            named[unused(_own_name(look), named, "_")] = look
    if not named:
        raise InvalidValueError("Give at least one look to export.")
    return named


def _own_name(look: Look) -> str:
    if look.file:
        return look.file.name.partition(".")[0] or "look"
    presets = (name for name in preset_names() if Look.load(name) == look)
    return next(presets, look.material.model)
