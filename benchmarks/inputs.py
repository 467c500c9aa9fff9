"""Writes files of any size for the features to work on."""

import math
import re
from pathlib import Path

import numpy as np
import PIL.Image
import trimesh

from benchmarks.shapes import bumpy_icosphere


def balls(count: int, level: int = 3) -> trimesh.Trimesh:
    """One mesh of overlapping lumps, scattered in a square."""
    positions, _, faces = bumpy_icosphere(level)
    places = np.random.default_rng(0).random((count, 1, 3)) * (2 * count**0.5, 2 * count**0.5, 3)
    every_face = faces + len(positions) * np.arange(count)[:, None, None]
    return trimesh.Trimesh(
        (positions + places).reshape(-1, 3), every_face.reshape(-1, 3), process=False
    )


def clean(folder: Path, count: int) -> Path:
    balls(count).export(path := folder / "clean.glb")
    return path


def untidy(folder: Path, count: int) -> Path:
    """A third of its faces are reversed, some are doubled, and some are split at a T-junction."""
    mesh = balls(count)
    corners = mesh.vertices[mesh.faces]
    corners[::3] = corners[::3, ::-1]
    a, b, c = corners[::20].transpose(1, 0, 2)
    halves = [np.stack(each, axis=1) for each in ((a, (a + b) / 2, c), ((a + b) / 2, b, c))]
    soup = np.concatenate([np.delete(corners, np.s_[::20], axis=0), *halves, corners[1::20]])
    loose = trimesh.Trimesh(
        soup.reshape(-1, 3), np.arange(soup.size // 3).reshape(-1, 3), process=False
    )
    loose.export(path := folder / "untidy.stl")
    return path


def parts(folder: Path, count: int, alpha: int = 255) -> Path:
    """Each lump is a node with a material of its own."""
    scene, colors = trimesh.Scene(), np.random.default_rng(0).integers(40, 255, (count, 3))
    for index, color in enumerate(colors.tolist()):
        ball = balls(1, level=2)
        ball.apply_translation((math.sin(index), math.cos(1.7 * index), math.sin(2.3 * index)))
        material = trimesh.visual.material.PBRMaterial(  # type: ignore[no-untyped-call]
            baseColorFactor=[*color, alpha], alphaMode="BLEND" if alpha < 255 else "OPAQUE"
        )
        ball.visual = trimesh.visual.TextureVisuals(material=material)  # type: ignore[no-untyped-call]
        scene.add_geometry(ball, node_name=f"part{index}")
    scene.export(path := folder / "parts.glb")  # type: ignore[no-untyped-call]
    return path


def fbx(folder: Path, count: int) -> Path:
    mesh = balls(count)
    corners = mesh.faces ^ (0, 0, -1)  # The last corner of a polygon has its bits flipped.
    arrays = (
        f"{name}: *{each.size} {{\na: {','.join(map(str, each.ravel().tolist()))}\n}}"
        for name, each in (("Vertices", mesh.vertices.round(5)), ("PolygonVertexIndex", corners))
    )
    lines = [
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}",
        'Objects: {\nGeometry: 1, "Geometry::balls", "Mesh" {',
        *arrays,
        '}\nModel: 2, "Model::balls", "Mesh" {\nVersion: 232\n}\n}',
        'Connections: {\nC: "OO",2,0\nC: "OO",1,2\n}\n',
    ]
    (path := folder / "balls.fbx").write_text("\n".join(lines))
    return path


def motion(folder: Path, source: Path, frames: int) -> Path:
    """The start of a BVH file."""
    head, rate, *rows = re.split(r"Frames:.*\n(Frame Time.*)\n", source.read_text())
    kept = rows[0].splitlines()[:frames]
    (path := folder / "take.bvh").write_text("\n".join([f"{head}Frames: {len(kept)}", rate, *kept]))
    return path


def textured_look(folder: Path, pixels: int) -> Path:
    side = math.isqrt(pixels)
    noise = np.random.default_rng(0).integers(0, 255, (side // 16, side // 16, 3), np.uint8)
    PIL.Image.fromarray(noise).resize((side, side)).save(folder / "map.png", compress_level=1)
    (path := folder / "look.toml").write_text('[material]\nthreshold_map = "map.png"\n[outline]\n')
    return path


def overriding_look(folder: Path, count: int) -> Path:
    tables = (
        f"[overrides.part{index}.material]\nthreshold = {index / count / 2}\n"
        for index in range(count)
    )
    (path := folder / "look.toml").write_text("[outline]\n" + "".join(tables))
    return path
