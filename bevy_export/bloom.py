"""`src/bloom.rs`: a look's bloom in the terms of Bevy's."""

import math
from itertools import accumulate
from operator import mul

from bevy_export.rust import number_literal
from bevy_export.template import fill
from wgsl.params.effects import Bloom

# Bevy's pyramid, whatever the size of the frame.
_TOP_HEIGHT = 512
_LAST_LEVEL = 7


def bloom_module(bloom: Bloom) -> str:
    """Bevy adds each level into the next finer one, then the finest to the frame by `intensity`."""
    # The level whose texels are as large as the radius. The high pass fades out from half of it.
    cut = math.log2(max(bloom.radius * _TOP_HEIGHT, 2))
    shares = (min(max(2 - 2 * level / cut, 0), 1) for level in range(1, _LAST_LEVEL + 1))
    intensity = bloom.strength / sum(accumulate(shares, mul, initial=1))
    settings = {
        "INTENSITY": intensity,
        # With this the shares are the high pass's alone, so the strength leaves the shape as it is.
        "BOOST": 1 - intensity,
        "HIGH_PASS": cut / 2 / _LAST_LEVEL,
        # Bevy cannot tell emission from lit paint or the sky, which must not glow.
        "THRESHOLD": max(bloom.threshold, 1),
    }
    literals = {name: number_literal(round(each, 4), False) for name, each in settings.items()}
    return fill("bloom.rs", literals)
