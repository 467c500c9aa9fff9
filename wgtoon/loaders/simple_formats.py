"""What OBJ, STL and PLY share: formats with no scene, alpha mode or front side."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.params.levels import as_fractions
from wgsl.params.textures import Picture
from wgsl.support.errors import InvalidValueError, WgtoonError
from wgtoon.core.arrays import Floats, Integers, as_table, linear_rgba
from wgtoon.loaders.pictures import decode_pictures, reserve_picture
from wgtoon.loaders.source import Options, Source, readable
from wgtoon.scene.mesh import Piece, join_pieces
from wgtoon.scene.paint import UNPAINTED
from wgtoon.scene.scene import Scene


def simple_scene(objects: Sequence[tuple[str, list[Piece]]], options: Options) -> Scene:
    """A node for each named object. The lists are emptied, to free their arrays early."""
    if options.scene not in (None, 0, "0"):
        raise InvalidValueError("Only glTF files hold several scenes.")
    colorless = not any(_has_colors(piece) for _, pieces in objects for piece in pieces)

    def handed_over(pieces: list[Piece]) -> Iterator[Piece]:
        for faces, attributes, paint in pieces:
            yield Piece(
                faces,
                attributes,
                dataclasses.replace(paint, color=UNPAINTED) if colorless else paint,
            )
        pieces.clear()

    scene = Scene()
    for name, pieces in objects:
        mesh = join_pieces(readable(name), handed_over(pieces), options.crease_angle)
        scene.add(mesh, options.upright)
    return scene


def optional_pictures(
    source: Source, names: Iterable[tuple[str, Path | None]]
) -> dict[tuple[str, Path | None], Picture]:
    """Each name comes with the file that holds it, if that is not the model.

    These formats are often passed on without their images, so a missing one is only a notice.
    """
    files: dict[tuple[str, Path | None], bytes] = {}
    for name in dict.fromkeys(names):
        try:
            files[name] = source.read(*name)
        except WgtoonError as error:
            source.notice(f"{error} It is drawn without.")
    distinct = {data: name for (name, _), data in files.items()}
    for data, label in distinct.items():
        reserve_picture(data, label, source.textures)
    pictures: dict[bytes, Picture] = {}
    for data, decoding in decode_pictures(distinct).items():
        try:
            pictures[data] = decoding.result()
        except WgtoonError as error:
            source.notice(f"{error} It is drawn without.")
    return {name: pictures[data] for name, data in files.items() if data in pictures}


def check_indices(indices: Integers, count: int, what: str, first: int = 0) -> None:
    """`first` is the number that the format gives to the first one."""
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        wrong = int(indices.min() if indices.min() < 0 else indices.max()) + first
        raise InvalidValueError(f"A face uses {what} {wrong}, but there are only {count}.")


def linear_colors(srgb: NDArray[Any]) -> Floats:
    table = as_table(srgb, "The colours", (3, 4))
    colors = linear_rgba(as_fractions(table[:, :3]))
    # Some scanners leave every alpha at 0; nobody means a model to be invisible.
    if table[:, 3:].any():
        colors[:, 3:] = as_fractions(table[:, 3:])
    return colors


def texture_uvs(upwards: Floats) -> Floats:
    """A mesh's four columns, from UVs whose v runs up the image."""
    uvs = np.empty((len(upwards), 4), np.float32)
    uvs[:, 0::2], uvs[:, 1::2] = upwards[:, :1], 1 - upwards[:, 1:]
    return uvs


def _has_colors(piece: Piece) -> bool:
    return bool(piece.paint.name or piece.paint.texture or "colors" in piece.attributes)
