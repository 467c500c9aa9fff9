"""The processor time and peak memory of `load`, in a fresh process for each format. Linux only.

The peak is the growth in resident memory, over the bytes of the arrays that the GPU is given.

python -m benchmarks.loading
"""

import multiprocessing
import re
import tempfile
import time
from pathlib import Path
from typing import Any

import trimesh

import wgtoon as wt
from benchmarks.shapes import bumpy_icosphere

_FORMATS: dict[str, dict[str, Any]] = {
    "binary.glb": {},
    "binary.stl": {},
    "binary.ply": {},
    "text.obj": {},
    "text.ply": {"encoding": "ascii"},
    "text.stl": {"file_type": "stl_ascii"},
}
_LEVELS = (0, 6, 8)


def resident_bytes(field: str) -> int:
    [kibibytes] = re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)


def measure(warm_up: Path, path: Path) -> tuple[float, float]:
    """Milliseconds, and the peak in models."""
    wt.load(warm_up)
    before, start = resident_bytes("VmRSS"), time.process_time()
    scene = wt.load(path)
    seconds, peak = time.process_time() - start, resident_bytes("VmHWM") - before
    model = sum(node.mesh.geometry.byte_count for node in scene.nodes if node.mesh)
    return 1000 * seconds, peak / model


def main(folder: Path) -> None:
    shapes = [bumpy_icosphere(level) for level in _LEVELS]
    small, large = (f"{len(shape.faces):,} triangles, ms" for shape in shapes[1:])
    print(f"| File | {small} | {large} | Time | Its peak |\n|---|--:|--:|--:|--:|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, options in _FORMATS.items():
            warm_up, *paths = files = [folder / f"{level}-{name}" for level in _LEVELS]
            for path, (positions, _, faces) in zip(files, shapes, strict=True):
                trimesh.Trimesh(positions, faces, process=False).export(path, **options)
            (quick, _), (slow, peak) = (pool.apply(measure, (warm_up, path)) for path in paths)
            print(f"| {name} | {quick:,.0f} | {slow:,.0f} | {slow / quick:.1f}x | {peak:.1f}x |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
