"""Refuses assignments that would have no effect."""

from collections.abc import Collection

from wgsl.support.errors import ReadOnlyError


def check_assignable(owner: object, name: str, fields: Collection[str] = ()) -> None:
    """Allows private names, `fields`, and properties that have a setter."""
    kind = type(owner)
    if name.startswith("_") or name in fields or _has_setter(kind, name):
        return
    known = [*fields, *(each for each in dir(kind) if _has_setter(kind, each))]
    hint = f"Assign one of: {', '.join(known)}." if known else "Make a new one instead."
    raise ReadOnlyError(f'"{name}" cannot be assigned on a {kind.__name__}. {hint}')


def _has_setter(kind: type, name: str) -> bool:
    return getattr(getattr(kind, name, None), "fset", None) is not None
