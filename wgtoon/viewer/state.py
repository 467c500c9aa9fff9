"""All that the viewer shows and edits, with no window and no GPU."""

import dataclasses
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from wgsl.params.color import Color
from wgsl.params.parameters import Parameters
from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.files import PathLike, as_path
from wgsl.support.notices import collecting_notices
from wgsl.support.outputs import NO_INPUTS, Inputs
from wgtoon.core.backdrops import Backdrop, background_inputs
from wgtoon.core.references import as_root
from wgtoon.loaders import ONLY_MOTION, load, load_for_motion
from wgtoon.loaders.motion import is_clip_file, split_choice
from wgtoon.looks.file import is_preset, preset_names
from wgtoon.looks.look import LOOK_FILE, Look, LookLike, as_look
from wgtoon.looks.parts import OVERRIDABLE
from wgtoon.output.inputs import inputs_of
from wgtoon.renderer.snapshot import Shot
from wgtoon.scene.camera import Camera
from wgtoon.scene.framing import natural_pitch
from wgtoon.scene.lights import (
    Ambient,
    Light,
    PointLight,
    SpotLight,
    Sun,
    as_lights,
    key_light_first,
)
from wgtoon.scene.own_cameras import camera_at
from wgtoon.scene.own_look import fitted_to, own_look
from wgtoon.scene.scene import Scene
from wgtoon.scene.subjects import FULL, as_frame
from wgtoon.viewer import edits
from wgtoon.viewer.acting import Acting
from wgtoon.viewer.history import History
from wgtoon.viewer.orbit import Orbit, direction_at, dragged
from wgtoon.viewer.reloading import LiveShaders, LookFile
from wgtoon.viewer.saving import save_with_textures
from wgtoon.viewer.views import PICTURE, view_names


class _Undoable(NamedTuple):
    look: Look
    lights: tuple[Light, ...]


class Model(NamedTuple):
    scene: Scene
    name: str = "Scene"
    arguments: Sequence[str] | None = None
    """What gives `wgtoon render` this scene. None for one that was built in Python."""


def load_model(path: PathLike, root: PathLike | None = None) -> Model:
    file = as_path(path)
    scene = load(file, root)
    if not scene.triangle_count:
        raise InvalidValueError(f"{file} has no triangles to draw.")
    return Model(
        scene, file.name, [str(file.absolute()), *([f"--root={as_root(root)}"] if root else [])]
    )


