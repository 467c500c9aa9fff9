"""Draws the same scenes here and in real Bevy, and compares the pixels."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bevy_export.template import fill
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.models.layered import Layered
from wgsl.params.color import Color, ColorLike
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path
from wgtoon.core.arrays import Image
from wgtoon.core.images import as_size
from wgtoon.loaders import load
from wgtoon.looks.look import SECTIONS, Look, LookLike, as_look
from wgtoon.renderer.renderer import render
from wgtoon.scene.camera import Camera
from wgtoon.scene.lights import Sun
from wgtoon.scene.node import as_transform
from wgtoon.scene.scene import Scene
from wgtoon.validation.bevy_app import BevyApp, BevyError
from wgtoon.validation.comparison import share_within, side_by_side

LEAST_SHARE = 0.995
"""Of the pixels, that must be within two levels."""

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

    @cached_property
    def model(self) -> Scene:
        if as_path(self.path).suffix.lower() not in (".glb", ".gltf"):
            raise InvalidValueError(f"Bevy cannot load {self.path}: give a .glb or .gltf file.")
        model = load(self.path)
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
    lights: Sequence[Sun] = (Sun(),)
    size: tuple[int, int] = (512, 512)
    antialias: bool = False
    background: ColorLike = "#eee9df"
    """Its alpha is ignored."""

    @cached_property
    def scene(self) -> Scene:
        scene = Scene([Sun(sun.direction, sun.color, sun.intensity, False) for sun in self.lights])
        for actor in self.actors:
            node = scene.add(actor.model, actor.transform)
            node.clip, node.time = actor.clip, actor.time
        return scene

    @cached_property
    def view(self) -> Camera:
        return self.camera or Camera.fit(self.scene)


@dataclass(frozen=True, eq=False)
class Comparison:
    python: Image
    bevy: Image

    def share_within(self, levels: int) -> float:
        return share_within(self.python, self.bevy, levels)

    @property
    def agrees(self) -> bool:
        """The bar for a textured, posed and outlined scene drawn without anti-aliasing."""
        return self.share_within(2) >= LEAST_SHARE

    def picture(self) -> Image:
        """Ours, Bevy's, and their difference in red on black, side by side."""
        return side_by_side(self.python, self.bevy)


def compare_with_bevy(
    cases: Sequence[Case], bevy: str = DEFAULT_VERSION, *, show_progress: bool = False
) -> list[Comparison]:
    """Exports each case's look, builds them into one Bevy app, and draws every case in both.

    A crate that does not build, a pipeline that fails and a blank frame each raise `BevyError`.
    """
    looks = list(dict.fromkeys(as_look(case.look) for case in cases))
    programs = parity_program(bevy)
    # Ours first: a mistake in a case shows at once, not after minutes of compiling.
    ours = [draw_in_python(case) for case in cases]
    app = BevyApp(looks, programs, bevy)
    app.build(show_progress=show_progress)
    theirs = draw_in_bevy(app, looks, cases)
    return [Comparison(*pair) for pair in zip(ours, theirs, strict=True)]


def parity_program(bevy: str) -> dict[str, str]:
    return {"parity": fill("headless/parity.rs", as_version(bevy).placeholders)}


def draw_in_python(case: Case) -> Image:
    return render(
        case.scene,
        _without_effects(as_look(case.look)),
        case.view,
        size=case.size,
        antialias=case.antialias,
        background=_background(case),
    )


def draw_in_bevy(app: BevyApp, looks: Sequence[Look], cases: Sequence[Case]) -> list[Image]:
    """`app` must be built from `looks` and `parity_program`."""
    with tempfile.TemporaryDirectory(prefix="wgtoon-") as folder:
        outputs = [Path(folder, f"{index}.rgba") for index in range(len(cases))]
        jobs = [
            _job(case) | {"look": looks.index(as_look(case.look)), "output": str(output)}
            for case, output in zip(cases, outputs, strict=True)
        ]
        (listing := Path(folder, "jobs.json")).write_text(json.dumps(jobs), encoding="utf-8")
        app.run("parity", listing)
        images = [
            np.fromfile(output, np.uint8).reshape(*as_size(case.size)[::-1], 4)
            for case, output in zip(cases, outputs, strict=True)
        ]
    for case, image in zip(cases, images, strict=True):
        if (image == image[0, 0]).all():
            names = ", ".join(as_path(actor.path).name for actor in case.actors)
            raise BevyError(f"Bevy {app.version.name} drew a blank frame for {names}.")
    return images


def _without_effects(look: Look) -> Look:
    """As a Bevy camera with no bloom or occlusion shows it: in the open, and solid."""
    material = look.material
    if isinstance(material, Layered):
        material = material.replace(occlusion_distance=_NO_REACH)
        if material.thickness_map is None:
            material = material.replace(thickness_map=np.full((1, 1, 3), 255, np.uint8))
    overrides = {glob: _without_effects(each) for glob, each in look.overrides.items()}
    effects = dict.fromkeys(SECTIONS.keys() - {"outline"})
    return look.replace(material=material, overrides=overrides, **effects)


def _background(case: Case) -> Color:
    return Color.linear(*Color(case.background).rgba[:3])


def _job(case: Case) -> dict[str, object]:
    """The Job struct of parity.rs."""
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
        "suns": [{"direction": sun.direction, "radiance": sun.radiance} for sun in case.lights],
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
