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


def anime(p, normal, eye, position, lights):
    """On something that is no character, with its accents at full strength."""
    low, high = p["threshold"] - p["softness"], p["threshold"] + p["softness"]
    (way, key), *others = lights
    cosine, albedo = dot(normal, way), p["base_color"]
    edge = np.clip(1 - (p["threshold"] - cosine) / p["terminator_width"], 0, 1)
    tint = p["shadow_tint"] * (1 - edge) + p["terminator_tint"] * edge
    deep = 1 - smoothstep(-p["softness"], p["softness"], cosine - p["deep_threshold"])
    tint = tint * (1 - deep + deep * p["deep_tint"])
    lit = smoothstep(low, high, cosine)
    added = sum(smoothstep(low, high, dot(normal, each)) * color for each, color in others)
    color = albedo * (key * (tint * (1 - lit) + lit) + added)

    aside = way - eye * dot(way, eye)
    reach = p["rim_width"] * np.clip(1.5 * dot(normal, aside) + np.maximum(-dot(way, eye), 0), 0, 1)
    rim = (dot(normal, eye) < reach) * np.clip(20 * reach, 0, 1)
    pale = (0.94 * np.sqrt(albedo) + 0.06) * p["rim_color"] * key
    return color + rim * np.maximum(pale - color, 0)


def face_light(place, bearing):
    """What stands for N·L on a face, under a sun that is `bearing` degrees to the head's left."""
    x, y, z = np.moveaxis(place, -1, 0)
    below = np.minimum(y + 0.1, 0) ** 2
    across = x / np.sqrt(np.maximum(1 - 0.75 * below, 0.1))
    front = smoothstep(-0.1, 0.5, z + 0.3 * below)
    angle = np.arctan2(across, z * (1 - front) + front * (1 - 0.6 * across**2))
    cheek = smoothstep(0, 1, 1 - np.abs(y + 0.4) / 0.45)
    turn = np.radians(bearing)
    return np.cos(angle - turn) + abs(np.sin(turn)) * (0.1 * y + 0.12 * cheek)


def stepped(stops, x):
    """A ramp of (position, colour) in which each colour holds until the next."""
    positions, colors = zip(*stops, strict=True)
    return np.array(colors)[np.maximum(np.searchsorted(positions, x[..., 0], "right") - 1, 0)]


def blinn(normal, eye, direction, exponent):
    alignment = np.maximum(dot(normal, unit(direction + eye)), 0)
    return alignment**exponent * (dot(normal, direction) > 0)


def dual_tone(p, normal, eye, position, lights):
    total = 0
    for index, (direction, color) in enumerate(lights):
        d, x = np.maximum(dot(normal, direction), 0), blinn(normal, eye, direction, p["shininess"])
        diffuse = np.where(
            d > p["diffuse_threshold"], p["diffuse_max"], p["diffuse_min"] * (not index)
        )
        spec = np.where(
            x > p["specular_threshold"], p["specular_max"], p["specular_min"] * (not index)
        )
        x_edge = d if p["edge_source"] == "light" else dot(normal, eye)
        total = total + color * (p["base_color"] * diffuse + spec) * p["edge_value"] * (
            x_edge >= p["edge_threshold"]
        )
    return total


def lit_part(stops, x, is_key):
    """Lights other than the key add only what the ramp gains over its first colour."""
    return stepped(stops, x) if is_key else np.maximum(stepped(stops, x) - stepped(stops, 0 * x), 0)


def multi_tone(p, normal, eye, position, lights):
    total = 0
    for index, (direction, color) in enumerate(lights):
        d = np.maximum(dot(normal, direction), 0)
        diffuse = lit_part(p["diffuse_tones"], d, not index)
        spec = lit_part(
            p["specular_tones"], blinn(normal, eye, direction, p["shininess"]), not index
        )
        edge = stepped(p["edge_tones"], d if p["edge_source"] == "light" else dot(normal, eye))
        total = total + color * (p["base_color"] * diffuse + spec) * edge
    return total


def ramp(p, normal, eye, position, lights):
    total = p["ambient_color"] + p["emission_color"] * p["emission_strength"]
    for index, (direction, color) in enumerate(lights):
        d = np.maximum(dot(normal, direction), 0)
        spec = smoothstep(0.005, 0.01, blinn(normal, eye, direction, p["specular_amount"] ** 2))
        rim = np.maximum(1 - dot(normal, eye), 0) ** p["rim_power"] * d >= p["rim_threshold"]
        total = total + color * (
            lit_part(p["tones"], d, not index) + spec * p["specular_color"] + rim * p["rim_color"]
        )
    return p["base_color"] * total


