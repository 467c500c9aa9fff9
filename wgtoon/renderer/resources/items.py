"""Pairs each visible part of a scene with the look that draws it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from typing import NamedTuple, TypeAlias

import wgpu

from wgsl.models import MToon
from wgtoon.core.arrays import Integers
from wgtoon.looks.look import Look, as_look, matches
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources.bound_paints import BoundPaint
from wgtoon.renderer.resources.materials import Style
from wgtoon.renderer.resources.meshes import Slot, place
from wgtoon.scene.flattening import flattened_paint
from wgtoon.scene.hulls import could_be_hull, is_inside_out
from wgtoon.scene.layout import Layout
from wgtoon.scene.paint import Paint
from wgtoon.scene.pose import Pose

HeadBinding: TypeAlias = tuple[wgpu.GPUBuffer, int]
"""A buffer, and where in it one `Head` lies."""


class Triangles(NamedTuple):
    indices: wgpu.GPUBuffer
    first_face: int
    face_count: int


class CharacterPart(NamedTuple):
    """What an item is of a character."""

    head: HeadBinding
    body: HeadBinding
    """A head with the same skin, which like characters share."""
    roles: wgpu.GPUBuffer | None
    """The attribute, for the whole of the item's page."""
    shells: wgpu.GPUBuffer | None
    """The page's shells, in which lashes and irises have no girth, so that their ink thins away."""
    subsets: Mapping[str, Triangles]
    """Those of `MeshRoles`; and "head" and "body", if the item is best drawn in those two."""
    on_face: bool = False
    on_hair: bool = False
    is_all_head: bool = False


class Item(NamedTuple):
    """One part of one node."""

    row: int
    """In the layout and the pose."""
    part: int
    slot: Slot
    first_face: int
    face_count: int
    mirrored: bool
    casts_shadows: bool
    paint: Paint
    style: Style
    own_look: Look | None
    """The look of its node or its file. None if it follows the look that the frame is given."""
    bound: BoundPaint | None = None
    character: CharacterPart | None = None

    def own_faces(self, among: Integers | None = None) -> Integers:
        """Its triangles' vertices. `among` picks some by their numbers in the mesh."""
        faces, first = self.slot.upload.geometry.faces, self.first_face - self.slot.first_face
        if among is None:
            return faces[first : first + self.face_count]
        chosen: Integers = faces[among[(among >= first) & (among < first + self.face_count)]]
        return chosen

    @property
    def is_own_mtoon(self) -> bool:
        return bool(self.paint.look) and isinstance(self.style.look.material, MToon)


class Items:
    """The items of a scene, ordered so that those that any pass can merge lie side by side."""

    def __init__(self, gpu: Gpu, pose: Pose, look: Look | None, live: bool) -> None:
        self.given: dict[str | None, Style] = {}
        """The styles of the given look: its own under None, and its overrides' by their globs."""
        self._gpu, self._live = gpu, live
        self._own: dict[Hashable, Style] = {}
        groups: dict[Hashable, dict[Hashable, list[Item]]] = defaultdict(lambda: defaultdict(list))
        for item in self._listed(pose, look):
            paint = item.paint
            mesh = (
                item.slot.page,
                item.first_face,
                item.face_count,
                item.mirrored,
                paint.alpha_mode,
            )
            groups[mesh][item.style, paint.texture, paint.normal_map].append(item)
        self.all = [item for group in groups.values() for each in group.values() for item in each]
        # MToon draws masked materials after opaque ones, which shows where they share a plane.
        self.all.sort(key=lambda item: bool(item.paint.look) and item.paint.alpha_mode == "mask")
        self.bound = [item.bound for item in self.all if item.bound]
        self.changing = [*self.given.values(), *(each.style for each in self.bound if each.style)]
        """The styles whose values may be rewritten."""
        self.styles = [*self.changing, *self._own.values()]

    def _listed(self, pose: Pose, look: Look | None) -> Iterator[Item]:
        """With no look, each material's own is used if it has one, and else the default preset."""
        layout = pose.layout
        mirrored, names, default = pose.mirrored.tolist(), _NodeNames(layout), as_look(None)
        recolored, flattened = cache(Look.recolored), cache(flattened_paint)
        slots = place(self._gpu, layout.placed)
        for row, ((node, mesh, node_look, casts), slot) in enumerate(
            zip(layout.placed, slots, strict=True)
        ):
            node_look = recolored(node_look) if node_look and node_look.recolor else node_look
            for part, (first_face, face_count, paint) in enumerate(mesh.parts):
                base = node_look or look or paint.look or default
                paint = flattened(paint, base.flatten) if base.flatten else paint
                overrides = base.overrides
                matching = (
                    pattern
                    for pattern in overrides
                    if matches(pattern, filter(None, (paint.name, mesh.name)))
                    or names.match(pattern, node.index)
                )
                is_named = paint.name and paint.name in overrides
                pattern = paint.name if is_named else next(matching, None)
                chosen = base if pattern is None else overrides[pattern]
                is_given = look and not node_look
                style = self._given(pattern, chosen) if is_given else self._shared(chosen)
                faces = (slot.first_face + first_face, face_count)
                own = None if is_given else chosen
                bound = None
                if rest := layout.paint_at_rest(row, part):
                    bound = BoundPaint((row, part), rest)
                    if isinstance(chosen.material, MToon) and (is_named or chosen is paint.look):
                        style = bound.own_style(self._gpu, chosen, pattern if is_given else None)
                        own = None
                # An outline that was modelled as a mesh would put all that it wraps in shadow.
                is_hull = could_be_hull(paint) and is_inside_out(
                    mesh.geometry, slot.upload.edges.shells, first_face, face_count
                )
                shadows = casts and not is_hull
                yield Item(
                    row, part, slot, *faces, mirrored[row], shadows, paint, style, own, bound
                )

    def _given(self, pattern: str | None, look: Look) -> Style:
        if pattern not in self.given:
            self.given[pattern] = Style(self._gpu, look, self._live)
        return self.given[pattern]

    def _shared(self, look: Look) -> Style:
        """Looks that differ only in their base colour share a style, and so can share a draw."""
        key = (look.material.without_base_color, look.material.base_rgba[3], look.outline)
        if (style := self._own.get(key)) is None:
            style = self._own[key] = Style(self._gpu, look, self._live)
        return style


class _NodeNames:
    """Whether a glob matches a node or one above it, worked out once per glob."""

    def __init__(self, layout: Layout) -> None:
        self._nodes = layout.nodes
        self._matched: dict[str, set[int]] = {}

    def match(self, pattern: str, index: int) -> bool:
        if pattern not in self._matched:
            matched = self._matched[pattern] = set()
            for node in self._nodes:
                if node.parent in matched or (node.name and matches(pattern, [node.name])):
                    matched.add(node.index)
        return index in self._matched[pattern]
