"""Checks that a contender drew what it was timed on. Each check gives a list of faults."""

import numpy as np
from numpy.typing import NDArray

from benchmarks.contenders import Image

# Brightness is a pixel's largest channel, out of 255. The two bands are about 34 apart.
_INK, _TONE_STEP = 70, 16
_LEAST_OVERLAP, _LEAST_SAME_TONE = 0.95, 0.85


def faults_alone(image: Image, *, lit: bool = True, inked: bool | None = None) -> list[str]:
    """`inked` says whether there must be an outline or must be none; None allows either."""
    covered, brightness = _covered(image), _brightness(image)
    if covered.mean() < 0.02 or covered.all():
        return ["blank"]
    faults = []
    surface = brightness[_inner(_inner(covered & (brightness > _INK)))]
    if lit and (not surface.size or np.ptp(np.percentile(surface, (10, 90))) < _TONE_STEP):
        faults.append("only one tone")
    has_ink = (brightness[covered & ~_inner(covered)] <= _INK).mean() > 0.6
    if inked is not None and has_ink != inked:
        faults.append("no outline" if inked else "an unwanted outline")
    return faults


def faults_beside(image: Image, reference: Image, same_tones: bool) -> list[str]:
    if _overlap(image, reference) < _LEAST_OVERLAP:
        return ["its silhouette differs"]
    if same_tones and _same_tone(image, reference) < _LEAST_SAME_TONE:
        return ["its shading differs"]
    return []


def _overlap(a: Image, b: Image) -> float:
    return float((_covered(a) & _covered(b)).sum() / max((_covered(a) | _covered(b)).sum(), 1))


def _same_tone(a: Image, b: Image) -> float:
    first, second = _brightness(a), _brightness(b)
    both = _inner(_covered(a) & _covered(b) & (first > _INK) & (second > _INK))
    return float((np.abs(first - second)[both] < _TONE_STEP).sum() / max(both.sum(), 1))


def _covered(image: Image) -> NDArray[np.bool_]:
    return image[..., 3] > 127


def _brightness(image: Image) -> NDArray[np.int16]:
    return np.maximum(np.maximum(image[..., 0], image[..., 1]), image[..., 2]).astype(np.int16)


def _inner(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The mask without its outermost pixels."""
    wide = np.pad(mask, 1)
    return mask & wide[:-2, 1:-1] & wide[2:, 1:-1] & wide[1:-1, :-2] & wide[1:-1, 2:]
