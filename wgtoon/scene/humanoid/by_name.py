"""Finds limbs and the head by the names that the usual rigs give them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable

from wgtoon.core.arrays import Flags
from wgtoon.scene.humanoid.bones import FACE, FINGERS, SIDES
from wgtoon.scene.rigs.skeleton import Skeleton

# Each bone takes the first of its names that is still free. Lower bones choose first, because
# "leg", "arm" and "shoulder" mean different bones in different rigs.
_SIDED = {
    "Toes": "toes toe ball つま先",
    "Foot": "ankle foot 足首",
    "LowerLeg": "lowerleg lowleg leglower calf shin knee ひざ leg",
    "UpperLeg": "upperleg upleg legupper thigh thighbend femur leg hip 足",
    "Hand": "wrist hand 手首",
    "LowerArm": "lowerarm lowarm armlower forearm forearmbend elbow ひじ",
    "UpperArm": "upperarm uparm armupper arm shldr shldrbend 腕 shoulder",
    "Shoulder": "clavicle collar shoulder 肩",
    "Eye": "eye 目",
}
_CENTRAL = {
    "hips": "hips hip pelvis",
    "neck": "neck necklower 首",
    "head": "head 頭",
    "jaw": "jaw jawroot",
}
_FINGERS = {
    "Thumb": "thumb 親指",
    "Index": "index indexfinger fingerindex 人指 人差指",
    "Middle": "middle mid middlefinger fingermiddle 中指",
    "Ring": "ring ringfinger fingerring 薬指",
    "Little": "little pinky pinkie littlefinger pinkyfinger fingerpinky 小指",
}
# Rigify numbers its neck and head as part of the spine.
_RIGIFY = {"hips": "spine", "neck": "spine.004", "head": "spine.006"}
_SIDE_WORDS = {
    "l": "left",
    "left": "left",
    "左": "left",
    "r": "right",
    "right": "right",
    "右": "right",
}
_FILLERS = {
    "base",
    "bind",
    "bn",
    "bone",
    "def",
    "distal",
    "intermediate",
    "jnt",
    "joint",
    "proximal",
}
_HELPERS = {"ctrl", "control", "ik", "mch", "pole", "roll", "sec", "target", "tweak", "twist"}
_WORD = re.compile(r"^left|^right|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[左右]|[^\W\dA-Za-z_左右]+")


class Names:
    def __init__(self, skeleton: Skeleton, joints: Flags, skinned: Container[int]) -> None:
        """`joints` marks the rows that move the skin, which are preferred to helpers and meshes.

        A skinned mesh's own node is never a bone, though it is often named like one.
        """
        self._skeleton, self._joints = skeleton, joints
        self._rows: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._plain: dict[str, int] = {}
        named = [(row, name.rpartition(":")[2]) for row, name in enumerate(skeleton.names)]
        named = [(row, name) for row, name in named if name and row not in skinned]
        # Rigify has several bones for each joint, of which only these move the skin.
        named = [each for each in named if each[1].startswith("DEF-")] or named
        ranked = []
        for row, name in named:
            self._plain.setdefault(name.removeprefix("DEF-"), row)
            words = [each.lower() for each in _WORD.findall(unicodedata.normalize("NFKC", name))]
            side = next((_SIDE_WORDS[each] for each in words if each in _SIDE_WORDS), "")
            words = [each for each in words if each not in _SIDE_WORDS and each not in _FILLERS]
            if _HELPERS.isdisjoint(words):
                # Words in front may be anything, such as the character's name.
                endings = [(at, "".join(words[at:])) for at in range(len(words))[-3:]]
                ranked += [(not joints[row], at, row, side, ending) for at, ending in endings]
        for *_, row, side, ending in sorted(ranked):
            self._rows[side, ending].append(row)

    def bones(self) -> dict[str, int]:
        """All but the spine and the fingers."""
        found: dict[str, int] = {}
        wanted = [(side, part, names) for side in SIDES for part, names in _SIDED.items()]
        for side, part, names in [*wanted, *(("", *each) for each in _CENTRAL.items())]:
            if rows := self._matching(side, names, set(found.values())):
                found[side + part] = rows[0]
        if _RIGIFY["head"] in self._plain:
            found |= {bone: self._plain[n] for bone, n in _RIGIFY.items() if n in self._plain}
        # A mesh that is called an eye may have its origin anywhere.
        return {b: row for b, row in found.items() if self._joints[row] or b not in FACE}

    def fingers(self, side: str, limb: int) -> dict[str, int]:
        """`limb` is the hand, or the lower arm if there is none."""
        found: dict[str, int] = {}
        for finger, names in _FINGERS.items():
            rows = sorted(self._matching(side, names, ()))
            rows = [row for row in rows if self._skeleton.is_above(limb, row)] or [
                row for row in rows if self._skeleton.names[row].startswith("DEF-")
            ]
            if len(rows) > 1:
                found |= dict(zip((side + each for each in FINGERS[finger]), rows, strict=False))
        return found

    def _matching(self, side: str, names: str, taken: Container[int]) -> list[int]:
        rows: Iterable[int] = (row for name in names.split() for row in self._rows[side, name])
        return [row for row in dict.fromkeys(rows) if row not in taken]
