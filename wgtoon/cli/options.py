"""Options that several commands share."""

import re
import runpy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias

from cyclopts import Parameter

import wgtoon as wt
from wgsl.support.errors import InvalidValueError, MissingFileError
from wgsl.support.notices import notify

if TYPE_CHECKING:
    from wgtoon import Look, Recolor, Scene
    from wgtoon.scene.lights import Light

Root: TypeAlias = Annotated[
    Path | None,
    Parameter(help="Also allows the files that the model names in or below this folder."),
]
_REPEATED_FOR_CHARACTERS = Parameter(group="Character", show_default=False)


class LookChoice(NamedTuple):
    look: "Look | None"
    """The look that was named, with its settings applied."""
    settings: list[str]
    """With no look named, these change the model's own look, or else the default preset."""
    default: str | None
    inputs: dict[Path, str]
    """The files behind it, which no output may replace."""

    def for_scene(self, scene: "Scene | None") -> "Look | None":
        from wgtoon.looks.look import as_look
        from wgtoon.looks.settings import own_look_with_settings, with_settings
        from wgtoon.scene.own_look import has_own_look, materials_matching, own_look

        if not self.settings:
            return self.look
        if scene and has_own_look(scene):
            matching = partial(materials_matching, scene)
            return own_look_with_settings(own_look(scene), self.settings, matching)
        return with_settings(as_look(self.default), self.settings)


@Parameter(name="*", group="Look")
@dataclass(kw_only=True)
class LookOptions:
    look: str | None = None
    """A preset's name, or a look file. By default "anime", or "sprite" for a sheet."""
    settings: Annotated[list[str], Parameter(name="--set", show_default=False)] = field(
        default_factory=list
    )
    """Changes one value, as in material.threshold=0.2. Repeatable."""
    recolor: Annotated[list[str], Parameter(show_default=False)] = field(default_factory=list)
    """Moves one of the model's colours to another, as in "#d02020=blue". Repeatable."""
    models: Annotated[list[Path], Parameter(show_default=False)] = field(default_factory=list)
    """A Python file to run first, which defines your own models or effects. Repeatable."""

    def build(self, default: str | None = None) -> "Look | None":
        """For commands that have no model. None if neither a look nor a setting was given."""
        return self.choose(default).for_scene(None)

    def choose(self, default: str | None = None) -> "LookChoice":
        """For commands that draw models, on which the look may depend."""
        from wgsl.params.effects import EFFECTS
        from wgsl.params.material import MODELS
        from wgtoon.looks.look import as_look
        from wgtoon.looks.settings import files_named_by, with_settings

        for path in self.models:
            _run_models(path)
        classes = (*MODELS.values(), *EFFECTS.values())
        files = [*self.models, *(getattr(each, "shader", None) for each in classes)]
        paths = (Path(each).absolute() for each in files if isinstance(each, (str, Path)))
        inputs = dict.fromkeys(paths, "part of a material model")
        inputs |= dict.fromkeys(files_named_by(self.settings), "part of the look")
        pairs = parse_recolor(self.recolor, "--recolor FROM=TO").pairs
        settings = self.settings + [
            f"recolor.{old.to_plain()}={new.to_plain()}" for old, new in pairs
        ]
        if not self.look:
            return LookChoice(None, settings, default, inputs)
        named = as_look(self.look)
        look = with_settings(named, settings)
        return LookChoice(look, [], None, inputs | named.inputs | look.inputs)


