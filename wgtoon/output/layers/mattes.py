"""Object IDs that are smooth, and that hold each object's ink."""

import itertools
from functools import partial
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wgsl.params.color import Color, ColorLike
from wgsl.params.material import MODELS, Material
from wgsl.params.parameters import param
from wgtoon.core.arrays import Floats, Image, Integers, dot
from wgtoon.core.oklab import decoded
from wgtoon.looks.look import Look
from wgtoon.output.restyling import changed
from wgtoon.scene.scene import Scene

# The stride is odd so that no two IDs share a colour, and large so that neighbours look unlike.
_STRIDE = 0x9E3779
_INVERSE_STRIDE = pow(_STRIDE, -1, 2**24)
# The ink's marks name this many outlines. Contacts and cut-outs of any others would get a wrong ID.
_MOST_MARKED = 256


class _Matte(Material):
    shader = files("wgtoon.output.layers") / "matte.wgsl"
    model = "wgtoon's matte"

    id_color: ColorLike = param(default="white")


del MODELS[_Matte.model]


class Coverage(NamedTuple):
    """The two nodes that have most of each pixel, the larger first, along the last axis."""

    ids: NDArray[np.uint32]
    shares: Floats


def id_colors(ids: Integers) -> NDArray[np.uint8]:
    keys = (np.asarray(ids, np.uint32) * np.uint32(_STRIDE))[..., None]
    return np.asarray(keys >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)


def paint_ids(copy: Scene, look: Look) -> None:
    """Gives each node, and its ink, its ID's colour. `copy` holds a scene below one more node."""
    placed = copy.layout().placed
    outlines = sum(1 + len((each.look or look).overrides) for each in placed)
    for each in placed:
        color = Color(id_colors(np.array([each.node.index]))[0] / 255)
        paint = partial(_in_one_color, color=color, is_marked=outlines <= _MOST_MARKED)
        each.node.look = changed(each.look or look, paint)


def coverage_of(mattes: Image, ids: Integers, known: Integers) -> Coverage:
    """Reads the shares back from the mixed colours. `ids` are those at the pixels' centres."""
    keys = mattes[..., :3] @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    named = keys * np.uint32(_INVERSE_STRIDE) & np.uint32(2**24 - 1)
    is_pure = np.isin(named, known) & (mattes[..., 3] > 0)
    found = np.zeros((*ids.shape, 2), np.uint32)
    shares = np.zeros((*ids.shape, 2), np.float32)
    found[..., 0], shares[..., 0] = named * is_pure, is_pure

    rows, columns = np.nonzero(~is_pure & (mattes[..., 3] > 0))
    nearby = np.pad(np.where(is_pure, named, ids), 2)
    steps = sorted(
        itertools.product(range(5), repeat=2), key=lambda at: np.hypot(at[0] - 2, at[1] - 2)
    )
    candidates = _first_few(np.transpose([nearby[rows + y, columns + x] for y, x in steps]))
    pairs, weights = _best_pairs(decoded(mattes[rows, columns, :3]), candidates)
    found[rows, columns], shares[rows, columns] = pairs, weights * (pairs > 0)
    shares *= mattes[..., 3:] / np.float32(255)
    return Coverage(found * (shares > 0), shares)


def _in_one_color(look: Look, color: Color, is_marked: bool) -> Look:
    outline = look.outline and look.outline.replace(color=color, surface_mix=0, multiply=0)
    if outline and not is_marked:
        outline = outline.replace(contact_width=0, cutout_width=0)
    return Look(_Matte(base_color=look.material.base_color, id_color=color), outline)


def _first_few(ids: Integers, count: int = 4) -> Integers:
    """Each row's first few different IDs. The first is repeated if there are too few."""
    found: list[Integers] = []
    left = ids > 0
    for _ in range(count):
        first = np.take_along_axis(ids, left.argmax(axis=1)[:, None], 1)
        found.append(np.where(left.any(axis=1, keepdims=True), first, found[0] if found else 0))
        left &= ids != first
    return np.hstack(found)


def _best_pairs(light: Floats, candidates: Integers) -> tuple[Integers, Floats]:
    """The two candidates whose mixture is nearest to each colour, and how much each has of it."""
    pairs = candidates[:, list(itertools.combinations(range(candidates.shape[1]), 2))]
    first, second = np.moveaxis(decoded(id_colors(pairs)), 2, 0)
    offsets, steps = light[:, None] - first, second - first
    along = (dot(offsets, steps) / np.maximum(dot(steps, steps), 1e-12)).clip(0, 1)
    misses = offsets - along[..., None] * steps
    best = np.arange(len(pairs)), dot(misses, misses).argmin(axis=1)
    share = along[best][:, None]
    larger_first = np.where(share > 0.5, pairs[best][:, ::-1], pairs[best])
    return larger_first, np.hstack([np.maximum(share, 1 - share), np.minimum(share, 1 - share)])
