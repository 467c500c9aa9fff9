"""What a pass is, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import wgpu

from wgsl.params.values import Vector
from wgtoon.looks.look import Look
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.ink.segments import Dispatch
from wgtoon.renderer.projection import Span
from wgtoon.renderer.resources.gpu_scene import GpuScene
from wgtoon.renderer.resources.views import View
from wgtoon.renderer.snapshot import FrameSnapshot
from wgtoon.renderer.tiles import Tile


@dataclass(slots=True)
class Frame:
    """One tile of one picture, while it is being recorded."""

    serial: int
    recorder: Recorder
    scene: GpuScene
    look: Look
    snapshot: FrameSnapshot
    tile: Tile
    origin: Vector
    """The point of the world that positions on the GPU are relative to."""
    live: bool
    """The look is being tuned, so no value may be fixed in a shader."""
    solid_ink: Iterable[Dispatch] = ()
    """Draws the solid surfaces' strokes again, after blending."""
    stroke_lists: list[tuple[wgpu.GPUBuffer, float]] = field(default_factory=list)
    """Ink that was listed and not drawn, with its texels to a pixel's side."""
    spans: dict[float, Span] = field(default_factory=dict)
    """Where the scene lies in the picture, by how far it is grown. See `covered_by_scene`."""

    def through(self, view: View) -> wgpu.GPUBindGroup:
        """The view's bind group, with its uniform brought up to this frame."""
        view.update(self.recorder, self.serial, self.snapshot, self.tile, self.origin)
        return view.bind_group


class Pass(ABC):
    """One step of a frame. It makes its textures only when it first records."""

    label: str
    """Its name on the GPU, in captures and in the benchmark."""
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()

    def prepare(self, frame: Frame) -> None:  # noqa: B027
        """Asks for its pipelines before any pass records, so that they are built side by side."""

    @abstractmethod
    def record(self, frame: Frame) -> None: ...


def needed(passes: Sequence[Pass]) -> list[Pass]:
    """The last pass, and those before it that write what a needed pass reads."""
    kept, wanted = [passes[-1]], set(passes[-1].reads)
    for each in reversed(passes[:-1]):
        if wanted.intersection(each.writes):
            kept.append(each)
            wanted = wanted.difference(each.writes).union(each.reads)
    assert not wanted, f"No pass writes {wanted}."
    return kept[::-1]
