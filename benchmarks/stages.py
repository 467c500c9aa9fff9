"""Makes each scene. Only the main process imports this, and wgtoon with it."""

import colorsys
import math
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import wgtoon as wt
from benchmarks.scenes import (
    FOV,
    PERIOD,
    Character,
    NotRunError,
    Part,
    Rigid,
    SceneName,
    Stage,
    Vector,
)
from benchmarks.shapes import RADIUS, Floats, Shape, bumpy_icosphere
from wgtoon.scene.paint import Paint
from wgtoon.scene.points import vertices_of
from wgtoon.scene.pose import Pose

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared/corpus"
CHARACTER, CLIP = CORPUS / "characters/Knight.glb", "Running_A"
AVATAR, TOWN = CORPUS / "avatars/suzuha.vrm", CORPUS / "scenes/LittlestTokyo.glb"

_FULL_HD = (1920, 1080)
_COLUMNS, _ROWS, _SPACING = 40, 25, 2.5
_IN_PLACE = np.eye(4, dtype=np.float32)[None, None]


def build_stage(
    name: SceneName,
    character: Path = CHARACTER,
    clip: str = CLIP,
    avatar: Path = AVATAR,
    town: Path = TOWN,
) -> Stage:
    match name:
        case "sprite":
            return replace(_single(4, (256, 256)), outline_pixels=1.5)
        case "hero":
            return _single(6, _FULL_HD)
        case "scan":
            return _single(8, _FULL_HD)
        case "crowd":
            return _crowd(poses=1)
        case "crowd-moving":
            return _crowd(poses=PERIOD)
        case "character":
            scene = load_character(character, clip)
            return _framed(Character(character.resolve(), clip, scene.clips[clip]), scene, clip)
        case "avatar" | "town":
            scene = _load(path := avatar if name == "avatar" else town, name)
            parts = _baked(scene.rest_pose())
            return _framed(Rigid(parts, [(1, 1, 1)], _IN_PLACE, path.resolve()), scene, None)


def load_character(path: Path, clip: str) -> wt.Scene:
    if clip not in (scene := _load(path, "character")).clips:
        raise NotRunError(f"{path.name} has no clip {clip}; name one with --clip")
    return scene


def _load(path: Path, option: str) -> wt.Scene:
    if not path.is_file():
        raise NotRunError(f"{path.name} is absent; name a model with --{option}")
    return wt.load(path)


def _single(subdivisions: int, size: tuple[int, int]) -> Stage:
    content = Rigid([Part(bumpy_icosphere(subdivisions))], [_color(0.04)], _IN_PLACE)
    return Stage(content, size, (0, 0, 0), _distance_to_fit(1.1 * RADIUS), RADIUS)


def _crowd(poses: int) -> Stage:
    count = _COLUMNS * _ROWS
    row, column = np.divmod(np.arange(count), _COLUMNS)
    angle = np.arange(count) * 0.7 + np.arange(poses)[:, None] * 2 * np.pi / PERIOD
    sine, cosine = np.sin(angle), np.cos(angle)
    transforms = np.tile(_IN_PLACE, (poses, count, 1, 1))
    transforms[..., 0, 0] = transforms[..., 2, 2] = cosine
    transforms[..., 0, 2], transforms[..., 2, 0] = sine, -sine
    transforms[..., 0, 3] = (column - (_COLUMNS - 1) / 2) * _SPACING
    transforms[..., 1, 3] = (row - (_ROWS - 1) / 2) * _SPACING + 0.5 * sine
    transforms[..., 2, 3] = cosine
    colors = [_color(n / count) for n in range(count)]
    content = Rigid([Part(bumpy_icosphere(3))], colors, transforms)
    radius = math.hypot(_COLUMNS, _ROWS) * _SPACING / 2
    distance = _distance_to_fit(0.56 * _ROWS * _SPACING)
    return Stage(content, _FULL_HD, (0, 0, 0), distance, radius, outline_pixels=2.2)


def _framed(content: Rigid | Character, scene: wt.Scene, clip: str | None) -> Stage:
    camera = wt.Camera.fit(scene, yaw=0, pitch=0, clip=clip)
    distance, fov = math.dist(camera.position, camera.target), camera.fov or FOV
    pose = scene.pose(clip, 0)
    points = np.concatenate([vertices_of(pose, row) for row in range(len(pose.layout.placed))])
    radius = 1.1 * float(np.linalg.norm(points - camera.target, axis=1).max())
    return Stage(content, _FULL_HD, camera.target, distance, radius, fov)


def _baked(pose: Pose) -> list[Part]:
    """One mesh for each material, already in place, which is the quickest for a peer to draw."""
    pieces: dict[Paint, list[Floats]] = defaultdict(list)
    for row, placed in enumerate(pose.layout.placed):
        geometry, count = placed.mesh.geometry, len(placed.mesh.normals)
        matrices = pose.matrices[row]
        if geometry.joints is not None and row in pose.joints:
            matrices = pose.joints[row][geometry.joints[:, 0].astype(int)]
        normals = (matrices[..., :3, :3] @ geometry.normals[..., None])[..., 0]
        uvs = np.zeros((count, 2)) if geometry.uvs is None else geometry.uvs[:, :2]
        vertices = np.hstack([vertices_of(pose, row), normals, uvs]).astype(np.float32)
        faces = geometry.faces[:, :: -1 if pose.mirrored[row] else 1]
        for first, length, paint in placed.mesh.parts:
            pieces[paint].append(vertices[faces[first : first + length].ravel()])
    return [_part_of(np.concatenate(corners), paint) for paint, corners in pieces.items()]


def _part_of(corners: Floats, paint: Paint) -> Part:
    vertices, faces = np.unique(corners, axis=0, return_inverse=True)
    positions, normals, uvs = (each.copy() for each in np.hsplit(vertices, (3, 6)))
    shape = Shape(positions, normals, faces.astype(np.uint32).reshape(-1, 3))
    cutoff = paint.alpha_cutoff if paint.alpha_mode == "mask" else 0
    part = Part(shape, paint.color, paint.double_sided, cutoff, paint.alpha_mode == "blend")
    part = part._replace(is_outline="outline" in paint.name.lower())
    return part._replace(uvs=uvs, texture=paint.texture.picture.pixels) if paint.texture else part


def _distance_to_fit(half_height: float) -> float:
    return half_height / math.tan(math.radians(FOV / 2))


def _color(hue: float) -> Vector:
    """All are equally bright, so that only lighting can give a picture a second tone."""
    return colorsys.hsv_to_rgb(hue, 0.85, 0.8)
