"""A scene holds lights and a tree of nodes, stored as a list with parents before children."""

import itertools
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike

from wgsl.params.material import Material
from wgsl.params.values import as_number
from wgsl.support.errors import InvalidArgumentError, InvalidValueError, suggest
from wgsl.support.files import PathLike
from wgtoon.core import limits
from wgtoon.core.arrays import Floats
from wgtoon.core.attributes import check_assignable
from wgtoon.looks.look import Look, as_look, matches
from wgtoon.scene import characters
from wgtoon.scene.camera import Camera
from wgtoon.scene.humanoid.bones import PARENTS
from wgtoon.scene.layout import Layout, Playing
from wgtoon.scene.lights import Light, Sun, as_lights
from wgtoon.scene.mesh import Mesh
from wgtoon.scene.node import Node, Store, as_transform, as_transforms, check_clip
from wgtoon.scene.pose import Pose
from wgtoon.scene.removal import compacted
from wgtoon.scene.rigs.expressions import ExpressionLike, as_weights
from wgtoon.scene.rigs.gaze import as_gaze
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rigs.playback import morphs_needed
from wgtoon.scene.rigs.rig import Rig
from wgtoon.scene.sky import find_sky
from wgtoon.scene.tree import NO_PARENT

if TYPE_CHECKING:
    import trimesh


