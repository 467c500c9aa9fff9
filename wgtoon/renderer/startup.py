"""Takes most of a second off the first picture."""

from functools import cache
from typing import Any


@cache
def resolve_c_types() -> None:
    """wgpu-py names each C type in a string, and cffi parses every typedef again for each new one.

    One function type that has them all as parameters is parsed in about the time of three.
    """
    from wgpu.backends.wgpu_native._ffi import ffi

    names = [name for name in ffi.list_types()[0] if name.startswith("WGPU") and "Proc" not in name]
    spellings = [f"{name} *" for name in names] + [f"{name}(*)[]" for name in names]
    types = ffi.typeof(f"void(*)({', '.join(spellings)})").args
    known = dict(zip(spellings[: len(names)], types, strict=False))
    known |= {f"{name}[]": each.item for name, each in zip(names, types[len(names) :], strict=True)}
    new = ffi.new

    def new_without_parsing(declaration: Any, init: Any = None) -> Any:
        return new(known.get(declaration, declaration), init)

    ffi.new = new_without_parsing
