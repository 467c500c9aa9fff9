"""The shape of glTF's node tree, and which part of it is shown."""

from wgsl.support.errors import InvalidValueError, suggest
from wgtoon.core import limits
from wgtoon.loaders.gltf.document import Document, Json, extension


def walk(
    document: Document, scene: int | str | None
) -> tuple[dict[int, int | None], dict[int, bool]]:
    """Every node's parent, parents first; and the chosen scene's nodes, with their visibility.

    Nodes outside that scene are kept, without meshes, because a skin may use them as joints.
    """
    entries = document.json.get("nodes", ())
    limits.enforce(len(entries), limits.NODES, "nodes")
    children = {child for entry in entries for child in entry.get("children", ())}
    tops = [index for index in range(len(entries)) if index not in children]
    roots = set(tops)
    if document.json.get("scenes") or scene is not None:
        roots = set(_scene(document, scene).get("nodes", ()))
    for index in roots:
        document.entry("nodes", index)

    parents: dict[int, int | None] = {}
    in_scene: dict[int, bool] = {}
    pending: list[tuple[int, int | None]] = [(top, None) for top in reversed(tops)]
    while pending:
        index, parent = pending.pop()
        if index in parents:
            raise InvalidValueError(f"nodes[{index}] has two parents, or is part of a cycle.")
        parents[index] = parent
        entry = document.entry("nodes", index)
        visible = extension(entry, "KHR_node_visibility").get("visible", True)
        if index in roots:
            in_scene[index] = bool(visible)
        elif parent in in_scene:
            in_scene[index] = bool(visible) and in_scene[parent]
        pending += [(child, index) for child in reversed(entry.get("children", ()))]
    if len(parents) < len(entries):
        raise InvalidValueError("Its nodes form a cycle.")
    return parents, in_scene


def _scene(document: Document, choice: int | str | None) -> Json:
    if choice is None:
        return document.entry("scenes", document.json.get("scene", 0))
    scenes = list(enumerate(document.json.get("scenes", ())))
    known = {str(index): scene for index, scene in scenes}
    if isinstance(choice, str):
        known |= {str(scene["name"]): scene for _, scene in reversed(scenes) if scene.get("name")}
    if str(choice) not in known:
        raise InvalidValueError(f"It has no scene {choice!r}. {suggest(choice, known)}")
    chosen: Json = known[str(choice)]
    return chosen
