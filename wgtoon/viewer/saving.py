"""Saves the look that the viewer shows, with the textures that came from inside a model."""

import hashlib
import itertools
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from wgsl.params.textures import ImageFile, Picture, Texture, as_picture
from wgsl.support.errors import WgtoonError
from wgsl.support.outputs import Inputs, check_output_paths
from wgtoon.core.images import save
from wgtoon.looks.look import Look
from wgtoon.looks.tables import parts_from_table, table_from_parts


def save_with_textures(look: Look, file: Path, inputs: Inputs) -> Look:
    """Gives the look as it was saved. Pixels that have no file are given one beside the look."""
    check_output_paths([file], inputs)
    folder, written = file.parent / f"{file.stem}_textures", []

    @cache
    def stored(picture: Picture) -> Picture:
        path = _path_for(picture, folder)
        if not path.exists():
            save(picture.pixels, path)
            written.append(path)
        return Picture(picture.pixels, ImageFile(path))

    def each_stored(one: Look) -> Look:
        return one.with_textures(
            {
                key: Texture(stored(each.picture), from_model=each.from_model)
                for key, each in one.textures().items()
                if not each.file
            }
        )

    # Images are read again, since one may have been painted on while the viewer was open.
    look = Look.from_parts(parts_from_table(table_from_parts(look.parts)), look.file)
    try:
        overrides = {glob: each_stored(each) for glob, each in look.overrides.items()}
        look = each_stored(look).replace(overrides=overrides)
        look.save(file)
    except BaseException:
        with suppress(OSError):
            for path in written:
                path.unlink()
            if written:
                folder.rmdir()
        raise
    return look


def _path_for(picture: Picture, folder: Path) -> Path:
    """A name that is free, or whose file already holds these pixels. No file is replaced."""
    pixels = picture.pixels
    digest = hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()[:12]
    paths = (folder / f"{digest}{f'-{at}' if at else ''}.png" for at in itertools.count())
    return next(path for path in paths if not os.path.lexists(path) or _holds(path, picture))


def _holds(path: Path, picture: Picture) -> bool:
    try:
        return as_picture(path, path.name) == picture
    except WgtoonError:
        return False
