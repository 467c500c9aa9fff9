"""Options that several commands share."""

import re
import runpy
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wgtoon as wt
from wgsl.support.errors import InvalidValueError, MissingFileError, WgtoonWarning

if TYPE_CHECKING:
    from wgtoon import Look, Scene


@Parameter(name="*", group="Look")
@dataclass(kw_only=True)
class LookOptions:
    look: str | None = None
    """A preset's name, or a look file. By default "anime", or "sprite" for a sheet."""
    settings: Annotated[list[str], Parameter(name="--set", show_default=False)] = field(
        default_factory=list
    )
    """Changes one value, as in material.threshold=0.2. Repeatable."""
    models: Annotated[list[Path], Parameter(show_default=False)] = field(default_factory=list)
    """A Python file to run first, which defines material models of your own. Repeatable."""

    def build(self, default: str | None = None) -> "Look | None":
        """None leaves the choice to the model: a VRM has materials of its own."""
        from wgtoon.looks.look import as_look
        from wgtoon.looks.settings import with_settings

        for path in self.models:
            _run_models(path)
        if not (self.look or self.settings):
            return None
        return with_settings(as_look(self.look or default), self.settings)


@Parameter(name="*", group="Scene")
@dataclass(kw_only=True)
class SceneOptions:
    sun: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    """X,Y,Z: the direction towards the sun."""
    hide: Annotated[list[str], Parameter(show_default=False)] = field(default_factory=list)
    """Leaves out the nodes whose names match a glob. Repeatable."""
    crease_angle: float | None = None
    """For a file without normals: edges that bend by more degrees stay sharp."""
    up: str = "y"
    """The axis that points up in the file: y, or z as in most CAD programs."""
    scene: str | None = None
    """The name or number of one of a glTF file's scenes."""
    shade_unlit: bool = False
    """Shades the materials that the file marks as unlit."""

    def build(self, model: Path | None, in_batch: bool = False) -> "Scene":
        sun = None if self.sun is None else wt.Sun(parse_numbers(self.sun, "--sun X,Y,Z"))
        scene = wt.demo_scene() if model is None else self._load(model)
        if not scene.triangle_count:
            raise InvalidValueError(f"{model} has no triangles to draw.")
        for glob in self.hide:
            if in_batch and not scene.find(glob):
                warnings.warn(f'{model}: no node matches "{glob}".', WgtoonWarning, stacklevel=2)
            else:
                scene.hide(glob)
        if sun:
            scene.lights = [sun]
        return scene

    def arguments(self) -> list[str]:
        """The options, other than the sun, that would build the same scene again."""
        values = {"crease-angle": self.crease_angle, "scene": self.scene}
        arguments = [f"--hide={glob}" for glob in self.hide]
        arguments += [f"--{name}={value}" for name, value in values.items() if value is not None]
        arguments += [f"--up={self.up}"] if self.up != "y" else []
        return arguments + (["--shade-unlit"] if self.shade_unlit else [])

    def _load(self, model: Path) -> "Scene":
        return wt.load(
            model,
            up=self.up,
            scene=self.scene,
            shade_unlit=self.shade_unlit,
            crease_angle=self.crease_angle,
        )


@Parameter(name="*", group="Camera")
@dataclass(kw_only=True)
class CameraOptions:
    yaw: float | None = None
    """Degrees round the model; 0 is its front. The scale is then the same for every yaw."""
    pitch: float | None = None
    """Degrees above the model."""
    ortho: bool = False
    """An orthographic camera."""

    def build(self) -> dict[str, Any]:
        """Keywords for a job, which has its own defaults for those not given."""
        given = {"yaw": self.yaw, "pitch": self.pitch, "orthographic": self.ortho}
        return {name: value for name, value in given.items() if value is not None}


@Parameter(name="*", group="Image")
@dataclass(kw_only=True)
class ImageOptions:
    background: str | None = None
    """A colour. Transparent by default."""
    no_antialias: bool = False
    """Hard pixels, with no smoothing at all."""
    backend: str | None = None
    """vulkan, metal, dx12 or gl."""

    def build(self) -> dict[str, Any]:
        """Keywords for a `Renderer`."""
        background: object = self.background
        if self.background and re.fullmatch(r"[\d.,\s]+,[\d.\s]+", self.background):
            background = parse_numbers(self.background, "--background R,G,B")
        return {
            "background": background,
            "antialias": not self.no_antialias,
            "backend": self.backend,
        }


def _run_models(path: Path) -> None:
    if not path.is_file():
        raise MissingFileError(f"{path} is not a file. Check the path.")
    try:
        runpy.run_path(str(path.absolute()))
    except Exception as error:
        raise InvalidValueError(f"{path} failed: {type(error).__name__}: {error}") from None


def parse_size(text: str, option: str = "--size") -> tuple[int, int]:
    from wgtoon.core.images import as_size

    match = re.fullmatch(
        r"\s*(-?\d{1,12})(?:\s*[x\u00d7,*]\s*(-?\d{1,12}))?\s*", text, re.IGNORECASE
    )
    if not match:
        raise InvalidValueError(f'{option} takes WIDTHxHEIGHT, as in 1920x1080, not "{text}".')
    return as_size((int(match[1]), int(match[2] or match[1])))


def parse_numbers(text: str, usage: str) -> list[float]:
    try:
        return [float(each) for each in re.split(r"[\s,]+", text.strip(" ()[]"))]
    except ValueError:
        raise InvalidValueError(f'{usage} takes numbers, not "{text}".') from None
