"""Biovision Hierarchy files: a skeleton, and a row of numbers for each frame."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from wgsl.params.values import LARGEST_NUMBER, as_count, as_number, as_positive
from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Floats
from wgtoon.loaders.source import Options, Source, lines_of, readable, reporting_damage
from wgtoon.scene.clips import AT_REST, Clip, Track, matrices_from_trs
from wgtoon.scene.rigs.rig import Rig
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rotations import about, as_quaternions
from wgtoon.scene.scene import Scene
from wgtoon.scene.tree import NO_PARENT

_HEADER = re.compile(r"\bMOTION\s+Frames\s*:\s*(\S+)\s+Frame\s+Time\s*:\s*(\S+)", re.IGNORECASE)
_STATEMENT = re.compile(
    r"\b(?:(?:ROOT|JOINT)[ \t]+(?P<name>[^{\n]*)|End[ \t]+Site|OFFSET(?P<offset>(?:\s+[^\s{}]+){3})"
    r"|CHANNELS\s+\d+(?P<channels>(?:\s+[XYZ](?:position|rotation|scale))*))|[{}]",
    re.IGNORECASE,
)
_BYTES_PER_KEY = 256


def load_bvh(source: Source, _: Options) -> Scene:
    """A scene with no meshes, and one clip."""
    text = lines_of(source.take()).read()
    with reporting_damage("BVH"):
        if not (header := _HEADER.search(text)):
            raise InvalidValueError("It has no MOTION section with a frame count and a frame time.")
        skeleton, channels = _hierarchy(text[: header.start()])
        count = as_count(float(header[1]), "The number of frames", 1, limits.FRAMES)
        values = np.array(text[header.end() :].strip("\x1a\0 \t\n").split(), np.float64)
        if not channels or len(values) < len(channels) or len(values) % len(channels):
            raise InvalidValueError(f"Its frames do not each hold {len(channels)} numbers.")
        frames = values.reshape(-1, len(channels))
        if len(frames) != count:
            source.notice(f"It says that it has {count:,} frames, but holds {len(frames):,}.")
        if not np.abs(frames).max() < LARGEST_NUMBER:
            raise InvalidValueError("Its frames hold NaN, infinite or enormous values.")
        source.geometry.spend(len(frames) * len(skeleton.parents) * _BYTES_PER_KEY)
        step = as_positive(float(header[2]), "The frame time")
        seconds = as_number(step * (len(frames) - 1), "Its length")
        times = (np.arange(len(frames)) * step).astype(np.float32)
        tracks = list(_tracks(skeleton, channels, frames, times))

    scene = Scene()
    for name, parent, matrix in zip(
        skeleton.names, skeleton.parents.tolist(), skeleton.matrices, strict=True
    ):
        scene.append(parent, matrix, name=name)
    clips = {readable(source.path.stem): Clip(seconds, partial(list, tracks))}
    scene.set_rig(scene.nodes[0], Rig(skeleton, np.arange(len(skeleton.parents)), clips))
    return scene


def _hierarchy(text: str) -> tuple[Skeleton, list[tuple[int, str]]]:
    """Also gives the row and the name of each channel, in the order of a frame's numbers."""
    names, parents, rest, open_rows = [""], [NO_PARENT], [list(map(float, AT_REST))], [0]
    channels: list[tuple[int, str]] = []
    for match in _STATEMENT.finditer(text):
        if match[0] == "{":
            open_rows.append(len(names) - 1)
        elif match[0] == "}":
            open_rows.pop()
        elif match["offset"]:
            rest[-1][:3] = (as_number(float(each), "An offset") for each in match["offset"].split())
        elif match["channels"] is not None:
            channels += [(len(names) - 1, each) for each in match["channels"].lower().split()]
        else:
            names.append(readable((match["name"] or "").strip()))
            parents.append(open_rows[-1])
            rest.append(list(map(float, AT_REST)))
    if open_rows != [0]:
        raise InvalidValueError("Its braces do not pair up.")
    limits.enforce(len(names), limits.NODES, "nodes")
    rows = np.array(rest)
    return Skeleton(names, np.array(parents), rows, matrices_from_trs(rows)), channels


def _tracks(
    skeleton: Skeleton, channels: list[tuple[int, str]], frames: Floats, times: Floats
) -> Iterator[Track]:
    """Rotations apply in the order listed. A position replaces the joint's offset."""
    turns: dict[int, Floats] = {}
    places: dict[int, Floats] = {}
    for (row, name), values in zip(channels, frames.T, strict=True):
        axis = "xyz".index(name[0])
        if name.endswith("rotation"):
            turns[row] = turns.get(row, np.eye(3)) @ about(np.eye(3)[axis], values)
        elif name.endswith("position"):
            if row not in places:
                places[row] = np.tile(skeleton.rest[row, :3], (len(frames), 1))
            # Some exporters write zeros for the joints that do not slide.
            if values.any() or skeleton.parents[row] == 0:
                places[row][:, axis] = values
    rotations = {row: as_quaternions(each) for row, each in turns.items()}
    for path, keys in (("rotation", rotations), ("translation", places)):
        if keys:
            yield Track(path, "LINEAR", np.array(list(keys)), times, np.stack([*keys.values()], 1))
