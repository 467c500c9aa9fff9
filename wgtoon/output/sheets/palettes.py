"""Chooses a sheet's few colours, and moves each pixel to one of them."""

import io
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgtoon.core.arrays import Flags, Floats, Image, Integers, lengths
from wgtoon.core.clustering import balanced, cluster, means_of
from wgtoon.core.oklab import from_oklab, to_oklab

Colors: TypeAlias = NDArray[np.uint8]
"""Rows of red, green and blue."""

# A wrong hue is worse than a wrong lightness, since it breaks a ramp.
_CHROMA_WEIGHT, _HUE_WEIGHT = 1.8, 5.0
_FAINTEST_HUE = 0.04
_DOMINANT_SHARE = 0.4
_CHUNK = 1 << 12


class Tally(NamedTuple):
    colors: Colors
    counts: Floats


def tally_of(images: Iterable[Image]) -> Tally:
    """The colours of the pixels that are not clear."""
    found = (np.unique(_keys(each[each[..., 3] > 0]), return_counts=True) for each in images)
    return joined(Tally(_colors(keys), counts * 1.0) for keys, counts in found)


def joined(tallies: Iterable[Tally]) -> Tally:
    colors, counts = map(np.concatenate, zip(*tallies, strict=True))
    keys, which = np.unique(_keys(colors), return_inverse=True)
    return Tally(_colors(keys), np.bincount(which, counts, len(keys)).astype(np.float64))


def choose(tally: Tally, count: int, finest: float = 0.0) -> Colors:
    """At most `count` colours, in ramps from dark to light. Flat colours stay exact."""
    colors, counts = tally
    lab = to_oklab(colors)
    if len(colors) > (1 if finest else count):
        points = _places(lab)
        weights = balanced(points, counts)
        labels = cluster(points, weights, count, finest)
        chosen = from_oklab(means_of(labels, lab, weights)[0])
        is_flat = np.flatnonzero(counts > _DOMINANT_SHARE * np.bincount(labels, counts)[labels])
        is_flat = is_flat[np.argsort(counts[is_flat], kind="stable")]
        chosen[labels[is_flat]] = colors[is_flat]
        colors = _colors(np.unique(_keys(chosen)))
        lab = to_oklab(colors)
    sector = np.floor(np.arctan2(lab[:, 2], lab[:, 1]) / (np.pi / 4)) % 8
    is_colored = np.hypot(lab[:, 1], lab[:, 2]) > 0.035
    return colors[np.lexsort((lab[:, 0], np.where(is_colored, sector, -1)))]


def apply(palette: Colors, images: Image, seen: Flags) -> None:
    """Changes those pixels of any stack of images, in place. Their alpha stays."""
    keys, which = np.unique(_keys(images[seen]), return_inverse=True)
    if len(keys):
        images[seen, :3] = palette[_nearest(_colors(keys), palette)][which]


def indexed_png(image: Image, palette: Colors) -> bytes:
    """Index 0 is clear. The palette follows in its order, and then any translucent colours."""
    import PIL.Image

    pixels = np.where(image[..., 3] > 0, np.ascontiguousarray(image).view("<u4")[..., 0], 0)
    used = np.unique(pixels)
    solid = np.insert(palette, 3, 255, axis=1).view("<u4")[:, 0]
    entries = list(dict.fromkeys([0, *solid.tolist(), *used.tolist()]))
    if len(entries) > 256:
        entries = [each for each in entries if each in used]
    table = np.array(entries, "<u4")
    order = table.argsort()
    indices = order.astype(np.uint8)[table[order].searchsorted(pixels)]
    picture, encoded = PIL.Image.fromarray(indices), io.BytesIO()
    rgba = table.view(np.uint8).reshape(-1, 4)
    picture.putpalette(rgba[:, :3].tobytes())
    alphas = rgba[:, 3].tobytes().rstrip(b"\xff")
    picture.save(encoded, "PNG", transparency=alphas if len(alphas) != 1 else 0)
    return encoded.getvalue()


def _places(lab: Floats) -> Floats:
    """Colour is measured against lightness, so that the shades of one paint lie in a line."""
    return np.hstack([lab[:, :1], _CHROMA_WEIGHT * lab[:, 1:] / (0.5 * lab[:, :1] + 0.5)])


def _nearest(colors: Colors, palette: Colors) -> Integers:
    """A grey counts as the wrong hue too, or skin in shadow would turn to stone."""
    entries, places = _places(to_oklab(palette)), _places(to_oklab(colors))
    strengths = lengths(entries[:, 1:])
    hues = entries[:, 1:] / np.maximum(strengths, _FAINTEST_HUE)[:, None]

    def nearest(some: Floats) -> Integers:
        chroma = lengths(some[:, 1:])[:, None]
        # Against an entry with no hue, half as much is lost as against the opposite one.
        lost = chroma * (chroma - some[:, 1:] @ hues.T)
        costs = (some[:, :1] - entries[:, 0]) ** 2 + _HUE_WEIGHT * lost
        costs += (chroma - strengths) ** 2 * np.where(strengths > chroma, 2, 1)
        found: Integers = costs.argmin(axis=1)
        return found

    starts = range(0, len(places), _CHUNK)
    found = np.concatenate([nearest(places[at : at + _CHUNK]) for at in starts])
    _, given, entry = np.intersect1d(_keys(colors), _keys(palette), return_indices=True)
    found[given] = entry
    return found


def _keys(colors: NDArray[np.uint8]) -> Integers:
    keys: Integers = colors[:, :3] @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    return keys


def _colors(keys: Integers) -> Colors:
    return np.asarray(keys[:, None] >> np.array([16, 8, 0])).astype(np.uint8)
