"""glTF animations."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any, get_args

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats
from wgtoon.loaders.gltf.accessors import read_accessor
from wgtoon.loaders.gltf.document import Document, Json, unused_name
from wgtoon.loaders.source import reporting_damage
from wgtoon.scene.clips import Clip, Interpolation, Track

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "weights": 1}


def morphed_nodes(document: Document) -> set[int]:
    """The nodes whose morph weights some animation changes."""
    return {
        channel["target"].get("node")
        for animation in document.json.get("animations", ())
        for channel in animation["channels"]
        if channel["target"]["path"] == "weights"
    }


def read_clips(
    document: Document, places: Mapping[int, int], morph_counts: Mapping[int, int]
) -> dict[str, Clip]:
    """`places` gives each glTF node's index in the scene; `morph_counts` is keyed by the former."""
    clips: dict[str, Clip] = {}
    for index, animation in enumerate(document.json.get("animations", ())):
        name = unused_name(str(animation.get("name") or index), index, clips)
        inputs = {sampler["input"] for sampler in animation["samplers"]}
        seconds = max([0.0, *(float(_times(document, each)[-1]) for each in inputs)])
        for sampler in animation["samplers"]:
            document.keep(sampler["output"])
        if any(channel["target"]["path"] not in _WIDTHS for channel in animation["channels"]):
            document.source.notice("Only the movement in its animations is played.")
        clips[name] = Clip(
            seconds, partial(_read_tracks, document, animation, places, morph_counts)
        )
    return clips


def _times(document: Document, accessor: int) -> Floats:
    times = read_accessor(document, accessor, 1)[:, 0]
    if not (len(times) and np.isfinite(times).all() and (times[1:] >= times[:-1]).all()):
        raise InvalidValueError("An animation's key times are missing or out of order.")
    return times


def _read_tracks(
    document: Document, animation: Json, places: Mapping[int, int], morph_counts: Mapping[int, int]
) -> list[Track]:
    groups: dict[tuple[str, Any, bytes, int], dict[int, Floats]] = defaultdict(dict)
    with reporting_damage("glTF"):
        for channel in animation["channels"]:
            node, path = channel["target"].get("node"), channel["target"]["path"]
            if path not in _WIDTHS or node not in (morph_counts if path == "weights" else places):
                continue
            sampler = animation["samplers"][channel["sampler"]]
            interpolation = sampler.get("interpolation", "LINEAR")
            if interpolation not in get_args(Interpolation):
                raise InvalidValueError(
                    f"An animation has the unknown interpolation {interpolation}."
                )
            times = _times(document, sampler["input"]).astype(np.float32)
            rows = len(times) * (3 if interpolation == "CUBICSPLINE" else 1)
            width = morph_counts[node] if path == "weights" else _WIDTHS[path]
            values = read_accessor(document, sampler["output"], _WIDTHS[path]).astype(np.float64)
            if values.size != rows * width or not np.isfinite(values).all():
                raise InvalidValueError(f"An animation's {path} values do not match its key times.")
            key = (path, interpolation, times.tobytes(), width)
            groups[key][places[node]] = values.reshape(rows, width)
    return [
        Track(
            path,
            interpolation,
            np.array(list(by_node)),
            np.frombuffer(times, np.float32),
            np.stack(list(by_node.values()), axis=1),
        )
        for (path, interpolation, times, _), by_node in groups.items()
    ]
