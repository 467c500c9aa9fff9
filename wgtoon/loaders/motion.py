"""Reads one clip from a file, with the skeleton that it was made for."""

from pathlib import Path
from typing import NamedTuple

from wgsl.support.errors import InvalidValueError, list_choices, suggest
from wgsl.support.files import PathLike, as_path
from wgtoon.loaders import MOTION_LOADERS, load_for_motion
from wgtoon.loaders.source import readable
from wgtoon.scene.clips import Clip
from wgtoon.scene.rigs.model import Model


class Motion(NamedTuple):
    model: Model
    clip: Clip
    name: str
    """What to call it, if the user does not say."""
    files: set[Path]


def split_choice(path: PathLike) -> tuple[Path, str | None]:
    """`FILE#Name` as the file and the name. Either may hold a # of its own."""
    whole = as_path(path)
    text = path if isinstance(path, str) else str(whole)
    if not whole.is_file():
        for at in (at for at, letter in enumerate(text) if letter == "#"):
            if Path(text[:at]).suffix.lower() in MOTION_LOADERS:
                return as_path(text[:at]), text[at + 1 :]
    return whole, None


def is_clip_file(text: str) -> bool:
    """Whether a `--clip` looks like a file's name, and not like that of a clip."""
    return bool(text) and split_choice(text)[0].suffix.lower() in MOTION_LOADERS


def read_motion(path: PathLike, root: PathLike | None) -> Motion:
    file, choice = split_choice(path)
    scene = load_for_motion(file, root)
    model = Model(scene.nodes[0], scene.nodes)
    clips = model.rig.clips
    # Mixamo and others leave an empty take beside the real one.
    names = (
        [name for name, clip in clips.items() if clip.seconds and clip.tracks]
        if choice is None
        else []
    )
    names = names or list(clips)
    if not names:
        raise InvalidValueError(f"{file} holds no animation.")
    if choice is not None and choice not in clips:
        raise InvalidValueError(f"{file} has no clip called {choice!r}. {suggest(choice, clips)}")
    if choice is None and len(names) > 1 and not model.rig.is_vrm:
        raise InvalidValueError(
            f'{file} holds several clips. Pick one, as in "{file.name}#{names[0]}". '
            f"{list_choices(names)}"
        )
    return Motion(model, clips[choice or names[0]], choice or readable(file.stem), scene.sources)
