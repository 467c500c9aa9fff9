"""Scenes that are drawn both here and in a game engine, so that their pixels can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wgsl.models import Anime, Layered
from wgsl.params.color import Color, ColorLike
from wgsl.support.files import PathLike, as_path
from wgtoon.core.arrays import Image
from wgtoon.core.images import as_size
from wgtoon.loaders import load
from wgtoon.looks.look import SECTIONS, Look, LookLike, as_look
from wgtoon.renderer.renderer import render
from wgtoon.scene.camera import Camera
from wgtoon.scene.lights import Ambient, Sun
from wgtoon.scene.node import as_transform
from wgtoon.scene.scene import Scene
from wgtoon.validation.comparison import difference

_NO_REACH = 1e-4


@dataclass(frozen=True, eq=False)
class Actor:
    """One copy of a glTF or GLB file."""

    path: PathLike
    transform: ArrayLike = field(default_factory=lambda: np.eye(4))
    clip: str | None = None
    time: float = 0.0
    hide: Sequence[str] = ()
    """Globs, as for `Scene.hide`."""
    root: PathLike | None = None
    """As for `load`."""

    @cached_property
    def model(self) -> Scene:
        model = load(self.path, self.root)
        model.hide(*self.hide)
        return model

    @property
    def time_in_clip(self) -> float:
        rig = next((node.rig for node in self.model.nodes if node.rig), None)
        return rig.clips[self.clip].local_time(self.time) if rig and self.clip else 0.0


@dataclass(frozen=True, eq=False)
class Case:
    """One picture to draw in both. Suns cast no shadows: the two fit their maps differently.

    Bloom, occlusion and the effects that are not exported, are left out of both.
    """

    actors: Sequence[Actor]
    look: LookLike = None
    camera: Camera | None = None
    """By default, `Camera.fit`."""
    lights: Sequence[Sun | Ambient] = (Sun(),)
    size: tuple[int, int] = (512, 512)
    antialias: bool = False
    background: ColorLike = "#eee9df"
    """Its alpha is ignored."""

    def __post_init__(self) -> None:
        if (look := as_look(self.look)).recolor:
            object.__setattr__(self, "look", look.recolored())

    @property
    def suns(self) -> list[Sun]:
        return [each for each in self.lights if isinstance(each, Sun)]

    @cached_property
    def scene(self) -> Scene:
        suns = [Sun(sun.direction, sun.color, sun.intensity, False) for sun in self.suns]
        scene = Scene([*suns, *(each for each in self.lights if isinstance(each, Ambient))])
        for actor in self.actors:
            node = scene.add(actor.model, actor.transform)
            node.clip, node.time = actor.clip, actor.time
        return scene

    @cached_property
    def view(self) -> Camera:
        """With no padding, by which only our renderer would zoom out in a small image."""
        return replace(self.camera or Camera.fit(self.scene), padding=0)


def draw_in_python(case: Case, finds_characters: bool = False, keeps_lines: bool = False) -> Image:
    """The flags say what the engine that it is compared with does."""
    whole = as_look(case.look)
    look = without_effects(whole).replace(lines=whole.lines if keeps_lines else None)
    return render(
        case.scene,
        look if finds_characters else without_characters(look),
        case.view,
        size=case.size,
        antialias=case.antialias,
        background=_background(case),
    )


def without_effects(look: Look) -> Look:
    """As a camera with no bloom or occlusion shows it: in the open, and solid."""
    material = look.material
    if isinstance(material, Layered):
        material = material.replace(occlusion_distance=_NO_REACH)
        if material.thickness_map is None:
            material = material.replace(thickness_map=np.full((1, 1, 3), 255, np.uint8))
    overrides = {glob: without_effects(each) for glob, each in look.overrides.items()}
    effects = dict.fromkeys(SECTIONS.keys() - {"outline"})
    return look.replace(material=material, overrides=overrides, effects=(), **effects)


def without_characters(look: Look) -> Look:
    """As a host that leaves `Surface.character` empty draws it."""
    material = look.material
    if isinstance(material, Anime):
        role = {"face": "skin", "skin": "skin", "eye": "eye"}.get(material.role, "none")
        material = material.replace(role=role, file_shade_map=False)
    overrides = {glob: without_characters(each) for glob, each in look.overrides.items()}
    return look.replace(material=material, overrides=overrides)


def share_of_model(case: Case, ours: Image, theirs: Image, levels: int) -> float:
    """Counts only pixels that the model covers in either, so that the background cannot pad it."""
    background = np.rint(255 * np.array([*Color(case.background).srgb[:3], 1])).astype(np.uint8)
    covered = (difference(ours, background) > 1) | (difference(theirs, background) > 2)
    return float((difference(ours, theirs)[covered] <= levels).mean()) if covered.any() else 0.0


def _background(case: Case) -> Color:
    return Color.linear(*Color(case.background).rgba[:3])


def job_of(case: Case) -> dict[str, Any]:
    """What an engine must know to draw the case, as JSON data."""
    actors = [
        {
            "path": str(as_path(actor.path).resolve()),
            "transform": as_transform(actor.transform).T.ravel().tolist(),
            "clip": actor.clip,
            "time": actor.time_in_clip,
            "hidden": [node.name for node in actor.model.nodes if not node.visible],
        }
        for actor in case.actors
    ]
    return {
        "actors": actors,
        "suns": [{"direction": sun.direction, "radiance": sun.radiance} for sun in case.suns],
        "lens": _lens(case),
        "size": as_size(case.size),
        "antialias": bool(case.antialias),
        "background": _background(case).rgba,
    }


def _lens(case: Case) -> dict[str, object]:
    camera, (width, height) = case.view, case.size
    center, radius = case.scene.pose().sphere
    axes = camera.axes()
    distance = float(np.subtract(camera.position, center) @ axes.back)
    reach = 2 * radius or 1.0
    return {
        "position": camera.position,
        "axes": axes,
        "orthographic": camera.fov is None,
        "half_height": camera.half_height(width / height),
        "near": max(0.5 * (distance - reach), 1e-3 * reach),
        "far": max(distance, 0) + reach,
    }
