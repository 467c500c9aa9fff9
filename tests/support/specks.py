"""Counts the stray patches of light or shade on a face."""

import numpy as np


def patch_sizes(mask):
    """Of the groups of pixels that touch, corners included."""
    left, sizes = set(map(tuple, np.argwhere(mask).tolist())), []
    while left:
        pending, size = [left.pop()], 0
        while pending:
            (y, x), size = pending.pop(), size + 1
            around = {(y + down, x + across) for down in (-1, 0, 1) for across in (-1, 0, 1)} & left
            left -= around
            pending += around
        sizes.append(size)
    return np.array(sizes, int)


def speck_count(lit, face):
    """Patches of either tone from 3 pixels up to 1% of the face.

    Hair also cuts small windows in the face. One that is all of one tone is no speck.
    """
    counts = [
        ((sizes >= 3) & (sizes < 0.01 * face.sum())).sum()
        for sizes in map(patch_sizes, (face & lit, face & ~lit, face))
    ]
    return int(counts[0] + counts[1] - counts[2])
