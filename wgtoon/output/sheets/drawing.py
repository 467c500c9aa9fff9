"""Draws the cells of a sheet: the sprites, their normals and their shadows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wgsl.params.color import Color
from wgsl.params.effects import Ground
from wgsl.params.outline import Outline, widest
from wgtoon.core.arrays import Floats, Image
from wgtoon.looks.look import Look, as_look
from wgtoon.output.geometry import outlines_by_part
from wgtoon.output.restyling import change_node_looks, changed, explicit
from wgtoon.output.sheets.fitting import Extent, Fit, fit_model, measure
from wgtoon.output.sheets.motion import ground_pivot, points_of
from wgtoon.output.sheets.pixel_art import drawing as pixel_art
from wgtoon.output.sheets.pixel_art.holding import held
from wgtoon.output.sheets.pixel_art.inking import width_in_pixels
from wgtoon.output.sheets.rows import Timing
from wgtoon.renderer.renderer import Renderer, Shot
from wgtoon.renderer.snapshot import FrameSnapshot, snapshot_of
from wgtoon.scene.camera import Axes
from wgtoon.scene.ground import Shadow
from wgtoon.scene.lights import Sun
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene
from wgtoon.scene.turntable import Turntable

# Holding a drawing can leave a part this many pixels from its true place.
_HOLDING_SLACK = 1


@dataclass(frozen=True)
class Artist:
    """Each method gives a cell for every clip, heading and frame, in that order."""

    scene: Scene
    timings: Sequence[Timing]
    headings: Sequence[float]
    axes: Axes
    shadow: Shadow | None
    in_place: bool
    expression: ExpressionLike
    gaze: GazeLike
    is_pixel_art: bool
    antialias: bool
    backend: str | None

    @cached_property
    def extent(self) -> Extent:
        clouds = (
            points_of(self.scene.pose(timing.clip, time, self.expression)) - moved
            for timing, moments in zip(self.timings, self._moments, strict=True)
            for time, moved in moments
        )
        turns = [-heading for heading in self.headings]
        return measure(clouds, ground_pivot(self.scene), turns, self.axes, self.shadow)

    def fit(self, look: Look | None, cell: tuple[int, int], pixels_per_unit: float | None) -> Fit:
        looks = {each.look for each in self.scene.layout().placed} | {explicit(self.scene, look)}
        outlines = [outline for each in filter(None, looks) for outline in each.outlines]
        reach = widest(outlines, cell[1])
        pixels = max(reach["pixels"], reach["screen"] * cell[1])
        if not self.is_pixel_art:
            return fit_model(self.extent, cell, reach["world"], pixels, pixels_per_unit)
        # A width in world units depends on the scale, which is at most this.
        scale = fit_model(self.extent, cell, reach["world"], 0, pixels_per_unit).pixels_per_unit
        pixels = max((width_in_pixels(each, cell[1], scale) for each in outlines), default=0)
        slack = _HOLDING_SLACK * any(each.length > 1 for each in self.timings)
        return fit_model(self.extent, cell, 0, pixels + slack, pixels_per_unit)

    def cells(self, look: Look | None, fit: Fit, layer: str) -> Iterator[Image]:
        table = self._table()
        with Renderer(
            fit.cell, antialias=self.antialias, backend=self.backend, layer=layer
        ) as renderer:
            yield from renderer.frames_of(table.scene, look, self._snapshots(table, look, fit))

    def pixel_art(self, look: Look | None, fit: Fit) -> Iterator[pixel_art.Cell]:
        table, look = self._table(), explicit(self.scene, look)
        # With no outline, interior lines lend their ink.
        usual = look.outline or (look.lines and Outline(1, look.lines.color)) or Outline(0)
        otherwise = Outline(0) if look.outline else usual
        parts = outlines_by_part(table.scene, look, self.backend)
        outlines = {0: usual} | {key: each or otherwise for key, each in parts.items()}

        def with_hairlines(each: Look) -> Look:
            return each.replace(outline=pixel_art.HAIRLINE, lines=None, bloom=None)

        change_node_looks(table.scene, with_hairlines)
        look = changed(look, with_hairlines)
        size = 2 * self.scene.rest_pose().subject_sphere.radius
        snapshots = self._snapshots(table, look, fit)
        return pixel_art.draw_cells(table.scene, look, snapshots, outlines, fit, size, self.backend)

    def shadows(self, ground: Ground, shadow: Shadow, fit: Fit) -> Iterator[Image]:
        """Without smoothing, each pixel is the ground's colour or is clear."""
        table = self._table()
        table.scene.lights = [Sun((shadow.slant[0], 1, shadow.slant[1]))]
        solid = Color.linear(*Color(ground.color).rgba[:3])
        look = as_look(None).replace(ground=ground.replace(color=solid))
        color = np.rint(255 * np.array(Color(ground.color).srgb))
        factor = pixel_art.samples_per_side(fit.cell) if self.is_pixel_art else 1
        (width, height), smooth = fit.cell, self.antialias and not self.is_pixel_art
        size = (factor * width, factor * height)
        with Renderer(size, antialias=smooth, backend=self.backend, layer="ground") as renderer:
            for each in renderer.frames_of(table.scene, look, self._snapshots(table, look, fit)):
                cover = each[..., 3].reshape(height, factor, width, factor).mean(axis=(1, 3)) / 255
                if not smooth:
                    cover = pixel_art.hard_shape(cover)
                cover[[0, -1]] = cover[:, [0, -1]] = 0
                cell = np.rint(color * np.dstack([cover > 0] * 3 + [cover])).astype(np.uint8)
                yield cell * (cell[..., 3:] > 0)

    @cached_property
    def _moments(self) -> list[list[tuple[float, Floats]]]:
        return [each.moments(self.scene, self.in_place) for each in self.timings]

    def _table(self) -> Turntable:
        return Turntable(self.scene, self.extent.pivot)

    def _snapshots(self, table: Turntable, look: Look | None, fit: Fit) -> Iterator[FrameSnapshot]:
        camera, to_pixels = fit.camera(self.extent), fit.pixels_per_unit * np.array(self.axes)
        for timing, moments in zip(self.timings, self._moments, strict=True):
            for heading in self.headings:
                row = []
                for time, travelled in moments:
                    table.turn(-heading, travelled)
                    shot = Shot(camera, timing.clip, time, self.expression, self.gaze)
                    row.append(snapshot_of(table.scene, look, shot, fit.cell))
                poses = [each.pose for each in row]
                poses = held(poses, to_pixels) if self.is_pixel_art else poses
                yield from (each._replace(pose=pose) for each, pose in zip(row, poses, strict=True))
