"""Turns a photograph into a few flat colours, and keeps its strong marks."""

import itertools
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from wgtoon.core.arrays import Flags, Floats, Image, Integers, dot, lengths
from wgtoon.core.clustering import balanced, cluster, means_of, nearest
from wgtoon.core.oklab import from_oklab, to_oklab

# Sides in pixels: of the result, and of the copies that are smoothed, searched and surveyed.
_LARGEST, _SMALLEST_RESULT, _SMOOTHED, _SEARCHED, _SURVEYED = 2048, 1024, 512, 256, 128
# A stain changes lightness, and another paint changes hue, however faint that is. So chroma is
# stretched near grey: it has half of its greatest weight at the second of these.
_CHROMA_WEIGHT, _HALF_CHROMA = 0.6, 0.075
_LEAST_GRAIN = 0.22
_SMALLEST_PHOTOGRAPH = 64
# An illustration is grainy with detail, but a few colours cannot come this near to it.
_MOST_PAINTS, _LARGEST_MISS = 8, 0.06
_STRIDES = (1, 2, 1, 3, 5, 8, 2, 1)
_LEAST_LEVEL_SHARE = 0.6


def is_photographic(pixels: Image) -> bool:
    """Whether much of it has grain: faint changes, both across and down, that follow no slope."""
    if min(pixels.shape[:2]) < _SMALLEST_PHOTOGRAPH:
        return False
    stride = max(min(pixels.shape[:2]) // (2 * _SEARCHED), 1)
    small = _resized(pixels[::stride, ::stride], min(_SEARCHED, max(pixels.shape[:2])))
    grey = small[..., :3] @ np.array([0.3, 0.59, 0.11], np.float32)
    down, across = np.abs(np.diff(grey, 2, axis=0))[:, 1:-1], np.abs(np.diff(grey, 2, axis=1))[1:-1]
    bends, seen = np.minimum(down, across), small[1:-1, 1:-1, 3] > 0
    is_grainy = (bends > 1.6) & (bends < 30)
    if not seen.size or is_grainy.mean(where=seen | ~seen.any()) < _LEAST_GRAIN:
        return False
    few = _resized(small, 48)
    points, weights = _planes_of(few).reshape(3, -1).T, few[..., 3].ravel() + 1e-3
    labels = cluster(points, weights, _MOST_PAINTS)
    misses = lengths(points - means_of(labels, points, weights)[0][labels])
    return bool(np.average(misses, weights=weights) < _LARGEST_MISS)


def flatten(pixels: Image, strength: float, most_colors: int) -> Image:
    """The result is 1024 to 2048 pixels long, so that its edges stay smooth when magnified."""
    contrast, longest = 0.02 + 0.16 * strength, max(pixels.shape[:2])
    small = _resized(pixels, min(longest, _SMOOTHED))
    coarse = _planes_of(small)
    smooth = _without_grain(coarse, 0.7 * contrast)
    palette, colors = _palette(smooth, small, most_colors, contrast)
    labels = nearest(smooth.reshape(3, -1).T, palette).astype(np.uint8).reshape(small.shape[:2])

    # Only borders, and strong marks that are finer than the small copy, are worked out again.
    large = _resized(pixels, min(max(longest, _SMALLEST_RESULT), _LARGEST))
    steps = itertools.product((-1, 1), (0, 1))
    is_border = np.logical_or.reduce([np.roll(labels, *each) != labels for each in steps])
    faint = np.abs(_grey(large).astype(np.int16) - _enlarged(_grey(small), large)) < 150 * contrast
    unsure = np.nonzero((_enlarged(is_border * np.uint8(255), large) > 0) | ~faint)
    points = _sampled(smooth, large, unsure)
    if longest > _SMOOTHED:
        fine = _planes_of(large[unsure][None])[:, 0].T - _sampled(coarse, large, unsure)
        strengths = dot(fine, fine)[:, None] ** 2
        points += fine * (strengths / (strengths + contrast**4))
    labels = _enlarged(labels, large, "NEAREST").copy()
    labels[unsure] = nearest(points, palette)
    result = np.insert(colors, 3, 0, axis=1).view(np.uint32).take(labels)[..., None].view(np.uint8)
    result[..., 3] = large[..., 3]
    return result


def _planes_of(pixels: Image) -> Floats:
    planes = np.ascontiguousarray(np.moveaxis(to_oklab(pixels), 2, 0))
    planes[1:] *= _CHROMA_WEIGHT / (np.sqrt(planes[1] ** 2 + planes[2] ** 2) + _HALF_CHROMA)
    return planes


def _without_grain(planes: Floats, contrast: float) -> Floats:
    """An edge-avoiding à-trous filter (Dammertz and others, 2010): only like colours are mixed."""
    for stride, axis in itertools.product(_STRIDES, (1, 2)):
        steps = np.roll(planes, -stride, axis) - planes
        likeness = np.maximum(1 - np.einsum("ijk,ijk->jk", steps, steps) / (4 * contrast**2), 0)
        steps *= np.float32(1 / 3) * likeness**2
        planes = planes + steps - np.roll(steps, stride, axis)
    return planes


def _palette(planes: Floats, pixels: Image, most: int, contrast: float) -> tuple[Floats, Image]:
    """As points, and as sRGB. Texels on a border are mixtures, and have little say."""
    alphas = pixels[..., 3]
    stride = max(max(alphas.shape) // _SURVEYED, 1)
    some = np.s_[..., ::stride, ::stride]
    steps = (np.roll(planes, 1, axis)[some] - np.roll(planes, -1, axis)[some] for axis in (1, 2))
    slopes = lengths(np.concatenate(list(steps)).reshape(6, -1).T) / contrast
    points = planes[some].reshape(3, -1).T
    weights = balanced(points, (alphas[some].ravel() + 1e-3) / (1 + (2 * slopes) ** 4))
    labels = cluster(points, weights, most, contrast)
    palette = means_of(labels, points, weights)[0].astype(np.float32)
    is_border = np.bincount(labels, slopes < 0.5) < _LEAST_LEVEL_SHARE * np.bincount(labels)
    kept = ~(is_border & _lies_between(palette, ~is_border, 0.6 * contrast))
    lab = to_oklab(pixels[::stride, ::stride]).reshape(-1, 3)
    return palette[kept], from_oklab(means_of(labels, lab, weights)[0][kept])


def _lies_between(palette: Floats, ends: Flags, reach: float) -> Flags:
    """The colours that are a mixture of two of the `ends`, and would only be a halo."""
    found = np.zeros(len(palette), bool)
    for first, second in itertools.combinations(palette[ends], 2):
        step = second - first
        along = ((palette - first) @ step / max(float(dot(step, step)), 1e-12)).clip(0, 1)
        found |= lengths(first + along[:, None] * step - palette) < reach
    return found


def _resized(pixels: Image, longest: int) -> Image:
    """Colour and alpha go apart, since an opaque material's alpha means nothing."""
    scale = longest / max(pixels.shape[:2])
    if scale == 1:
        return pixels
    size = max(round(pixels.shape[1] * scale), 1), max(round(pixels.shape[0] * scale), 1)
    # Pillow treats the four channels of this mode alike.
    image = PIL.Image.frombytes("CMYK", (pixels.shape[1], pixels.shape[0]), pixels.tobytes())
    return np.asarray(image.resize(size, PIL.Image.Resampling["BOX" if scale < 1 else "BILINEAR"]))


def _grey(pixels: Image) -> NDArray[np.uint8]:
    return np.asarray(PIL.Image.fromarray(pixels).convert("L"))


def _enlarged(plane: NDArray[Any], like: Image, how: str = "BILINEAR") -> NDArray[Any]:
    size = like.shape[1], like.shape[0]
    return np.asarray(PIL.Image.fromarray(plane).resize(size, PIL.Image.Resampling[how]))


def _sampled(planes: Floats, like: Image, places: tuple[Integers, ...]) -> Floats:
    return np.stack([_enlarged(each, like)[places] for each in planes], axis=1)
