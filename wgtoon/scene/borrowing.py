"""Fits a clip from one file to the model of another."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import lengths
from wgtoon.scene.clips import TRS_COLUMNS, Clip, Track
from wgtoon.scene.humanoid.recognition import find_humanoid, recognise_with
from wgtoon.scene.humanoid.retargeting import retargeted
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rigs.skeleton import Skeleton

# Two rigs are the same if this share of the moving nodes is in both, or has the same length.
_MOST = 0.8


def borrowed(clip: Clip, source: Model, target: Model) -> Clip | None:
    """None if the target is neither the same rig nor a humanoid."""
    theirs, ours = source.rig.skeleton, target.rig.skeleton
    rows = {} if source.rig.is_vrm else _namesakes(theirs, ours)
    moved, own = clip.moved_rows.tolist(), find_humanoid(target)
    shared = [row for row in moved if row in rows]
    # A file may also animate controls, which an export of the model leaves out.
    has_most = len(shared) >= _MOST * len(moved) or (
        own is not None and set(own.rows.values()) <= set(rows.values())
    )
    is_alike = has_most and _hang_alike(theirs, ours, moved, rows)
    expressions = dict(_morphs_by_name(clip, source)) | dict(clip.expressions)
    tracks: Sequence[Track] = ()
    if not moved:
        known = target.rig.expressions
        if not (any(map(known.spelling_of, expressions)) or (clip.gaze and own)):
            tracks = list(_copied(clip, rows, target))
            if not tracks:
                return None
    elif is_alike and shared and (not own or _have_same_bones(theirs, ours, shared, rows)):
        tracks = list(_copied(clip, rows, target))
    elif own:
        found = recognise_with(source, [theirs.world(theirs.posed(clip, np.zeros(1)))[0]])
        if not found.humanoid:
            raise InvalidValueError(
                f"Its skeleton is not a humanoid that we recognise: {found.problem}. Name its "
                'bones with --clip-bone hips=NODE, or add_clip(path, bones={"hips": "NODE"}).'
            )
        tracks = retargeted(clip, source, found.humanoid, target, own)
    else:
        return None
    return Clip(clip.seconds, partial(list, tracks), expressions, clip.gaze)


def _namesakes(theirs: Skeleton, ours: Skeleton) -> dict[int, int]:
    """Pairs rows by name, without any namespace. Unnamed rows pair only in trees of one shape."""
    is_same_tree = np.array_equal(theirs.parents, ours.parents)

    def keyed(skeleton: Skeleton) -> Iterator[tuple[tuple[str, int], int]]:
        seen: Counter[str] = Counter()
        for row, full_name in enumerate(skeleton.names):
            # three.js and some exporters drop the colon or turn it into an underscore.
            name = full_name.rpartition(":")[2].removeprefix("mixamorig").lstrip("_")
            seen[name] += 1
            if row and (name or is_same_tree):
                yield (name, seen[name]), row

    own = dict(keyed(ours))
    return {row: own[key] for key, row in keyed(theirs) if key in own}


def _hang_alike(
    theirs: Skeleton, ours: Skeleton, moved: Sequence[int], rows: Mapping[int, int]
) -> bool:
    """Whether each shared node that hangs from a moving one hangs from its namesake."""
    moving = set(moved)
    pairs = ((int(theirs.parents[row]), ours.parents[own]) for row, own in rows.items())
    return all(rows.get(above) == own_above for above, own_above in pairs if above in moving)


def _have_same_bones(
    theirs: Skeleton, ours: Skeleton, moved: Sequence[int], rows: Mapping[int, int]
) -> bool:
    """Whether the same keys give the same pose: equal bones, hung from equally placed nodes."""
    own_rows = [rows[row] for row in moved]
    first, second = (
        skeleton.rest[chosen, TRS_COLUMNS["translation"]]
        for skeleton, chosen in ((theirs, moved), (ours, own_rows))
    )
    if np.mean(lengths(first - second) <= 0.01 * lengths(second) + 1e-9) < _MOST:
        return False
    moving = set(moved)
    tops = [row for row in moved if moving.isdisjoint(theirs.path_to(row)[:-1])]
    for row in tops:
        above, own_above = (
            np.linalg.inv(each.matrices[0]) @ each.rest_world[each.parents[at]]
            for each, at in ((theirs, row), (ours, rows[row]))
        )
        if np.abs(above - own_above)[:3, :3].max() > 1e-3 * np.abs(own_above[:3, :3]).max():
            return False
    return True


def _copied(clip: Clip, rows: Mapping[int, int], target: Model) -> Iterator[Track]:
    def fits(track: Track, row: int) -> bool:
        if row not in rows or track.path != "weights":
            return row in rows
        node = target.node(rows[row])
        return bool(node and tuple(node.morph_targets) == tuple(range(track.values.shape[2])))

    for track in clip.tracks:
        if chosen := [at for at, row in enumerate(track.nodes.tolist()) if fits(track, row)]:
            nodes = np.array([rows[row] for row in track.nodes[chosen].tolist()])
            yield track.only(np.array(chosen), nodes)


def _morphs_by_name(clip: Clip, source: Model) -> Iterator[tuple[str, Track]]:
    """Morph targets with the same name are taken to mean the same, as ARKit's do."""
    tracks = {
        row: (track, at)
        for track in clip.tracks
        if track.path == "weights"
        for at, row in enumerate(track.nodes.tolist())
    }
    for name, places in source.rig.expressions.targets.items():
        for row, target in places:
            if row in tracks and target < tracks[row][0].values.shape[2]:
                track, at = tracks[row]
                values = track.values[:, at : at + 1, target : target + 1]
                yield (
                    name,
                    Track("weights", track.interpolation, track.nodes[:1], track.times, values),
                )
