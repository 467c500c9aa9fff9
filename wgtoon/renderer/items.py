"""Pairs each visible part of a scene with the look that draws it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import Floats, box_of
from wgtoon.looks.look import Look, as_look, matches
from wgtoon.renderer.pages import Page, Slot
from wgtoon.scene.layout import Layout
from wgtoon.scene.paint import Paint
from wgtoon.scene.pose import Pose


class Item(NamedTuple):
    """One part of one node."""

    row: int
    """In the layout and the pose."""
    part: int
    page: Page
    first_face: int
    face_count: int
    mirrored: bool
    paint: Paint
    look: Look


def list_items(pose: Pose, look: Look | None, slots: Mapping[int, Slot]) -> Iterator[Item]:
    """With no look, each paint's own is used if it has one, and else the default preset."""
    mirrored, names, default = pose.mirrored.tolist(), _NodeNames(pose.layout), as_look(None)
    for row, (node, mesh, own_look) in enumerate(pose.layout.placed):
        slot = slots[node.index]
        for part, (first_face, face_count, paint) in enumerate(mesh.parts):
            base = own_look or look or paint.look or default
            overrides = base.overrides
            matching = (
                override
                for pattern, override in overrides.items()
                if matches(pattern, filter(None, (paint.name, mesh.name)))
                or names.match(pattern, node.index)
            )
            chosen = (paint.name and overrides.get(paint.name)) or next(matching, base)
            faces = (slot.first_face + first_face, face_count)
            yield Item(row, part, slot.page, *faces, mirrored[row], paint, chosen)


def part_offset(pose: Pose, item: Item) -> Floats:
    """From the middle of an item's mesh to the middle of its part, before any transform."""
    mesh = pose.layout.placed[item.row].mesh
    if len(mesh.parts) == 1 or item.row in pose.joints:
        return np.zeros(3)
    first, count, _ = mesh.parts[item.part]
    low, high = box_of(mesh.positions[mesh.faces[first : first + count].ravel()])
    offset: Floats = (low + high) / 2 - pose.layout.centers[item.row]
    return offset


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
