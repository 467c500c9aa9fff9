"""The `--set` options that turn one look into another."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from wgsl.params.textures import ImageFile
from wgsl.support.errors import WgtoonError
from wgtoon.looks.look import Look
from wgtoon.looks.toml_text import inline


def settings_between(
    start: Look, end: Look, apply: Callable[[list[str]], Look]
) -> list[str] | None:
    """`apply` gives `start` with some settings. None if no settings can say it."""
    # A texture that came from no file cannot be written as TOML, which is a TypeError.
    with suppress(WgtoonError, TypeError):
        settings = ["overrides={}"] * bool(start.overrides.keys() - end.overrides.keys())
        settings += _changes(start, end, "")
        reached = apply(settings)
        for glob, override in end.overrides.items():
            before = reached.overrides.get(glob) or Look(reached.material, reached.outline)
            changes = list(_changes(before, override, f"overrides.{glob}."))
            is_new = glob not in reached.overrides
            settings += changes or [f"overrides.{glob}.material={{}}"] * is_new
        if apply(settings) == end:
            return settings
    return None


def _changes(before: Look, after: Look, prefix: str) -> Iterator[str]:
    old, new = ({"material": each.material, **each.sections} for each in (before, after))
    yield from (f"{prefix}{name}=false" for name in old if name not in new)
    for name, values in new.items():
        earlier, is_same_kind = old.get(name), type(old.get(name)) is type(values)
        if name == "material" and not is_same_kind:
            yield f"{prefix}material.model={after.material.model}"
        elif earlier is None:
            yield f"{prefix}{name}=true"
        plain = earlier.to_plain() if earlier and is_same_kind else {}
        if plain.keys() - values.to_plain().keys():  # A colour is no longer recoloured.
            yield f"{name}=false"
            plain = {}
        for key, value in values.to_plain().items():
            if key not in plain or not _is_same(plain[key], value):
                yield f"{prefix}{name}.{key}={_text(value)}"


def _is_same(first: object, second: object) -> bool:
    return type(first) is type(second) and first == second


def _text(value: object) -> str:
    is_bare = isinstance(value, str) and (value.startswith("#") or value.isidentifier())
    return str(value) if is_bare and value not in ("true", "false") else inline(_with_paths(value))


def _with_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_paths(each) for key, each in value.items()}
    return str(value.path) if isinstance(value, ImageFile) else value
