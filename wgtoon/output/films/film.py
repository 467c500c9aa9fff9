"""Draws a clip or a turntable, and writes frames as a film."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from wgsl.params.values import VectorLike, as_count, as_number, as_positive
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path
from wgsl.support.outputs import check_output_paths, protecting
from wgtoon.core import limits
from wgtoon.core.arrays import Image
from wgtoon.core.backdrops import BackgroundLike, as_background, background_inputs
from wgtoon.core.images import as_image
from wgtoon.core.progress import Progress, reporting
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.output.cameras import CameraLike, Framing
from wgtoon.output.films.gif import write_gif
from wgtoon.output.films.layered import layer_files, write_exr_frames, writing_layers
from wgtoon.output.films.sequence import frame_files, write_sequence
from wgtoon.output.films.timing import loop_times
from wgtoon.output.films.video import write_mov, write_mp4, write_webm
from wgtoon.output.films.webp import write_webp
from wgtoon.output.inputs import inputs_of
from wgtoon.output.layers.drawing import PICTURE, Moment, Take, as_layer_names
from wgtoon.output.layers.encoding import names_in
from wgtoon.output.layers.exr import ExrWriter
from wgtoon.renderer.snapshot import Shot, gaze_of
from wgtoon.scene.camera import DEFAULT_YAW
from wgtoon.scene.framing import turning_center
from wgtoon.scene.node import check_clip
from wgtoon.scene.own_cameras import own_clip_of
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene
from wgtoon.scene.subjects import Subject

_WRITERS = {
    ".mp4": write_mp4,
    ".webm": write_webm,
    ".mov": write_mov,
    ".gif": write_gif,
    ".webp": write_webp,
}
_TURN_SECONDS = 4.0


def animate(
    scene: Scene,
    output: PathLike,
    look: LookLike = None,
    *,
    clip: str | None = None,
    turntable: bool = False,
    fps: float = 30,
    seconds: float | None = None,
    once: bool = False,
    step: int = 1,
    size: tuple[int, int] = (720, 720),
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    camera: CameraLike = None,
    frame: str | None = None,
    yaw: float | None = None,
    pitch: float | None = None,
    orthographic: bool = False,
    zoom: float = 1.0,
    target: VectorLike | None = None,
    layer: str = "color",
    layers: Iterable[str] = (),
    antialias: bool = True,
    background: BackgroundLike = None,
    backend: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Writes a clip, one turn of the model, or both, as a film that loops. See `save_film`.

    Args:
        clip: Without one, the film is a turntable, unless nodes play clips of their own.
        seconds: The film's length. By default one play of the clip; for a turntable, the whole
            number of plays that is nearest to four seconds.
        once: Ends on the clip's last pose, for a clip that does not loop.
        step: Holds each pose for this many frames: 2 is on twos. The camera moves on ones.
        camera: Replaces the one that `frame`, `yaw`, `pitch` and `orthographic` would give. A name
            picks one of the file's, and with no `clip`, plays the one that moves it. A function
            gives the camera for each time in seconds.
        frame: As for `Camera.fit`. A part that travels far is followed.
        layers: As for `still`, but numbered: in the film's folder, or in `NAME.layers` beside it.
            An output `NAME.exr` gives `NAME.0000.exr` and on, which hold the layers.
    """
    is_exr = as_path(output).suffix.lower() == ".exr" and not as_path(output).is_dir()
    path, fps, scene = (
        as_path(output) if is_exr else as_film_path(output),
        _as_fps(fps),
        as_scene(scene),
    )
    look, names, behind = as_optional_look(look), as_layer_names(layers), as_background(background)
    step, inputs = as_count(step, "step", 1), inputs_of(scene, look) | background_inputs(behind)
    folder = path if _is_sequence(path) else path.with_suffix(".layers")
    check_output_paths(film_files(path) + ([] if is_exr else layer_files(folder, names)), inputs)
    look = fitted_to(scene, look)
    if clip is not None:
        check_clip(clip, scene.clips)
    elif isinstance(camera, str):
        clip = own_clip_of(scene, camera)
    play = scene.playing_seconds(clip)
    turning = turntable or (clip is None and not play and not callable(camera))
    if seconds is None:
        whole_plays = play * max(round(_TURN_SECONDS / play), 1) if play else _TURN_SECONDS
        length = whole_plays if turning or (callable(camera) and not play) else play
    else:
        length = as_positive(seconds, "seconds")
    count = max(round(length * fps), 1) + bool(once)
    limits.enforce(count, limits.FRAMES, "frames")

    heading = DEFAULT_YAW if turning and yaw is None and camera is None else yaw
    framing = Framing(camera, heading, pitch, orthographic, frame, zoom, target)
    camera_at = framing.film(scene, look, clip, expression, follows=not turning)
    subject = Subject.of(scene, clip, frame, None, expression)
    center = turning_center(scene, subject) if turning else None
    shares = loop_times(1.0, count, once)
    times = [min(share * length, play) if once else share * length for share in shares]

    def moments() -> Iterator[Moment]:
        for index, share in enumerate(shares):
            held = times[index if once and index == count - 1 else index - index % step]
            # Eyes that follow the camera are part of the pose, and are held with it.
            eyes = gaze if step == 1 else gaze_of(Shot(gaze=gaze), camera_at(held))
            moment = share * length if callable(camera) else times[index]
            yield Moment(Shot(camera_at(moment), clip, held, expression, eyes), 360 * share)

    take = Take(scene, look, moments, size, antialias, backend, center, layer, behind)
    writer = ExrWriter(scene, names) if is_exr else None
    with (
        protecting(inputs),
        closing(take.frames(writer.needed if writer else [PICTURE, *names])) as drawn,
    ):
        frames = reporting(drawn, count, progress)
        if writer:
            write_exr_frames(frames, path, writer)
        elif _is_sequence(path):
            with writing_layers(frames, folder, [PICTURE, *names], names_in(scene)) as pictures:
                for _ in pictures:
                    pass
        elif names:
            with writing_layers(frames, folder, names, names_in(scene)) as pictures:
                save_film(pictures, output, fps)
        else:
            save_film((each[PICTURE] for each in frames), output, fps)


