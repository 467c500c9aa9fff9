"""The looks that go into one crate, each by its name."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from bevy_export.rust import unused
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path
from wgtoon.loaders import load
from wgtoon.looks.file import MODEL_SUFFIXES, preset_names
from wgtoon.looks.look import Look, LookLike, as_look
from wgtoon.scene.own_look import own_look
from wgtoon.scene.scene import Scene

OneLook: TypeAlias = "LookLike | Scene"
Looks: TypeAlias = "OneLook | Iterable[OneLook] | Mapping[str, OneLook]"


def named_looks(looks: Looks, root: PathLike | None = None) -> dict[str, Look]:
    """A look that is not given a name takes its file's or its preset's, or else its model's."""
    named: dict[str, Look] = {}
    if isinstance(looks, Mapping):
        named = {str(name): _look_of(each, root) for name, each in looks.items()}
    else:
        several = looks if isinstance(looks, Iterable) and not isinstance(looks, str) else [looks]
        for each in several:
            look = _look_of(each, root)
            named[unused(_name_of(each, look), named, "_")] = look
    if not named:
        raise InvalidValueError("Give at least one look to export.")
    return named


def is_model(value: object) -> bool:
    is_path = isinstance(value, (str, os.PathLike))
    return is_path and str(value).lower().endswith(MODEL_SUFFIXES)


def _look_of(value: OneLook, root: PathLike | None) -> Look:
    if isinstance(value, (str, os.PathLike)) and is_model(value):
        value = load(value, root)
    return own_look(value) if isinstance(value, Scene) else as_look(value)


def _name_of(value: OneLook, look: Look) -> str:
    if path := as_path(value) if isinstance(value, (str, os.PathLike)) else look.file:
        return path.name.partition(".")[0] or "look"
    presets = (name for name in preset_names() if Look.load(name) == look)
    return next(presets, look.material.model)
