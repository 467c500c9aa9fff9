"""glTF's node tree, with its skins and instances."""

from collections.abc import Iterable, Mapping

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Floats, frozen
from wgtoon.loaders.gltf.accessors import read_accessor
from wgtoon.loaders.gltf.animations import morphed_nodes
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.loaders.gltf.meshes import MeshReader
from wgtoon.loaders.gltf.rigs import read_rig
from wgtoon.loaders.gltf.tree import walk
from wgtoon.loaders.source import Options
from wgtoon.scene.clips import AT_REST, TRS_COLUMNS, matrices_from_trs, trs_from_matrices
from wgtoon.scene.node import Node, Skin, as_transform
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.scene import Scene
from wgtoon.scene.tree import NO_PARENT

_NODE_BYTES = 1024
_JOINT_BYTES = 512


def build_scene(
    document: Document, options: Options
) -> tuple[Scene, list[tuple[Node, Json, bool]]]:
    """The chosen scene below a root that holds its rig; and its nodes, with their visibility."""
    parents, visibility = walk(document, options.scene)
    places = {source: place for place, source in enumerate(parents, start=1)}
    entries = {source: document.entry("nodes", source) for source in parents}
    above = [NO_PARENT, *(0 if each is None else places[each] for each in parents.values())]
    skeleton = _skeleton(
        list(entries.values()), above, options.upright @ _facing_forwards(document)
    )

    scene = Scene()
    root = scene.append(NO_PARENT, skeleton.matrices[0])
    in_scene: list[tuple[Node, Json, bool]] = []
    with_meshes: dict[int, tuple[Node, Json]] = {}
    for source, entry in entries.items():
        row = places[source]
        node = scene.append(
            above[row], as_transform(skeleton.matrices[row]), name=skeleton.names[row]
        )
        if source in visibility:
            in_scene.append((node, entry, visibility[source]))
            if visibility[source] and "mesh" in entry:
                with_meshes[source] = node, entry

    meshes = MeshReader(document, options, (entry["mesh"] for _, entry in with_meshes.values()))
    morphed = morphed_nodes(document)
    for source, (node, entry) in with_meshes.items():
        _attach_mesh(document, node, entry, meshes, source in morphed)
        node.assign(skin=_skin(document, node, entry, places, node.mesh in meshes.partly_skinned))
    _spread_instances(document, scene, with_meshes.values())

    scene.set_rig(root, read_rig(document, skeleton, places, with_meshes, meshes))
    return scene, in_scene


def _skeleton(entries: list[Json], parents: list[int], root: Floats) -> Skeleton:
    rest = np.array([AT_REST, *map(_trs_row, entries)], np.float64)
    matrices = matrices_from_trs(rest)
    given = {0: root} | {
        row: as_transform(np.reshape(entry["matrix"], (4, 4)).T)
        for row, entry in enumerate(entries, start=1)
        if "matrix" in entry
    }
    matrices[list(given)] = list(given.values())
    rest[list(given)] = trs_from_matrices(matrices[list(given)])
    names = ["", *(str(entry.get("name", "")) for entry in entries)]
    return Skeleton(names, np.array(parents), frozen(rest), frozen(matrices))


def _facing_forwards(document: Document) -> Floats:
    """VRM 0.x faces -Z."""
    extensions = document.json.get("extensions") or {}
    backwards = "VRM" in extensions and "VRMC_vrm" not in extensions
    return np.diag([-1.0, 1, -1, 1]) if backwards else np.eye(4)


def _trs_row(entry: Json) -> list[float]:
    row = list(map(float, AT_REST))
    for key, columns in TRS_COLUMNS.items():
        if key in entry:
            if len(entry[key]) != len(row[columns]):
                raise InvalidValueError(f"A node's {key} has {len(entry[key])} numbers.")
            row[columns] = entry[key]
    return row


def _attach_mesh(
    document: Document, node: Node, entry: Json, meshes: MeshReader, animated: bool
) -> None:
    weights = entry.get("weights") or document.entry("meshes", entry["mesh"]).get("weights", ())
    document.budget.spend(8 * len(weights))
    # Targets that only an expression can switch on are read when one does.
    node.assign(mesh=meshes.mesh(entry["mesh"], with_morphs=animated or any(weights)))
    if node.mesh and (morphs := node.mesh.geometry.morphs) is not None:
        document.budget.spend(8 * morphs.shape[1])
        padded = np.zeros(morphs.shape[1])
        padded[: len(weights)] = weights[: morphs.shape[1]]
        _check_finite(padded, "A mesh's morph weights")
        node.assign(morph_weights=frozen(padded), morph_targets=range(len(padded)))


def _skin(
    document: Document, node: Node, entry: Json, places: Mapping[int, int], partly: bool
) -> Skin | None:
    if "skin" not in entry or not node.mesh or (used := node.mesh.geometry.joints) is None:
        return None
    skin = document.entry("skins", entry["skin"])
    document.budget.spend(_JOINT_BYTES * len(skin["joints"]) + len(used))
    joints = np.array([places[joint] for joint in skin["joints"]], np.int64) - node.index
    inverse_binds: Floats = np.tile(np.eye(4), (len(joints), 1, 1))
    if "inverseBindMatrices" in skin:
        stored = read_accessor(document, skin["inverseBindMatrices"], 16)[: len(joints)]
        inverse_binds = stored.reshape(-1, 4, 4).transpose(0, 2, 1).astype(np.float64)
        _check_finite(inverse_binds, "A skin's matrices")
    if partly:
        joints, inverse_binds = np.append(0, joints), np.concatenate([[np.eye(4)], inverse_binds])
    if not 0 <= used.min() <= used.max() < len(joints) == len(inverse_binds):
        raise InvalidValueError("A mesh uses a joint that its skin does not have.")
    return Skin(joints, inverse_binds)


def _spread_instances(document: Document, scene: Scene, nodes: Iterable[tuple[Node, Json]]) -> None:
    """EXT_mesh_gpu_instancing: a node for each instance, once it is known that all of them fit."""
    spread: list[tuple[Node, Floats]] = []
    for node, entry in nodes:
        sources = extension(entry, "EXT_mesh_gpu_instancing").get("attributes", {})
        columns = {
            key: read_accessor(document, sources[key.upper()], 4 if key == "rotation" else 3)
            for key in TRS_COLUMNS
            if key.upper() in sources
        }
        if columns and node.mesh and not node.skin:
            count = max(map(len, columns.values()))
            limits.enforce(count, limits.NODES, "nodes")
            document.budget.spend(count * _NODE_BYTES)
            rows = np.tile(np.array(AT_REST, np.float64), (count, 1))
            for key, values in columns.items():
                rows[:, TRS_COLUMNS[key]] = values
            spread.append((node, rows))
    limits.enforce(len(scene.nodes) + sum(len(rows) for _, rows in spread), limits.NODES, "nodes")
    triangles = sum(len(rows) * len(node.mesh.faces) for node, rows in spread if node.mesh)
    limits.enforce(triangles, limits.SCENE_TRIANGLES, "triangles in one scene")

    for node, placements in spread:
        shared = {"name": node.name, "mesh": node.mesh, "morph_weights": node.morph_weights}
        for matrix in matrices_from_trs(placements):
            scene.append(node.index, as_transform(matrix), **shared)
        node.assign(mesh=None, morph_weights=None)


def _check_finite(values: Floats, what: str) -> None:
    if not np.isfinite(values).all():
        raise InvalidValueError(f"{what} hold NaN or infinite values.")