def save_film(frames: Iterable[Image], output: PathLike, fps: float = 30) -> None:
    """Encodes frames as they come, to `.mp4`, `.mov`, `.webm`, `.gif`, `.webp` or a folder of PNGs.

    MP4 has no alpha, so it is laid on white, and an odd side gains one pixel.
    """
    path = as_film_path(output)
    write = write_sequence if _is_sequence(path) else _WRITERS[path.suffix.lower()]
    write(_checked(frames), path, _as_fps(fps))


def as_film_path(output: PathLike) -> Path:
    path = as_path(output)
    if (
        path.suffix.lower() not in _WRITERS
        and not _is_folder(path)
        and not str(output).endswith(("/", "\\"))
    ):
        raise InvalidValueError(
            f"Cannot write {path}: a film's name ends in {', '.join(_WRITERS)}, or is a folder's."
        )
    return path


def film_files(path: Path) -> list[Path]:
    """The files that a film written to this path would replace."""
    return frame_files(path) if _is_sequence(path) else [path]


def _is_sequence(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() not in _WRITERS


def _is_folder(path: Path) -> bool:
    return path.is_dir() or not path.suffix


def _as_fps(fps: object) -> float:
    return as_number(fps, "fps", 0.01, 1000)


def _checked(frames: Iterable[Image]) -> Iterator[Image]:
    images = map(as_image, frames)
    if (first := next(images, None)) is None:
        raise InvalidValueError("A film needs at least one frame.")
    for image in itertools.chain([first], images):
        if image.shape != first.shape:
            raise InvalidValueError("A film's frames must all have the same size.")
        # Encoders run behind, and the caller may draw the next frame into the same array.
        yield np.array(image, order="C")
