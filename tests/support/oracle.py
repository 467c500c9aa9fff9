"""The material models' published formulas in float64, sharing no code with the product.

Each takes plain parameters (colours in linear light), unit vectors and a list of
(direction, colour) lights whose first is the key light.
"""

import numpy as np


def unit(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def dot(first, second):
    return (first * second).sum(-1, keepdims=True)


def smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def toon(p, normal, eye, position, lights):
    if any(p["light_direction"]):
        lights = [(unit(p["light_direction"]), 1.0)]
    if any(p["camera_position"]):
        eye = unit(p["camera_position"] - position)
    total = p["ambient_color"]
    for direction, color in lights:
        d = np.maximum(dot(normal, direction), 0)
        count = p["band_count"]
        band = np.round(d * count) / count if count else smoothstep(0, 0.01, d)
        alignment = np.maximum(dot(normal, unit(direction + eye)), 0)
        spec = smoothstep(0.005, 0.01, (alignment * band) ** p["glossiness"] ** 2)
        amount = p["rim_amount"]
        rim = smoothstep(
            amount - 0.01, amount + 0.01, (1 - dot(eye, normal)) * d ** p["rim_threshold"]
        )
        lit = band + p["specular_color"] * spec + p["rim_color"] * rim * (d > 0)
        total = total + color * p["light_color"] * lit
    return p["base_color"] * total


def two_band(p, normal, eye, position, lights):
    if any(p["light_direction"]):
        lights = [(unit(p["light_direction"]), 1.0)]
    low, high = p["threshold"] - p["softness"], p["threshold"] + p["softness"]
    key, *others = [(smoothstep(low, high, dot(normal, way)), color) for way, color in lights]
    total = key[1] * (p["shadow_tint"] * (1 - key[0]) + key[0])
    return p["base_color"] * (total + sum(lit * color for lit, color in others))


def unit_sphere_seen(size, position, fov=None, height=None):
    """Normals, directions to the eye, and which pixels are safely on the sphere."""
    back = unit(position)
    right = unit(np.cross((0, 1, 0), back))
    steps = (np.arange(size) + 0.5) / size * 2 - 1
    screen = steps[None, :, None] * right - steps[:, None, None] * np.cross(back, right)
    if fov is None:
        origin, ray = position + screen * height / 2, np.broadcast_to(-back, screen.shape)
    else:
        origin, ray = np.asarray(position), unit(screen * np.tan(np.radians(fov) / 2) - back)
    along = -dot(origin, ray)
    gap = 1 - dot(origin, origin) + along**2
    normals = unit(origin + ray * (along - np.sqrt(np.maximum(gap, 0))))
    return normals, -ray, gap[..., 0] > 0.002