class Scene:
    """Geometry and lights. With `lights=None` it has the default sun."""

    def __init__(self, lights: Iterable[Light] | None = None) -> None:
        self.lights: list[Light] = [Sun()] if lights is None else as_lights(lights)
        self.cameras: dict[str, Camera] = {}
        """The cameras that came with the file, by name."""
        self.sources: set[Path] = set()
        """The files that it was read from, and those that they name."""
        self._nodes: list[Node] = []
        """Removed nodes stay here until `_present` is next called."""
        self._removed_count = 0
        self._children: dict[int, list[int]] = defaultdict(list)
        self._children_known = 0
        """How many nodes `_children` covers. Only `remove` needs it, and brings it up to date."""
        self._clips: dict[str, float] = {}
        self._store = Store()
        self._layout: Layout | None = None
        self._layouts_in_use: WeakSet[Layout] = WeakSet()
        self._pose: tuple[object, Pose] | None = None
        self._rest: tuple[object, Pose] | None = None

    def __setattr__(self, name: str, value: object) -> None:
        check_assignable(self, name, ("lights", "cameras", "sources"))
        object.__setattr__(self, name, value)

    @property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(self._present())

    @property
    def clips(self) -> dict[str, float]:
        """Each animation's name and its length in seconds."""
        self._present()
        return dict(self._clips)

    @property
    def expressions(self) -> tuple[str, ...]:
        """The names of the VRM expressions, and then those of the morph targets."""
        return tuple({name: None for m in self._models() for name in m.rig.expressions.names})

    @property
    def bones(self) -> Mapping[str, Node]:
        """The first humanoid's bones, by VRM 1.0's names. It is empty if there is no humanoid.

        Assign a dictionary of nodes, or of their names, to add to or correct what was recognised.
        """
        return characters.Bones(self._models())

    @bones.setter
    def bones(self, bones: Mapping[str, Node | str]) -> None:
        characters.name_bones(self._models(), bones)
        self._store.structure_version += 1

    def bones_of(self, node: Node) -> Mapping[str, Node]:
        """The bones of the first humanoid at or below a node, such as one that `add` gave."""
        models, inside = self._models(), {self._index_of(node)}
        for each in self._nodes[node.index :]:
            if each.parent in inside:
                inside.add(each.index)
        return characters.Bones([model for model in models if model.root.index in inside])

    @property
    def triangle_count(self) -> int:
        """Every instance counts, hidden or not."""
        return sum(node.mesh.triangle_count for node in self._nodes if node.mesh)

    @property
    def version(self) -> tuple[int, int]:
        """Changes whenever a node does."""
        return self._store.structure_version, self._store.pose_version

    def add(
        self,
        what: "Mesh | Scene | trimesh.Trimesh",
        transform: ArrayLike | None = None,
        look: Look | Material | str | None = None,
        *,
        name: str | None = None,
        parent: Node | str | None = None,
    ) -> Node:
        """Adds a mesh, or a copy of another scene's nodes (not its lights) under one new node.

        With a `parent`, or its name, it follows that node, and `transform` is in that node's space.
        For a humanoid bone's name, the space has the model's own scale and upright axes.
        """
        matrix = np.eye(4) if transform is None else as_transform(transform)
        own_look = None if look is None else as_look(look)
        if isinstance(parent, str) and parent in PARENTS:
            parent, socket = characters.socket_on(self._models(), parent)
            matrix = socket @ matrix
        elif isinstance(parent, str):
            if not (found := self.find(parent)):
                names = [*self.bones, *(node.name for node in self._nodes if node.name)]
                raise InvalidValueError(
                    f'There is no bone or node "{parent}". {suggest(parent, names)}'
                )
            parent = found[0]
        if what is self:
            self._present()  # This may renumber the parent, so it cannot wait.
        above = NO_PARENT if parent is None else self._index_of(parent)
        if isinstance(what, Scene):
            node = self._add_copy(what, above, matrix, name or "")
        else:
            mesh = _as_mesh(what)
            node = self.append(above, matrix, name=name or mesh.name, mesh=mesh)
        if own_look:
            node.look = own_look
        return node

    def add_clip(
        self,
        path: PathLike,
        name: str | None = None,
        *,
        bones: Mapping[str, str] | None = None,
        root: PathLike | None = None,
    ) -> str:
        """Fits a clip from a VRMA, FBX, BVH or glTF file to the scene's models, and gives its name.

        Args:
            path: `FILE#Name` picks one of several clips.
            name: By default that name or else the file's, with a number added if it is taken.
            bones: Names the humanoid bones among the file's nodes, if they are not recognised.
            root: As for `load`.
        """
        from wgtoon.loaders.motion import read_motion

        if name is not None and (not isinstance(name, str) or name in self.clips):
            raise InvalidValueError(f"{name!r} cannot name a new clip. Give a string not in use.")
        motion = read_motion(path, root)
        numbered = (motion.name if at == 1 else f"{motion.name}.{at}" for at in itertools.count(1))
        name = name or next(each for each in numbered if each not in self.clips)
        try:
            characters.name_bones([motion.model], bones or {})
            characters.share_clip(self._models(), motion.model, motion.clip, name)
        except InvalidValueError as error:
            raise InvalidValueError(f"{path}: {error}") from None
        self.sources |= motion.files
        self._clips[name] = motion.clip.seconds
        self._store.structure_version += 1
        return name

    def set_pose(self, name: str) -> None:
        """Moves every humanoid's bones to "relaxed", to a T-pose ("t"), or back to "rest"."""
        transforms = characters.posed_nodes(self._models(), name)
        self.move(transforms, list(transforms.values()))

    def remove(self, node: Node) -> None:
        """Removes a node and all below it. The scene's other nodes stay valid.

        Vertices that followed a removed joint keep their rest pose, and follow the node above it.
        """
        pending = [self._index_of(node)]
        self._detach_layouts()
        for each in self._nodes[self._children_known :]:
            self._children[each.parent].append(each.index)
        self._children_known = len(self._nodes)
        while pending:
            if not (each := self._nodes[pending.pop()]).removed:
                each.mark_removed()
                self._removed_count += 1
                pending += self._children.pop(each.index, ())
        self._store.structure_version += 1
        # Renumbering waits until it is needed, so that removing many nodes takes linear time.
        if 2 * self._removed_count > len(self._nodes):
            self._present()

    def move(self, nodes: Iterable[Node], transforms: ArrayLike) -> None:
        """Gives each node its transform, from an `(n, 4, 4)` array. Quicker than one by one."""
        store, listed = self._store, nodes if isinstance(nodes, Iterable) else [nodes]
        indices = [self._index_of(node) for node in listed]
        store.transforms[indices] = as_transforms(transforms, len(indices))
        store.pose_version += 1

    def find(self, pattern: str) -> list[Node]:
        """The nodes whose name, or whose mesh's name, matches a glob."""
        if not isinstance(pattern, str):
            raise InvalidArgumentError(f"A glob is a string, not {pattern!r}.")
        return [node for node in self._present() if matches(pattern, _names_of(node))]

    def hide(self, *patterns: str) -> None:
        """Hides the nodes that `find` gives for each glob. One that finds none is an error."""
        found = [self.find(pattern) for pattern in patterns]
        for pattern, nodes in zip(patterns, found, strict=True):
            if not nodes:
                names = (name for node in self._nodes if node.mesh for name in _names_of(node))
                raise InvalidValueError(f'No node matches "{pattern}". {suggest(pattern, names)}')
        for nodes in found:
            for node in nodes:
                node.visible = False

    def append(self, parent: int, matrix: Floats, **fields: Any) -> Node:
        """For loaders: adds one node below the node whose index is `parent`."""
        return self._place(Node(self._store, len(self._nodes), parent, **fields), matrix)

    def set_rig(self, root: Node, rig: Rig) -> None:
        """For loaders: gives a model's root node all that moves the nodes after it."""
        root.assign(rig=rig, clips={name: clip.seconds for name, clip in rig.clips.items()})
        self._register(root)
        self._store.structure_version += 1

    def layout(self) -> Layout:
        """What is drawn. It is cached until a node is added, removed, hidden or restyled."""
        if self._layout is None or self._layout.version != self._store.structure_version:
            layout = Layout(self._present(), self._store.structure_version)
            if len(layout.placed) > 1:
                transforms = self._store.transforms[: len(self._nodes)]
                layout.set_sky(*find_sky(Pose(layout, transforms, ())))
            self._layout = layout
            self._layouts_in_use.add(layout)
        return self._layout

    def playing_seconds(self, clip: str | None) -> float:
        """The longest clip that follows a shot's time, counting those that nodes have chosen."""
        layout = self.layout()
        moving = set(layout.playing(clip, 0.0)) - set(layout.playing(clip, 1.0))
        seconds = (layout.nodes[each.root].clips[each.clip] for each in moving if each.clip)
        return max(seconds, default=0.0)

    def pose(
        self,
        clip: str | None = None,
        time: float = 0.0,
        expression: ExpressionLike = None,
        gaze: Iterable[float] | None = None,
    ) -> Pose:
        """Where everything is. It is cached until something moves."""
        layout, time = self.layout(), as_number(time, "time")
        if clip is not None:
            check_clip(clip, self._clips)
        weights = as_weights(expression, self._store.expressions)
        playing = layout.playing(clip, time, weights, as_gaze(gaze))
        if self._pose is None or self._pose[0] != (self.version, playing):
            self._load_morphs(playing)
            transforms = self._store.transforms[: len(self._nodes)]
            self._pose = (self.version, playing), Pose(self.layout(), transforms, playing)
        return self._pose[1]

    def rest_pose(self) -> Pose:
        """The pose with no clip playing. The model's size and the ground are measured in it."""
        if self._rest is None or self._rest[0] != self.version:
            layout, transforms = self.layout(), self._store.transforms[: len(self._nodes)]
            still = (at_rest := layout.at_rest()) == layout.playing(None, 0.0)
            self._rest = self.version, self.pose() if still else Pose(layout, transforms, at_rest)
        return self._rest[1]

    def _models(self) -> list[Model]:
        nodes = self._present()
        return [Model(node, nodes) for node in nodes if node.rig]

    def _load_morphs(self, playing: Iterable[Playing]) -> None:
        for each in playing:
            model = Model(self._nodes[each.root], self._nodes)
            if model.rig.morph_loaders:
                needed = morphs_needed(model.rig, each)
                for row, targets in characters.missing_morphs(model, needed).items():
                    self._detach_layouts()
                    self._store.structure_version += 1
                    characters.load_morphs(model, row, targets)

    def _detach_layouts(self) -> None:
        for layout in self._layouts_in_use:
            layout.detach()
        self._layouts_in_use.clear()
        self._layout = self._pose = self._rest = None

    def _add_copy(self, other: "Scene", parent: int, matrix: Floats, name: str) -> Node:
        originals = other.nodes
        self.sources |= other.sources
        limits.enforce(len(self._nodes) + len(originals) + 1, limits.NODES, "nodes")
        group = self.append(parent, matrix, name=name, clips=other.clips)
        # NO_PARENT is -1, so the same offset also hangs the other scene's roots from the group.
        offset = group.index + 1
        for node in originals:
            copy = node.copy(
                store=self._store, index=node.index + offset, parent=node.parent + offset
            )
            self._place(copy, node.transform)
        return group

    def _place(self, node: Node, matrix: Floats) -> Node:
        limits.enforce(node.index + 1, limits.NODES, "nodes")
        store = self._store
        if node.index == len(store.transforms):
            store.transforms = np.concatenate([store.transforms, np.empty((node.index + 16, 4, 4))])
        store.transforms[node.index] = matrix
        store.structure_version += 1
        self._nodes.append(node)
        self._register(node)
        return node

    def _register(self, node: Node) -> None:
        if node.rig:
            self._store.expressions[node.rig.expressions] = None
            for name, seconds in node.clips.items():
                self._clips[name] = max(seconds, self._clips.get(name, 0.0))

    def _index_of(self, node: object) -> int:
        if isinstance(node, Node):
            if node.store is self._store:
                return node.index
            node.check_present()
        raise InvalidArgumentError(f"{node!r} is not one of this scene's nodes.")

    def _present(self) -> list[Node]:
        """The nodes that have not been removed, numbered without gaps."""
        if self._removed_count:
            self._nodes, self._store.transforms = compacted(self._nodes, self._store.transforms)
            self._removed_count = self._children_known = 0
            self._children.clear()
            self._clips.clear()
            self._store.expressions.clear()
            for node in self._nodes:
                self._register(node)
        return self._nodes

    def _repr_png_(self) -> bytes:
        from wgtoon.viewer.previews import scene_png

        return scene_png(self)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | dict.fromkeys(("_layout", "_layouts_in_use", "_pose", "_rest"))

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _layouts_in_use=WeakSet())

    def __repr__(self) -> str:
        return f"<Scene: {len(self._present()):,} nodes, {self.triangle_count:,} triangles>"


def as_scene(value: object) -> Scene:
    if not isinstance(value, Scene):
        raise InvalidArgumentError(
            f"Expected a Scene, not {type(value).__name__}. Use wt.load(path), or Scene.add."
        )
    return value


def _names_of(node: Node) -> list[str]:
    return [name for name in (node.name, node.mesh.name if node.mesh else "") if name]


def _as_mesh(what: object) -> Mesh:
    if isinstance(what, Mesh):
        return what
    # trimesh is optional, and a caller who has a Trimesh has already imported it.
    if "trimesh" in sys.modules and isinstance(what, sys.modules["trimesh"].Trimesh):
        from wgtoon.scene.from_trimesh import mesh_from_trimesh

        return mesh_from_trimesh(what)
    kind = f"{type(what).__module__.partition('.')[0]}.{type(what).__name__}"
    raise InvalidArgumentError(
        f"A scene takes a wt.Mesh, a trimesh.Trimesh or a wt.Scene from wt.load, not a {kind}."
    )
