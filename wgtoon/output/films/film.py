"""Draws a clip or a turntable, and writes frames as a film."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from wgsl.params.color import ColorLike
from wgsl.params.values import as_number, as_positive
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike, as_path
from wgsl.support.outputs import check_output_paths
from wgtoon.core import limits
from wgtoon.core.arrays import Image
from wgtoon.core.images import as_image
from wgtoon.core.progress import Progress, reporting
from wgtoon.looks.look import LookLike, as_optional_look
from wgtoon.output.cameras import Framing
from wgtoon.output.films.gif import write_gif
from wgtoon.output.films.sequence import frame_files, write_sequence
from wgtoon.output.films.timing import loop_times
from wgtoon.output.films.video import write_mp4, write_webm
from wgtoon.output.films.webp import write_webp
from wgtoon.output.inputs import inputs_of
from wgtoon.renderer.renderer import Renderer, Shot
from wgtoon.scene.camera import DEFAULT_YAW, Camera
from wgtoon.scene.framing import turning_center
from wgtoon.scene.node import check_clip
from wgtoon.scene.own_cameras import own_clip_of
from wgtoon.scene.own_look import fitted_to
from wgtoon.scene.rigs.expressions import ExpressionLike
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene, as_scene
from wgtoon.scene.subjects import Subject
from wgtoon.scene.turntable import Turntable

_WRITERS = {".mp4": write_mp4, ".webm": write_webm, ".gif": write_gif, ".webp": write_webp}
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
    size: tuple[int, int] = (720, 720),
    expression: ExpressionLike = None,
    gaze: GazeLike = None,
    camera: Camera | str | None = None,
    frame: str | None = None,
    yaw: float | None = None,
    pitch: float | None = None,
    orthographic: bool = False,
    layer: str = "color",
    antialias: bool = True,
    background: ColorLike | None = None,
    backend: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Writes a clip, one turn of the model, or both, as a film that loops. See `save_film`.

    Args:
        clip: Without one, the film is a turntable, unless nodes play clips of their own.
        seconds: The film's length. By default one play of the clip; for a turntable, the whole
            number of plays that is nearest to four seconds.
        once: Ends on the clip's last pose, for a clip that does not loop.
        camera: Replaces the one that `frame`, `yaw`, `pitch` and `orthographic` would give. A name
            picks one of the file's, and with no `clip`, plays the one that moves it.
        frame: As for `Camera.fit`. A part that travels far is followed.
    """
    path, fps, scene = as_film_path(output), _as_fps(fps), as_scene(scene)
    look = as_optional_look(look)
    check_output_paths(film_files(path), inputs_of(scene, look))
    look = fitted_to(scene, look)
    if clip is not None:
        check_clip(clip, scene.clips)
    elif isinstance(camera, str):
        clip = own_clip_of(scene, camera)
    play = scene.playing_seconds(clip)
    turning = turntable or (clip is None and not play)
    if seconds is None:
        whole_plays = play * max(round(_TURN_SECONDS / play), 1) if play else _TURN_SECONDS
        length = whole_plays if turning else play
    else:
        length = as_positive(seconds, "seconds")
    count = max(round(length * fps), 1) + bool(once)
    limits.enforce(count, limits.FRAMES, "frames")

    heading = DEFAULT_YAW if turning and yaw is None and camera is None else yaw
    framing = Framing(camera, heading, pitch, orthographic, frame)
    camera_at = framing.film(scene, look, clip, expression, follows=not turning)
    subject = Subject.of(scene, clip, frame, None, expression)
    table = Turntable(scene, turning_center(scene, subject)) if turning else None

    def shots() -> Iterator[Shot]:
        for share in loop_times(1.0, count, once):
            if table:
                table.turn(360 * share)
            time = min(share * length, play) if once else share * length
            yield Shot(camera_at(time), clip, time, expression, gaze)

    with Renderer(
        size, antialias=antialias, background=background, backend=backend, layer=layer
    ) as renderer:
        frames = renderer.frames(table.scene if table else scene, look, shots())
        save_film(reporting(frames, count, progress), output, fps)


def save_film(frames: Iterable[Image], output: PathLike, fps: float = 30) -> None:
    """Encodes frames as they come, to `.mp4`, `.webm`, `.gif`, `.webp` or a folder of PNGs.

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
