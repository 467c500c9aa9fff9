"""Small glTF files that the game engines are compared on."""

import dataclasses

import numpy as np

from support import rigs, shapes
from support.gltf import Gltf

BALL = shapes.sphere(0.8, rings=16)
BARE_BALL = shapes.without(BALL, "uvs")


def row(gltf, meshes, names=()):
    for index, mesh in enumerate(meshes):
        place = [2 * (index % 3), -2 * (index // 3), 0]
        named = {"name": names[index]} if names else {}
        gltf.node(mesh=mesh, translation=place, **named)
    return gltf


def still_life():
    """No UVs. The last ball is two primitives, with no line between them."""
    gltf = Gltf()
    red, blue = gltf.material((0.9, 0.2, 0.1, 1)), gltf.material((0.1, 0.3, 0.9, 1))
    colors = {"COLOR_0": gltf.accessor(0.5 + 0.5 * BALL["normals"])}
    halves = [
        gltf.primitive(**BARE_BALL | {"faces": BALL["faces"][side::2]}, material=material)
        for side, material in enumerate((red, blue))
    ]
    meshes = [
        gltf.mesh(**BARE_BALL, material=red),
        gltf.mesh(**shapes.cube(0.6), material=blue),
        gltf.mesh(**BARE_BALL, attributes=colors),
        gltf.add("meshes", primitives=halves),
    ]
    return row(gltf, meshes)


def mirrored():
    gltf = Gltf()
    solid = gltf.material((0.9, 0.5, 0.1, 1))
    thin = gltf.material((0.2, 0.8, 0.4, 1), doubleSided=True)
    bowl = BARE_BALL | {"faces": BALL["faces"][BALL["positions"][BALL["faces"][:, 0], 2] < 0]}
    for x, shape, material in (
        (0, BARE_BALL, solid),
        (2, shapes.cube(0.6), solid),
        (4, bowl, thin),
    ):
        mesh = gltf.mesh(**shape, material=material)
        gltf.node(mesh=mesh, translation=[x, 0, 0])
        gltf.node(mesh=mesh, translation=[x, 2, 0], scale=[-1, 0.8, 1])
    return gltf


def unpainted():
    """No normals and no colours: a sculpted shape and a machined one."""
    gltf = Gltf()
    lumpy = shapes.sphere(0.8, rings=6)
    lumpy["positions"] *= 1 + 0.2 * np.sin(5 * lumpy["positions"].sum(axis=1, keepdims=True))
    shapes_ = (lumpy, shapes.sphere(0.8, rings=5), shapes.cube(0.6))
    return row(gltf, [gltf.mesh(**shapes.without(each, "uvs", "normals")) for each in shapes_])


def named(names):
    """Every other one is named by its material, and the rest by their nodes."""
    gltf = Gltf()
    materials = [gltf.material(name=name if at % 2 else "") for at, name in enumerate(names)]
    nodes = ["Ball" if at % 2 else name for at, name in enumerate(names)]
    return row(gltf, [gltf.mesh(**BALL, material=each) for each in materials], nodes)


def painted():
    gltf = Gltf()
    rows, columns = np.mgrid[:64, :48]
    alpha = np.clip(400 * np.sin(rows / 5) * np.sin(columns / 4) + 200, 0, 255)
    pixels = np.dstack([4 * rows, 5 * columns, 255 * (rows % 2), alpha])
    texture = gltf.texture(pixels)
    moved = texture | {"extensions": {"KHR_texture_transform": {"scale": [3, 2], "rotation": 0.4}}}
    bumps = gltf.texture(
        np.dstack([128 + 90 * np.sin(columns / 3), 128 + 0 * rows, 220 + 0 * rows])
    )
    tangents = {"TANGENT": gltf.accessor([(1, 0, 0, 1)] * 4)}
    tile, unlit = shapes.quad(0.8), {"KHR_materials_unlit": {}}
    glowing = {"emissiveFactor": [1, 0.5, 0.2], "emissiveTexture": texture}
    meshes = [
        gltf.mesh(**BALL, material=gltf.material((1, 0.8, 0.8, 0.3), texture)),
        gltf.mesh(**BALL, material=gltf.material(texture=texture, alphaMode="BLEND")),
        gltf.mesh(**tile, material=gltf.material(texture=texture, alphaMode="MASK")),
        gltf.mesh(**tile, material=gltf.material(texture=moved)),
        gltf.mesh(**tile, attributes=tangents, material=gltf.material(normalTexture=bumps)),
        gltf.mesh(**BALL, material=gltf.material((0.2, 0.4, 1, 0.5), alphaMode="BLEND")),
        gltf.mesh(**tile, material=gltf.material((0, 0, 0, 1), **glowing)),
        gltf.mesh(**BALL, material=gltf.material((0, 1, 0, 1), extensions=unlit)),
    ]
    return row(gltf, meshes)


def deforming(actor):
    """A skin and a morph, each at two times. `actor` saves a file and gives its `Actor`."""
    bar = actor("bar", rigs.bar(), clip="Move", time=0.41)
    cube = actor("cube", rigs.growing_cube(), clip="Move", transform=shapes.translation(3.5))
    return [
        bar,
        dataclasses.replace(bar, time=1.9, transform=shapes.translation(2)),
        dataclasses.replace(cube, time=0.2),
        dataclasses.replace(cube, time=0.9, transform=shapes.translation(5)),
    ]
