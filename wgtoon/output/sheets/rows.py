"""The rows of a sheet: which moments of which clip, facing which way."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from wgsl.params.values import as_count, as_number
from wgsl.support.errors import InvalidValueError, suggest
from wgtoon.core import limits
from wgtoon.core.arrays import Floats
from wgtoon.output.films.timing import loop_times, ticks_of
from wgtoon.output.sheets.motion import root_travel
from wgtoon.scene.node import check_clip
from wgtoon.scene.scene import Scene

Frames: TypeAlias = int | Mapping[str | None, int] | None
"""One count, or a count for each clip. The key None stands for the other clips."""

_DEFAULT_FRAMES = 8
_COMPASS = "S SSW SW WSW W WNW NW NNW N NNE NE ENE E ESE SE SSE".split()  # noqa: SIM905
_STILL_SECONDS = 0.1


class Timing(NamedTuple):
    clip: str | None
    length: int
    """In frames."""
    once: bool
    seconds_per_frame: float

    def moments(self, scene: Scene, in_place: bool) -> list[tuple[float, Floats]]:
        """Each frame's time, and how far the model is moved back."""
        times = loop_times(scene.playing_seconds(self.clip), self.length, self.once)
        travel = root_travel(scene, self.clip, times) if in_place else np.zeros((self.length, 3))
        return list(zip(times, travel, strict=True))

    @property
    def milliseconds(self) -> list[int]:
        return [max(ticks_of(at, 1000 * self.seconds_per_frame), 1) for at in range(self.length)]


class Row(NamedTuple):
    timing: Timing
    heading: float
    """Degrees clockwise on screen from facing the viewer."""
    team: str = ""

    @property
    def name(self) -> str:
        point, rest = divmod(round(self.heading % 360, 6), 360 / len(_COMPASS))
        way = f"{self.heading % 360:.6g}" if rest else _COMPASS[int(point) % len(_COMPASS)]
        return "_".join(filter(None, (self.team, self.timing.clip or "still", way)))


def timings_of(
    scene: Scene, clip: object, frames: Frames, fps: float | None, once: bool | Iterable[str]
) -> list[Timing]:
    clips: list[str | None] = [check_clip(name, scene.clips) for name in _listed(clip)]
    clips = list(dict.fromkeys(clips)) or [None]
    counts: Mapping[str | None, int | None] = (
        frames if isinstance(frames, Mapping) else {None: frames}
    )
    ending = _listed(once) if isinstance(once, Iterable) else clips * bool(once)
    for option, names in (("frames", counts), ("once", ending)):
        for name in names:
            if name is not None and name not in clips:
                hint = suggest(name, filter(None, clips))
                raise InvalidValueError(f'{option} names "{name}", which is not drawn. {hint}')
    if fps is not None:
        fps = as_number(fps, "fps", 0.01, 1000)
        if counts.get(None) is not None:
            raise InvalidValueError("Give fps or one count of frames, and not both.")
    usual = _DEFAULT_FRAMES if any(map(scene.playing_seconds, clips)) else 1

    def timing(name: str | None) -> Timing:
        seconds, ends = scene.playing_seconds(name), name in ending
        count = counts.get(name, counts.get(None))
        if count is None and fps:
            length = max(round(seconds * fps), 1) + ends if seconds else 1
            return Timing(name, length, ends, 1 / fps)
        length = usual if count is None else as_count(count, "frames", 1, limits.FRAMES)
        return Timing(name, length, ends, seconds / max(length - ends, 1) or _STILL_SECONDS)

    return [timing(name) for name in clips]


def _listed(names: object) -> list[object]:
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(names)
    return [] if names is None else [names]
