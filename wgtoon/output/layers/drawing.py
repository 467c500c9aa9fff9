"""Draws the same frames in several layers at once."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import InvalidValueError, suggest
from wgtoon.core.arrays import Floats, Image
from wgtoon.core.backdrops import BackgroundLike
from wgtoon.looks.look import Look
from wgtoon.output.geometry import Geometry
from wgtoon.output.layers.mattes import paint_ids
from wgtoon.output.restyling import change_node_looks, changed, explicit
from wgtoon.renderer.renderer import Renderer, Shot
from wgtoon.scene.scene import Scene
from wgtoon.scene.turntable import Turntable

Drawn: TypeAlias = dict[str, NDArray[Any]]
"""One frame's arrays, by layer."""

PICTURE = "picture"
GEOMETRY_LAYERS = ("depth", "normals", "ids")
LAYER_NAMES = (*GEOMETRY_LAYERS, "lines", "flat", "shade", "shadow", "mattes")


class Moment(NamedTuple):
    shot: Shot
    turn: float = 0.0
    """In degrees, on a turntable."""


@dataclass(frozen=True)
class Take:
    scene: Scene
    look: Look | None
    moments: Callable[[], Iterable[Moment]]
    size: tuple[int, int]
    antialias: bool
    backend: str | None
    turns_round: Floats | None = None
    """The middle of the turntable, if there is one."""
    layer: str = "color"
    background: BackgroundLike = None
    """This and `layer` are the picture's alone."""

    def frames(self, names: Sequence[str]) -> Generator[Drawn, None, None]:
        """Each layer has a renderer of its own, and all run in step."""
        drawn = [each for each in names if each not in GEOMETRY_LAYERS]
        measured = [each for each in names if each in GEOMETRY_LAYERS]
        with ExitStack() as stack:
            streams = [self._stream(each, stack) for each in drawn + ["geometry"] * bool(measured)]
            for images in zip(*streams, strict=True):
                frame: Drawn = dict(zip(drawn, images, strict=False))
                if measured:
                    geometry = Geometry(images[-1])
                    frame |= {name: self._measured(geometry, name) for name in measured}
                yield frame

    def _measured(self, geometry: Geometry, name: str) -> NDArray[Any]:
        if name != "ids":
            return geometry.depth if name == "depth" else geometry.normals
        # A turntable's own node comes before the scene's.
        return geometry.nodes - ((geometry.nodes > 0) & (self.turns_round is not None))

    def _stream(self, name: str, stack: ExitStack) -> Iterator[Image]:
        layer = {PICTURE: self.layer, "geometry": "raw_geometry"}.get(name, name)
        scene, look, table = self.scene, self.look, None
        is_restyled = name not in (PICTURE, "geometry", "lines")
        if is_restyled or self.turns_round is not None:
            table = Turntable(scene, np.zeros(3) if self.turns_round is None else self.turns_round)
            scene = table.scene
        if name == "mattes":
            paint_ids(scene, look := explicit(scene, look))
            look = Look(look.material)
        elif is_restyled:
            restyle = partial(_under_the_ink, keeps_ground=name == "shadow")
            change_node_looks(scene, restyle)
            look = changed(explicit(scene, look), restyle)

        def shots() -> Iterator[Shot]:
            for shot, turn in self.moments():
                if table and self.turns_round is not None:
                    table.turn(turn)
                yield shot

        renderer = Renderer(
            self.size,
            antialias=self.antialias,
            background=self.background if name == PICTURE else None,
            backend=self.backend,
            layer=layer,
        )
        return stack.enter_context(renderer).frames(scene, look, shots())


def as_layer_names(names: Iterable[str] | None) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names or ())
    for name in listed:
        if name not in (*LAYER_NAMES, "all"):
            raise InvalidValueError(
                f'There is no layer called "{name}". {suggest(name, LAYER_NAMES)}'
            )
    return list(LAYER_NAMES if "all" in listed else dict.fromkeys(listed))


def _under_the_ink(look: Look, keeps_ground: bool) -> Look:
    """A layer reaches under the lines, so that no seam shows when the lines are laid on it."""
    outline = look.outline and look.outline.replace(multiply=0, surface_mix=1, darken=0)
    ground = look.ground if keeps_ground else None
    return look.replace(outline=outline, lines=None, bloom=None, ground=ground, effects=())