def mtoon(p, normal, eye, position, lights):
    total, incoming = 0, 0
    for index, (direction, color) in enumerate(lights):
        k = np.clip(
            0.5 + (dot(normal, direction) + p["shading_shift"]) / (2 * (1 - p["shading_toony"])),
            0,
            1,
        )
        total = total + color * (p["base_color"] * k + p["shade_color"] * (1 - k) * (not index))
        incoming = incoming + color
    up = 0.5 + 0.5 * normal[..., 1:2]
    directional = p["sky_color"] * up + p["ground_color"] * (1 - up)
    even = (p["sky_color"] + p["ground_color"]) / 2
    ambient = directional + (even - directional) * p["gi_equalization"]
    fresnel = np.clip(1 - dot(normal, eye) + p["rim_lift"], 0, 1) ** p["rim_fresnel_power"]
    rim = p["rim_color"] * fresnel * (1 + (incoming + ambient - 1) * p["rim_lighting_mix"])
    return total + p["base_color"] * ambient + rim


def layered(p, normal, eye, position, lights):
    """On a ball, where nothing occludes; with a thickness map of 0.2; with no rim direction."""

    def value(color):
        return color.max(-1, keepdims=True)

    def hue(color):
        key = np.ones(3) * lights[0][1]
        return np.where(value(color) > 0, color / np.maximum(value(color), 1e-30), key / key.max())

    albedo, metal, alpha = p["base_color"], p["metalness"], p["roughness"] ** 2
    lambert = glint = through = behind = 0
    for direction, color in lights:
        cosine = dot(normal, direction)
        lambert = lambert + np.maximum(cosine, 0) * color
        ggx = alpha**2 / (np.pi * (blinn(normal, eye, direction, 2) * (alpha**2 - 1) + 1) ** 2)
        glint = glint + ggx * np.pi * alpha**2 * (cosine > 0) * color
        bent = -unit(direction + p["subsurface_distortion"] * normal)
        through = through + np.clip(dot(eye, bent), 0, 1) ** p["subsurface_power"] * np.max(color)
        behind = behind + np.maximum(-cosine, 0) * np.max(color)

    diffuse = (
        stepped(p["diffuse_ramp"], value(lambert) / p["diffuse_attenuation"])
        * albedo
        * (1 - metal)
        * hue(lambert)
    )
    specular = (
        stepped(p["specular_ramp"], value(glint) / p["specular_attenuation"])
        * p["specular_color"]
        * hue(glint)
    )
    sky = 0.25 + 0.65 * smoothstep(-p["roughness"] / 2, p["roughness"] / 2, normal[..., 1:2])
    specular = specular * (1 - metal + metal * albedo) + metal * albedo * sky
    power = min(sum(np.max(color) for _, color in lights), 1)
    front, back = (
        power * np.clip(1 - each, 0, 1) ** p["subsurface_power"]
        for each in (value(lambert), behind)
    )
    passed = (
        through * p["subsurface_scale"]
        + front * p["subsurface_front"]
        + back * p["subsurface_back"]
    )
    subsurface = np.clip(passed * 0.8 * (1 - metal), 0, 1) * p["subsurface_color"] * albedo

    layer = p["open_color"]
    color = np.where(diffuse < 0.5, 2 * diffuse * layer, 1 - 2 * (1 - diffuse) * (1 - layer))
    color = color + subsurface + specular + p["emission_color"] * p["emission_strength"]
    cosine = np.clip(dot(normal, eye), 0, 1)
    color = np.where(cosine < p["rim_width"], p["rim_color"], color)
    index = p["line_index_of_refraction"]
    refracted = np.sqrt(1 - (1 - cosine**2) / index**2)
    across = (cosine - index * refracted) / (cosine + index * refracted)
    along = (refracted - index * cosine) / (refracted + index * cosine)
    return np.where((across**2 + along**2) / 2 > p["line_threshold"], p["line_color"], color)


def hatch(p, normal, eye, position, lights):
    """Parallel lines, on a whole square image."""
    low, high = p["threshold"] - p["softness"], p["threshold"] + p["softness"]
    light = sum(smoothstep(low, high, dot(normal, way)) * np.max(color) for way, color in lights)
    cover = p["shadow_cover"] * (1 - np.minimum(light, 1))
    y, x = np.indices(normal.shape[:2])[..., None] + 0.5
    across = x * np.sin(np.radians(p["angle"])) + y * np.cos(np.radians(p["angle"]))
    inked = np.abs(across / p["spacing"] % 1 - 0.5) < cover / 2
    return np.where(inked, p["ink_color"], p["paper_color"] * p["base_color"])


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