@Parameter(name="*", group="Scene")
@dataclass(kw_only=True)
class SceneOptions:
    sun: Annotated[list[str], Parameter(allow_leading_hyphen=True, show_default=False)] = field(
        default_factory=list
    )
    """X,Y,Z: the direction towards a white sun. Repeatable."""
    light: Annotated[list[str], Parameter(show_default=False)] = field(default_factory=list)
    """A sun, point, spot or ambient light, as in point,position=0,2,1,color=orange,intensity=4.
    These and --sun replace the model's lights, unless one is "file". Repeatable."""
    ambient: str | None = None
    """A colour that lights the shade side, in place of the sun's."""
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
    root: Root = None
    pose: Annotated[str | None, Parameter(group="Character")] = None
    """Poses a humanoid: relaxed, t or rest."""
    prop: Annotated[list[str], _REPEATED_FOR_CHARACTERS] = field(default_factory=list)
    """Puts a model on a bone or node, as in rightHand=sword.glb. Repeatable."""
    bone: Annotated[list[str], _REPEATED_FOR_CHARACTERS] = field(default_factory=list)
    """Names a humanoid bone that is not recognised, as in hips=Pelvis. Repeatable."""
    clip_bone: Annotated[list[str], _REPEATED_FOR_CHARACTERS] = field(default_factory=list)
    """The same, for the skeleton in a --clip file."""

    def build(self, model: Path | None, in_batch: bool = False) -> "Scene":
        from wgtoon.scene.light_text import parse_light

        words = {each: each.strip().lower() for each in self.light}
        lights: list[Light] = [wt.Sun(parse_numbers(each, "--sun X,Y,Z")) for each in self.sun]
        lights += [parse_light(each) for each in self.light if words[each] not in ("file", "none")]
        scene = wt.demo_scene() if model is None else self._load(model)
        if not scene.triangle_count:
            raise InvalidValueError(f"{model} has no triangles to draw.")
        if self.bone:
            scene.bones = dict(parse_pairs(self.bone, "--bone BONE=NODE"))
        if self.pose is not None:
            scene.set_pose(self.pose)
        for place, file in parse_pairs(self.prop, "--prop BONE=FILE"):
            scene.add(wt.load(file, self.root), parent=place, name=Path(file).stem)
        for glob in self.hide:
            if in_batch and not scene.find(glob):
                notify(f'{model}: no node matches "{glob}".')
            else:
                scene.hide(glob)
        if self.sun or self.light:
            scene.lights = scene.lights * ("file" in words.values()) + lights
        if self.ambient is not None:
            scene.lights.append(wt.Ambient(parse_color(self.ambient, "--ambient R,G,B")))
        return scene

    def clip_in(self, scene: "Scene", clip: str) -> str:
        """The name of the clip that `--clip` means, after adding it if it is a file's."""
        from wgtoon.loaders.motion import is_clip_file

        if clip in scene.clips or not is_clip_file(clip):
            return clip
        bones = dict(parse_pairs(self.clip_bone, "--clip-bone BONE=NODE"))
        return scene.add_clip(clip, bones=bones, root=self.root)

    def arguments(self) -> list[str]:
        """The options, other than the lights and the pose, that would build the same scene."""
        values = {"crease-angle": self.crease_angle, "scene": self.scene, "root": self.root}
        arguments = [f"--hide={glob}" for glob in self.hide]
        arguments += [f"--bone={pair}" for pair in self.bone]
        arguments += [f"--prop={pair}" for pair in self.prop]
        arguments += [f"--clip-bone={pair}" for pair in self.clip_bone]
        arguments += [f"--{name}={value}" for name, value in values.items() if value is not None]
        arguments += [f"--up={self.up}"] if self.up != "y" else []
        return arguments + (["--shade-unlit"] if self.shade_unlit else [])

    def _load(self, model: Path) -> "Scene":
        return wt.load(
            model,
            root=self.root,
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
    """Degrees above the model. By default 12, or more for a flat one; 30 for a sheet."""
    ortho: bool = False
    """An orthographic camera."""
    zoom: float | None = None
    """Moves this many times as near. A camera of the file zooms its lens instead."""
    target: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    """X,Y,Z: the point in the middle of the picture."""

    def build(self) -> dict[str, Any]:
        """Keywords for a job, which has its own defaults for those not given."""
        target = None if self.target is None else parse_numbers(self.target, "--target X,Y,Z")
        given = {
            "yaw": self.yaw,
            "pitch": self.pitch,
            "orthographic": self.ortho,
            "zoom": self.zoom,
            "target": target,
        }
        return {name: value for name, value in given.items() if value is not None}


@Parameter(name="*", group="Image")
@dataclass(kw_only=True)
class ImageOptions:
    background: str | None = None
    """A colour, a gradient such as navy..orange, or an image file. Transparent by default."""
    no_antialias: bool = False
    """Hard pixels, with no smoothing at all."""
    backend: str | None = None
    """vulkan, metal, dx12 or gl."""

    def build(self) -> dict[str, Any]:
        """Keywords for a `Renderer`."""
        from wgtoon.core.backdrops import as_background

        behind = self.background and parse_color(self.background, "--background R,G,B")
        return {
            "background": as_background(behind),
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


def parse_layers(text: str | None) -> list[str]:
    from wgtoon.output.layers.drawing import as_layer_names

    return as_layer_names((text or "").lower().replace(",", " ").split())


def parse_pairs(texts: list[str], usage: str) -> list[tuple[str, str]]:
    pairs = [(name.strip(), value.strip()) for name, _, value in (t.partition("=") for t in texts)]
    for text, pair in zip(texts, pairs, strict=True):
        if not all(pair):
            raise InvalidValueError(f'Write {usage}, not "{text}".')
    return pairs


def parse_recolor(texts: list[str], usage: str) -> "Recolor":
    pairs = parse_pairs(texts, usage)
    return wt.Recolor(
        [(wt.Color(parse_color(old, usage)), parse_color(new, usage)) for old, new in pairs]
    )


def parse_color(text: str, usage: str) -> str | list[float]:
    return parse_numbers(text, usage) if re.fullmatch(r"[\d.,\s]+,[\d.\s]+", text) else text


def parse_numbers(text: str, usage: str) -> list[float]:
    try:
        return [float(each) for each in re.split(r"[\s,]+", text.strip(" ()[]"))]
    except ValueError:
        raise InvalidValueError(f'{usage} takes numbers, not "{text}".') from None