class ViewerState:
    def __init__(self, model: Model, look: LookLike = None, root: PathLike | None = None) -> None:
        is_file = isinstance(look, (str, os.PathLike)) and not is_preset(look)
        self.root = root
        """As for `load`. It also holds for the models that are opened later, and for exports."""
        self.other_inputs: Inputs = NO_INPUTS
        self.file = LookFile(as_path(look).absolute()) if is_file else None
        self.saved = own_look(model.scene) if look is None else as_look(look)
        self.origin = self.saved
        """What resetting goes back to: the look last opened, saved or picked from the presets."""
        self.history = History(_Undoable(self.saved, ()))
        self.shaders = LiveShaders()
        self.orbit = Orbit()
        self._natural_pitch = self.orbit.pitch
        self.background: Color | Backdrop | None = None
        self.model_files: list[Path] = []
        """The Python files that define the look's own models and effects."""
        self.antialias = True
        self.backend: str | None = None
        self.message = ""
        self.problems: dict[str, str] = {}
        """By cause: "action", "file" or "drawing"."""
        self.pending_action: Callable[[], None] | None = None
        """An action that waits until the user has said whether to save their changes."""
        self._view = PICTURE
        self._own_camera: tuple[str | None, Orbit] = None, self.orbit
        self._show(model)

    def _show(self, model: Model) -> None:
        self.model, self.scene = model, model.scene
        self.own_look = own_look(model.scene)
        lights = tuple(as_lights(model.scene.lights))
        self.loaded_lights: tuple[Light, ...] | None = lights
        """Those that the model has without any option. None if they are not known."""
        self.history.rewrite(lambda step: step._replace(lights=lights))
        is_untilted = self.orbit.pitch == self._natural_pitch
        self._natural_pitch = natural_pitch(model.scene)
        pitch = self._natural_pitch if is_untilted else self.orbit.pitch
        self.orbit = dataclasses.replace(self.orbit.framed(), pitch=pitch)
        self.target: str | None = None
        self.clip: str | None = None
        self.time = 0.0
        self.playing = False
        self.acting = Acting(model.scene, self.root)
        self.own_camera = None

    @property
    def look(self) -> Look:
        return self.history.value.look

    @look.setter
    def look(self, look: Look) -> None:
        self.history.value = self.history.value._replace(look=look)

    @property
    def drawn_look(self) -> Look:
        return fitted_to(self.scene, self.look) or self.look

    @property
    def lights(self) -> tuple[Light, ...]:
        return self.history.value.lights

    @lights.setter
    def lights(self, lights: Sequence[Light]) -> None:
        self.scene.lights = as_lights(lights)
        self.history.value = self.history.value._replace(lights=tuple(lights))

    @property
    def view(self) -> str:
        return self._view if self._view in view_names(self.look) else PICTURE

    @view.setter
    def view(self, view: str) -> None:
        self._view = view

    @property
    def camera(self) -> Camera:
        if (name := self.own_camera) is not None:
            return camera_at(self.scene, name, self.clip, self.time)
        acting = self.acting
        # A paused part is framed as a still of it would be.
        is_moment = as_frame(acting.frame) != FULL and not self.playing
        subject = {"frame": acting.frame, "time": self.time if is_moment else None}
        return self.orbit.camera(
            self.scene, self.clip, self.look, expression=acting.expression, **subject
        )

    @property
    def own_camera(self) -> str | None:
        """The file's camera that is being looked through. Moving the view lets go of it."""
        name, orbit = self._own_camera
        if orbit != self.orbit:
            name, _ = self._own_camera = None, self.orbit
        return name

    @own_camera.setter
    def own_camera(self, name: str | None) -> None:
        self._own_camera = name, self.orbit

    def shot(self) -> Shot:
        return Shot(self.camera, self.clip, self.time, self.acting.expression, self.acting.gaze)

    def set_frame(self, frame: str) -> None:
        self.orbit.camera(self.scene, None, frame=frame)  # One that holds nothing is refused.
        self.acting.frame = None if frame == FULL else frame
        self.orbit, self.own_camera = self.orbit.framed(), None

    def add_clip(self, path: PathLike) -> None:
        self.play(name := self.acting.add_clip(path))
        self.message = f"Added the clip {name}."

    @property
    def preset(self) -> str | None:
        """The name of the preset that the look equals, if any."""
        return preset_equal_to(self.look)

    @property
    def dirty(self) -> bool:
        """Whether there are unsaved changes. With no file open, a plain preset is not one."""
        return self.look != self.saved and bool(
            self.file or not (self.preset or self.look == self.own_look)
        )

    @property
    def inputs(self) -> dict[Path, str]:
        """The files that nothing saved from the viewer may replace."""
        own_file = {self.file.path: LOOK_FILE} if self.file else {}
        drawn = inputs_of(self.scene, self.look, self.saved) | background_inputs(self.background)
        return {**self.other_inputs, **own_file, **drawn}

    def edit(self, section: str, value: Parameters | None) -> None:
        own_materials = self.own_look.overrides
        self.look = edits.with_section(self.look, self.target, section, value, own_materials)

    def pick_preset(self, name: str) -> None:
        preset = Look.load(name)
        if self.target is None:
            self.look = self.origin = preset
        else:
            for section in OVERRIDABLE:
                self.edit(section, getattr(preset, section))

    def undo(self) -> None:
        self.history.undo()
        self.scene.lights = list(self.lights)

    def redo(self) -> None:
        self.history.redo()
        self.scene.lights = list(self.lights)

    def add_light(self, kind: type[Light]) -> None:
        """Adds a soft blue light beside the camera, placed and dimmed to suit the model."""
        sphere, tint = self.scene.pose(self.clip, self.time).subject_sphere, "#9db8ff"
        direction, distance = direction_at(self.orbit.yaw + 70, 20), 2 * (sphere.radius or 1)
        position = [at + distance * each for at, each in zip(sphere.center, direction, strict=True)]
        lights = {
            Sun: Sun(direction, tint, 0.4, shadows=False),
            PointLight: PointLight(position, tint, 0.4 * distance**2, shadows=False),
            SpotLight: SpotLight(position, direction, tint, 0.4 * distance**2, shadows=False),
            Ambient: Ambient(tint),
        }
        self.lights = (*self.lights, lights[kind])

    def edit_light(self, index: int, **changes: object) -> None:
        lights = list(self.lights)
        lights[index] = dataclasses.replace(lights[index], **changes)  # type: ignore[arg-type]
        self.lights = lights

    def drag_sun(self, right: float, down: float) -> None:
        for light in key_light_first(self.lights):
            if isinstance(light, Sun) and light in self.lights:
                direction = dragged(light.direction, right, down)
                return self.edit_light(self.lights.index(light), direction=direction)

    def play(self, clip: str | None) -> None:
        self.clip, self.time, self.playing = clip, 0.0, clip is not None

    def advance(self, seconds: float) -> None:
        if self.playing and self.clip is not None and (length := self.scene.clips[self.clip]):
            self.time = round((self.time + seconds) % length, 4)

    def save(self, path: PathLike) -> None:
        file = as_path(path).absolute()
        # Look files are left out, since replacing one is the point of saving.
        inputs = {each: role for each, role in self.inputs.items() if role != LOOK_FILE}
        look = save_with_textures(self.look, file, inputs)
        self.file, self.look, self.saved, self.origin = LookFile(file), look, look, look
        self.problems.pop("file", None)
        self.message = f"Saved {file.name}."

    def open(self, path: PathLike) -> None:
        """A look file, a model or a clip, as when one is dropped on the window."""
        file = as_path(path).absolute()
        if file.suffix.lower() == ".toml":
            self.confirm_then(lambda: self._load_look(LookFile(file), "Opened"))
        elif is_clip_file(str(file)) and _holds_only_motion(file, self.root):
            self.add_clip(file)
        else:
            is_untouched = self.file is None and self.look == self.own_look
            self._show(load_model(file, self.root))
            if is_untouched:
                self.look = self.saved = self.origin = self.own_look
            self.message = f"Opened {file.name}."

    def confirm_then(self, action: Callable[[], None]) -> None:
        """Runs what would lose unsaved changes, or holds it until the user has been asked."""
        if self.dirty:
            self.pending_action = action
        else:
            action()

    def run_pending_action(self) -> None:
        action, self.pending_action = self.pending_action, None
        if action:
            action()

    def poll(self) -> bool:
        """Reloads the files and lights that were edited elsewhere, and says if there were any."""
        changed = self.shaders.poll()
        if tuple(self.scene.lights) != self.lights:
            self.lights, changed = self.scene.lights, True
        if self.file and self.file.changed():
            with self.reporting("file"):
                self._load_look(self.file, "Reloaded")
            changed = True
        return changed

    @contextmanager
    def reporting(self, cause: str = "action") -> Iterator[None]:
        """An error in the block is shown in the window until the same cause next succeeds."""
        try:
            yield
        except WgtoonError as error:
            self.problems[cause] = str(error)
        else:
            self.problems.pop(cause, None)

    def _load_look(self, file: LookFile, verb: str) -> None:
        look = file.load()
        note = " Undo brings back your unsaved changes." if self.dirty and look != self.look else ""
        self.history.commit()
        self.file, self.look, self.saved, self.origin = file, look, look, look
        self.history.commit()
        self.problems.pop("file", None)
        self.message = f"{verb} {file.path.name}.{note}"


def _holds_only_motion(path: Path, root: PathLike | None) -> bool:
    file, choice = split_choice(path)
    if choice is not None or file.suffix.lower() in ONLY_MOTION:
        return True
    with collecting_notices():  # They are given when the file is read in earnest.
        scene = load_for_motion(file, root)
    return bool(scene.clips) and not scene.triangle_count


def preset_equal_to(look: Look) -> str | None:
    return next((name for name in preset_names() if Look.load(name) == look), None)
