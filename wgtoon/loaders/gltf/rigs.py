"""Gathers all that moves a glTF model into its rig."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.loaders.gltf import vrm
from wgtoon.loaders.gltf.animations import read_clips
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.loaders.gltf.expressions import read_expressions
from wgtoon.loaders.gltf.meshes import MeshReader
from wgtoon.loaders.gltf.morphs import Morphs
from wgtoon.loaders.gltf.springs import read_springs
from wgtoon.loaders.source import reporting_damage
from wgtoon.scene.clips import Clip, Track
from wgtoon.scene.node import Node
from wgtoon.scene.rigs.constraints import in_batches
from wgtoon.scene.rigs.expressions import Expressions
from wgtoon.scene.rigs.gaze import LookAt
from wgtoon.scene.rigs.rig import Rig
from wgtoon.scene.rigs.skeleton import Skeleton

_Part = TypeVar("_Part")


def read_rig(
    document: Document,
    skeleton: Skeleton,
    rows: vrm.Rows,
    with_meshes: Mapping[int, tuple[Node, Json]],
    reader: MeshReader,
) -> Rig:
    """`with_meshes` is keyed by the file's nodes."""
    drawn = {at: (node, node.mesh, entry) for at, (node, entry) in with_meshes.items() if node.mesh}
    counts = {at: len(node.morph_targets) for at, (node, *_) in drawn.items() if node.morph_targets}
    clips = read_clips(document, rows, counts)

    def optional(what: str, read: Callable[[], _Part], fallback: _Part) -> _Part:
        """Damage to one of these leaves a model that can still be drawn."""
        try:
            with reporting_damage("VRM"):
                return read()
        except InvalidValueError as error:
            document.source.notice(f"Its {what} were left out. {error}")
            return fallback

    meshes = {at: entry["mesh"] for at, (*_, entry) in drawn.items()}
    paints = {part.paint.name: part.paint for _, mesh, _ in drawn.values() for part in mesh.parts}

    def read_face() -> tuple[Expressions, dict[int, Morphs]]:
        expressions = read_expressions(document, rows, meshes, paints)
        morphed = {row for row, _ in expressions.morphs_of(expressions.names)}
        waiting = [at for at in drawn if rows[at] in morphed and at not in counts]
        plain = {meshes[at]: drawn[at][1] for at in waiting}
        by_mesh = {at: Morphs(document, reader, at, mesh) for at, mesh in plain.items()}
        return expressions, {rows[at]: by_mesh[meshes[at]] for at in waiting}

    no_face: tuple[Expressions, dict[int, Morphs]] = Expressions(), {}
    expressions, loaders = optional("expressions", read_face, no_face)
    bones: dict[str, int] = optional("humanoid bones", lambda: vrm.read_bones(document, rows), {})
    if acting := extension(document.json, vrm.ANIMATION):
        clips = {name: _as_vrm_animation(clip, acting, rows, bones) for name, clip in clips.items()}
    constraints = vrm.read_constraints(document, rows)
    return Rig(
        skeleton,
        np.arange(len(skeleton.parents)),
        clips,
        bones,
        vrm.is_vrm(document),
        expressions,
        loaders,
        optional("limits of gaze", lambda: vrm.read_look_at(document), LookAt()),
        optional("node constraints", lambda: in_batches(constraints, skeleton), ()),
        optional("spring bones", lambda: read_springs(document, rows, skeleton), None),
    )


def _as_vrm_animation(clip: Clip, acting: Json, rows: vrm.Rows, bones: Mapping[str, int]) -> Clip:
    """Each expression is kept in a node's x, and the gaze in a node's rotation.

    Of the rest, only the rotations of humanoid bones and the place of the hips count.
    """
    counted = {"rotation": list(bones.values()), "translation": [bones.get("hips", -1)]}
    chosen = (
        (each, np.flatnonzero(np.isin(each.nodes, counted.get(each.path, []))))
        for each in clip.tracks
    )
    body = [track.only(found, track.nodes[found]) for track, found in chosen if len(found)]

    def track_of(entry: Json, path: str) -> Track | None:
        for track in clip.tracks:
            found = np.flatnonzero(track.nodes == rows.get(entry.get("node", -1)))
            if track.path == path and len(found):
                return track.only(found, track.nodes[found])
        return None

    groups = acting.get("expressions", {})
    entries = groups.get("custom", {}) | groups.get("preset", {})
    tracks = {
        name: track for name, each in entries.items() if (track := track_of(each, "translation"))
    }
    return Clip(
        clip.seconds, partial(list, body), tracks, track_of(acting.get("lookAt", {}), "rotation")
    )
