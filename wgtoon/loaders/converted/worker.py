"""Converts the model on standard input to GLB on standard output. Its argument is the format.

The libraries are given only bytes, so they open no file that the model names.
"""

import os
import sys

REFUSED, NOT_INSTALLED = 64, 65
"""Exit statuses. After REFUSED, standard output holds the reason."""


def main() -> None:
    # The libraries print as they work, which must not end up in the result.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    ending, status = sys.argv[1], 0
    try:
        data = sys.stdin.buffer.read()
        result = _from_step(data) if ending in ("step", "stp") else _with_assimp(data, ending)
    except ImportError:
        result, status = b"", NOT_INSTALLED
    except (MemoryError, RuntimeError, ValueError) as error:
        result, status = (
            (str(error) or "it needs too much memory").encode(errors="replace"),
            REFUSED,
        )
    output.write(result)
    output.flush()
    os._exit(status)  # Freeing a large model takes time, and can only fail.


def _with_assimp(data: bytes, ending: str) -> bytes:
    from wgtoon.loaders.converted.assimp import read_scene
    from wgtoon.loaders.converted.to_gltf import as_glb

    return as_glb(read_scene(data, ending), ending)


def _from_step(data: bytes) -> bytes:
    import cascadio

    if not (
        result := cascadio.load(
            data, file_type="step", tol_relative=True, tol_linear=0.01, tol_angular=0.25
        )
    ):
        raise ValueError("it holds no solid or surface")
    return bytes(result)
