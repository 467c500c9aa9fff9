"""Keeps wgpu's parsed C header between runs, which takes a sixth off a command that draws a still.

wgpu-py has cffi parse the header on every import. cffi can also load it as tables, so we hand
wgpu-py an FFI object that is made from those.
"""

import ast
import hashlib
import importlib
import io
import marshal
import sys
from contextlib import redirect_stdout, suppress
from typing import Any

import _cffi_backend
import cffi
from wgpu._coreutils import get_header_filename

from wgsl.support.cache import cache_folder
from wgsl.support.errors import WgtoonError
from wgsl.support.files import write_together

_BINDINGS = "wgpu.backends.wgpu_native._ffi"
_DIGEST_BYTES = 32


class _ParsedFfi(_cffi_backend.FFI):  # type: ignore[misc]
    def cdef(self, _header: str) -> None:
        pass

    def set_source(self, _name: str, _source: None) -> None:
        pass


def import_wgpu() -> None:
    if _BINDINGS in sys.modules:
        return
    with open(get_header_filename("combined_header.h"), encoding="utf-8") as file:  # noqa: PTH123
        ffi = _ParsedFfi("wgpu", **tables_of(file.read()))
    parsing = cffi.FFI
    vars(cffi)["FFI"] = lambda: ffi
    try:
        importlib.import_module(_BINDINGS)
    finally:
        vars(cffi)["FFI"] = parsing


def tables_of(header: str) -> Any:
    """From the cache, unless its file is missing, damaged or for other versions."""
    key = f"{cffi.__version__} {sys.version} {header}".encode()
    name = f"wgpu-header-{hashlib.sha256(key).hexdigest()[:16]}"
    with suppress(OSError, RuntimeError):  # The second means that there is no home folder.
        stored = (cache_folder() / name).read_bytes()
        if stored[:_DIGEST_BYTES] == hashlib.sha256(stored[_DIGEST_BYTES:]).digest():
            return marshal.loads(stored[_DIGEST_BYTES:])
    data = marshal.dumps(tables := _parsed(header))
    with suppress(OSError, RuntimeError, WgtoonError):
        write_together({cache_folder() / name: hashlib.sha256(data).digest() + data})
    return tables


def _parsed(header: str) -> dict[str | None, object]:
    """cffi writes the tables only as a module, in which they are the keywords of one call."""
    ffi: Any = cffi.FFI()
    ffi.cdef(header)
    ffi.set_source("wgpu", None)
    with redirect_stdout(io.StringIO()):
        ffi.emit_python_code(module := io.StringIO())
    [call] = (node for node in ast.walk(ast.parse(module.getvalue())) if isinstance(node, ast.Call))
    return {each.arg: ast.literal_eval(each.value) for each in call.keywords}
