"""What the viewer's character is doing, and how a command would ask for the same."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wgsl.support.files import PathLike
from wgtoon.loaders import load
from wgtoon.loaders.motion import split_choice
from wgtoon.scene.node import Node
from wgtoon.scene.rigs.gaze import GazeLike
from wgtoon.scene.scene import Scene


class Prop(NamedTuple):
    bone: str
    file: Path
    node: Node


@dataclass
class Acting:
    scene: Scene
    root: PathLike | None
    expression: dict[str, float] = field(default_factory=dict)
    gaze: GazeLike = None
    pose: str = "rest"
    frame: str | None = None
    props: list[Prop] = field(default_factory=list)
    bones: dict[str, str] = field(default_factory=dict)
    """The humanoid bones that were named in the panel."""
    clip_files: dict[str, str] = field(default_factory=dict)
    """The `--clip` for each clip that came from another file."""

    def set_pose(self, name: str) -> None:
        self.scene.set_pose(name)
        self.pose = name

    def set_weight(self, name: str, weight: float | None) -> None:
        """None leaves it to the clip. The dictionary is replaced, since earlier shots hold it."""
        others = {each: value for each, value in self.expression.items() if each != name}
        self.expression = others if weight is None else self.expression | {name: weight}

    def name_bone(self, bone: str, node: str) -> None:
        self.scene.bones = {bone: node}
        self.bones = {b: n for b, n in self.bones.items() if n != node} | {bone: node}

    def add_clip(self, path: PathLike) -> str:
        name = self.scene.add_clip(path, root=self.root)
        self.note_clip(name, path)
        return name

    def note_clip(self, name: str, path: PathLike) -> None:
        file, choice = split_choice(path)
        self.clip_files[name] = f"{file.absolute()}{f'#{choice}' if choice else ''}"

    def add_prop(self, bone: str, file: Path) -> None:
        node = self.scene.add(load(file, self.root), parent=bone, name=file.stem)
        self.props.append(Prop(bone, file, node))

    def remove_prop(self, prop: Prop) -> None:
        self.scene.remove(prop.node)
        self.props.remove(prop)

    def arguments(self) -> list[str]:
        """For `wgtoon render`, leaving out the clip and the camera."""
        pairs = [("bone", f"{bone}={node}") for bone, node in self.bones.items()]
        pairs += [("pose", self.pose)] if self.pose != "rest" else []
        pairs += [("prop", f"{each.bone}={each.file}") for each in self.props]
        pairs += [("expression", f"{name}={each:.10g}") for name, each in self.expression.items()]
        if isinstance(self.gaze, str):
            pairs.append(("gaze", self.gaze))
        elif self.gaze is not None:
            pairs.append(("gaze", ",".join(f"{each:.10g}" for each in self.gaze)))
        return [f"--{option}={value}" for option, value in pairs]
