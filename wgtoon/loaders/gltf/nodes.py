"""glTF's node tree, with its skins and instances."""

from collections.abc import Mapping

import numpy as np

from wgsl.errors import InvalidValueError
from wgtoon import limits
from wgtoon.arrays import Floats
from wgtoon.loaders.gltf.accessors import read_accessor
from wgtoon.loaders.gltf.animations import morphed_nodes, read_clips
from wgtoon.loaders.gltf.document import Document, Json
from wgtoon.loaders.gltf.meshes import MeshReader
from wgtoon.scene.clips import TRS_COLUMNS, matrices_from_trs
from wgtoon.scene.node import NO_PARENT, Node, Rig, Skin, as_transform
from wgtoon.scene.scene import Scene

_AT_REST = (0, 0, 0, 0, 0, 0, 1, 1, 1, 1)


def build_scene(document: Document, crease_angle: float | None) -> Scene:
    """The default scene, below one root node that holds the clips."""
    parents, drawn = _walk(document)
    places = {source: place for place, source in enumerate(parents, start=1)}
    entries = [document.entry("nodes", source) for source in parents]
    rest = np.array([_AT_REST, *map(_trs_row, entries)], np.float64)
    matrices = matrices_from_trs(rest)
    meshes, morphed = MeshReader(document, crease_angle), morphed_nodes(document)

    scene = Scene()
    root = scene.append(NO_PARENT, np.eye(4))
    nodes: dict[int, Node] = {}
    for (source, parent), entry in zip(parents.items(), entries, strict=True):
        matrix = (
            np.reshape(entry["matrix"], (4, 4)).T if "matrix" in entry else matrices[places[source]]
        )
        above = root.index if parent is None else places[parent]
        node = nodes[source] = scene.append(
            above, as_transform(matrix), name=str(entry.get("name", ""))
        )
        if "mesh" in entry and source in drawn:
            _attach_mesh(document, node, entry, meshes, source in morphed)
            node.skin = _skin(document, node, entry, places)
    for node, entry in zip(nodes.values(), entries, strict=True):
        if instancing := entry.get("extensions", {}).get("EXT_mesh_gpu_instancing"):
            _spread_instances(document, scene, node, instancing["attributes"])

    counts = {
        at: len(node.morph_weights) for at, node in nodes.items() if node.morph_weights is not None
    }
    if clips := read_clips(document, places, counts):
        scene.set_rig(root, Rig(clips, rest))
    return scene


def _walk(document: Document) -> tuple[dict[int, int | None], set[int]]:
    """Every node's parent, parents first; and the nodes of the default scene.

    Nodes outside that scene are kept, without meshes, because a skin may use them as joints.
    """
    entries = document.json.get("nodes", ())
    limits.enforce(len(entries), limits.NODES, "nodes")
    children = {child for entry in entries for child in entry.get("children", ())}
    tops = [index for index in range(len(entries)) if index not in children]
    shown = set(tops)
    if document.json.get("scenes"):
        shown = set(document.entry("scenes", document.json.get("scene", 0)).get("nodes", ()))
    for index in shown:
        document.entry("nodes", index)

    parents: dict[int, int | None] = {}
    pending: list[tuple[int, int | None]] = [(top, None) for top in reversed(tops)]
    while pending:
        index, parent = pending.pop()
        if index in parents:
            raise InvalidValueError(f"nodes[{index}] has two parents, or is its own ancestor.")
        parents[index] = parent
        if parent in shown:
            shown.add(index)
        below = document.entry("nodes", index).get("children", ())
        pending += [(child, index) for child in reversed(below)]
    if len(parents) < len(entries):
        raise InvalidValueError("Its nodes form a cycle.")
    return parents, shown


def _trs_row(entry: Json) -> list[float]:
    row = list(map(float, _AT_REST))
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
    # Avatars carry scores of expressions that nothing here switches on.
    node.mesh = meshes.mesh(entry["mesh"], with_morphs=animated or any(weights))
    if node.mesh and (morphs := node.mesh.geometry.morphs) is not None:
        node.morph_weights = np.zeros(morphs.shape[1])
        node.morph_weights[: len(weights)] = weights[: morphs.shape[1]]
        _check_finite(node.morph_weights, "A mesh's morph weights")


def _skin(document: Document, node: Node, entry: Json, places: Mapping[int, int]) -> Skin | None:
    if "skin" not in entry or not node.mesh or (used := node.mesh.geometry.joints) is None:
        return None
    skin = document.entry("skins", entry["skin"])
    joints = np.array([places[joint] for joint in skin["joints"]], np.int64) - node.index
    inverse_binds: Floats = np.tile(np.eye(4), (len(joints), 1, 1))
    if "inverseBindMatrices" in skin:
        stored = read_accessor(document, skin["inverseBindMatrices"], 16)[: len(joints)]
        inverse_binds = stored.reshape(-1, 4, 4).transpose(0, 2, 1).astype(np.float64)
        _check_finite(inverse_binds, "A skin's matrices")
    if not 0 <= used.min() <= used.max() < len(joints) == len(inverse_binds):
        raise InvalidValueError("A mesh uses a joint that its skin does not have.")
    return Skin(joints, inverse_binds)


def _spread_instances(document: Document, scene: Scene, node: Node, sources: Json) -> None:
    columns = {
        key: read_accessor(document, sources[key.upper()], 4 if key == "rotation" else 3)
        for key in TRS_COLUMNS
        if key.upper() in sources
    }
    if not columns or node.skin:
        return
    count = max(map(len, columns.values()))
    limits.enforce(count, limits.NODES, "nodes")
    rows = np.tile(np.array(_AT_REST, np.float64), (count, 1))
    for key, values in columns.items():
        rows[:, TRS_COLUMNS[key]] = values
    for matrix in matrices_from_trs(rows):
        scene.append(
            node.index, as_transform(matrix), mesh=node.mesh, morph_weights=node.morph_weights
        )
    node.mesh = node.morph_weights = None


def _check_finite(values: Floats, what: str) -> None:
    if not np.isfinite(values).all():
        raise InvalidValueError(f"{what} hold NaN or infinite values.")
