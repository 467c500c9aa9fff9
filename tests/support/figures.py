"""A figure of boxes, built in the ways that real rigs differ, and motions for it."""

import numpy as np

from support import shapes
from support.gltf import Gltf

SIDES = {"left": 1, "right": -1}
# Each bone's parent and its place in the T-pose, in metres.
JOINTS = {
    "hips": (None, (0, 0.95, 0)),
    "spine": ("hips", (0, 1.05, 0)),
    "chest": ("spine", (0, 1.2, 0)),
    "neck": ("chest", (0, 1.42, 0)),
    "head": ("neck", (0, 1.5, 0)),
}
for _side, _sign in SIDES.items():
    for _parent, _chain in (
        ("chest", {"Shoulder": (0.05, 1.38, 0), "UpperArm": (0.17, 1.38, 0)}),
        (_side + "UpperArm", {"LowerArm": (0.45, 1.38, 0), "Hand": (0.7, 1.38, 0)}),
        ("hips", {"UpperLeg": (0.09, 0.9, 0), "LowerLeg": (0.09, 0.5, 0)}),
        (_side + "LowerLeg", {"Foot": (0.09, 0.08, 0), "Toes": (0.09, 0.04, 0.12)}),
    ):
        for _part, (_x, _y, _z) in _chain.items():
            JOINTS[_side + _part], _parent = (_parent, (_sign * _x, _y, _z)), _side + _part
LIMBS = [
    (side + upper, side + lower)
    for side in SIDES
    for upper, lower in (
        ("UpperArm", "LowerArm"),
        ("LowerArm", "Hand"),
        ("UpperLeg", "LowerLeg"),
        ("LowerLeg", "Foot"),
    )
]
# The names of the five central bones and the eight of each side, in the order of JOINTS.
_NAMES = {
    "mixamo": (
        "mixamorig:{}",
        "Hips Spine Spine1 Neck Head",
        "{Side}Shoulder {Side}Arm {Side}ForeArm {Side}Hand "
        "{Side}UpLeg {Side}Leg {Side}Foot {Side}ToeBase",
    ),
    "vroid": (
        "J_Bip_{}",
        "C_Hips C_Spine C_Chest C_Neck C_Head",
        "{S}_Shoulder {S}_UpperArm {S}_LowerArm {S}_Hand "
        "{S}_UpperLeg {S}_LowerLeg {S}_Foot {S}_ToeBase",
    ),
    "rigify": (
        "DEF-{}",
        "spine spine.001 spine.002 spine.004 spine.006",
        "shoulder.{S} upper_arm.{S} forearm.{S} hand.{S} thigh.{S} shin.{S} foot.{S} toe.{S}",
    ),
    "unreal": (
        "{}",
        "pelvis spine_01 spine_02 neck_01 head",
        "clavicle_{s} upperarm_{s} lowerarm_{s} hand_{s} thigh_{s} calf_{s} foot_{s} ball_{s}",
    ),
    "biovision": (
        "{}",
        "Hips Ab Chest Neck Head",
        "{Side}Collar {Side}Shoulder {Side}Elbow {Side}Wrist "
        "{Side}Hip {Side}Knee {Side}Ankle {Side}Toe",
    ),
    "mmd": (
        "{}",
        "センター 上半身 上半身2 首 頭",
        "{j}肩 {j}腕 {j}ひじ {j}手首 {j}足 {j}ひざ {j}足首 {j}つま先",
    ),
}
SCHEMES = list(_NAMES)


def names_of(scheme):
    if scheme not in _NAMES:
        return {bone: f"{scheme}{at}" for at, bone in enumerate(JOINTS)}
    pattern, central, sided = _NAMES[scheme]
    words = central.split()
    for side, kanji in (("Left", "左"), ("Right", "右")):
        words += sided.format(Side=side, S=side[0], s=side[0].lower(), j=kanji).split()
    return dict(zip(JOINTS, map(pattern.format, words), strict=True))


def quaternion(matrix):
    values, vectors = np.linalg.eig(matrix[:3, :3])
    axis = np.real(vectors[:, np.abs(values - 1).argmin()])
    sine = axis @ (matrix[[2, 0, 1], [1, 2, 0]] - matrix[[1, 2, 0], [2, 0, 1]]) / 2
    half = np.arctan2(sine, (np.trace(matrix[:3, :3]) - 1) / 2) / 2
    return [*(np.sin(half) * axis).tolist(), float(np.cos(half))]


def arms_down(degrees):
    return {
        f"{side}UpperArm": shapes.rotation(-sign * degrees, "z") for side, sign in SIDES.items()
    }


def stride(degrees):
    """The left leg swings forwards with its knee bent, while the right one stands."""
    return arms_down(70) | {
        "leftUpperLeg": shapes.rotation(-degrees, "x"),
        "leftLowerLeg": shapes.rotation(degrees, "x"),
        "rightLowerArm": shapes.rotation(degrees, "y"),
        "chest": shapes.rotation(degrees / 3, "y"),
    }


class Figure(Gltf):
    """`rest` bends its rest pose, `legs` scales their length, and `unit` is a metre in the file.

    With a `seed`, each bone gets axes of its own. `loose` bones hang from the root.
    """

    def __init__(
        self, scheme="mixamo", rest=None, legs=1, unit=1, seed=None, loose=(), skin=True, turn=None
    ):
        super().__init__()
        self.unit, self._turn = unit, np.eye(4) if turn is None else turn
        self.places = {bone: np.array(place, float) for bone, (_, place) in JOINTS.items()}
        for place in self.places.values():
            place[1] += (legs - 1) * np.clip(place[1] - 0.08, 0, 0.82)
        rng = np.random.default_rng(seed)
        self._axes = {bone: np.eye(4) for bone in JOINTS}
        for bone in JOINTS if seed is not None else ():
            for axis in "xyz":
                self._axes[bone] = self._axes[bone] @ shapes.rotation(rng.uniform(0, 360), axis)
        self._parents = {b: None if b in loose else parent for b, (parent, _) in JOINTS.items()}
        self.nodes, names = {}, names_of(scheme)
        for bone, local in self._locals(rest or {}).items():
            self.nodes[bone] = self.child_of(self._parents[bone], local[:3, 3], name=names[bone])
            self.json["nodes"][-1]["rotation"] = quaternion(local)
        if skin:
            self._add_skin(self.worlds(rest or {}))

    def child_of(self, parent, translation, **fields):
        node = self.node(translation=[float(each) for each in translation], **fields)
        if parent is not None:
            self.json["nodes"][self.nodes.get(parent, parent)].setdefault("children", []).append(
                node
            )
        return node

    def worlds(self, bends, shift=(0, 0, 0)):
        """Each bone's frame, with the T-pose's axes, in the file's units."""
        worlds = {None: self._turn @ shapes.translation(*np.multiply(shift, self.unit))}
        for bone, (parent, _) in JOINTS.items():
            step = self.unit * (self.places[bone] - self.places.get(parent, 0))
            worlds[bone] = worlds[parent] @ shapes.translation(*step) @ bends.get(bone, np.eye(4))
        return worlds

    def animate(self, keys, clip="Move"):
        """`keys` gives the bends and the shift of the hips at each time."""
        poses = [self._locals(*key) for key in keys.values()]
        for bone, node in self.nodes.items():
            self.channel(
                node, "rotation", list(keys), [quaternion(p[bone]) for p in poses], clip=clip
            )
            if self._parents[bone] is None:
                self.channel(
                    node, "translation", list(keys), [p[bone][:3, 3] for p in poses], clip=clip
                )
        return self

    def walk(self, clip="Move"):
        """In one second, the left leg rises and falls while the hips move a metre ahead."""
        times = np.linspace(0, 1, 9)
        return self.animate({t: (stride(40 * np.sin(np.pi * t)), (0, 0, t)) for t in times}, clip)

    def as_vrm(self, name="VRMC_vrm", **fields):
        bones = {bone: {"node": node} for bone, node in self.nodes.items()}
        self.json.setdefault("extensions", {})[name] = {"humanoid": {"humanBones": bones}, **fields}
        return self

    def _locals(self, bends, shift=(0, 0, 0)):
        worlds = self.worlds(bends, shift)
        own = {None: np.eye(4)} | {bone: worlds[bone] @ self._axes[bone] for bone in JOINTS}
        return {bone: np.linalg.inv(own[self._parents[bone]]) @ own[bone] for bone in JOINTS}

    def _add_skin(self, worlds):
        """A box on each joint. Those of the feet and toes stand on y = 0."""
        cube, points = shapes.cube(), []
        for bone in JOINTS:
            half = {"head": 0.12, "Foot": 0.08}.get(
                bone.removeprefix("left").removeprefix("right"), 0.04
            )
            box = self.unit * half * (cube["positions"] + (0, bone == "head", 0))
            points.append(box @ worlds[bone][:3, :3].T + worlds[bone][:3, 3])
        count = len(JOINTS)
        attributes = {
            "JOINTS_0": self.accessor(
                np.repeat(np.arange(count), 24)[:, None] * (1, 0, 0, 0), "uint8"
            ),
            "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * 24 * count),
        }
        faces = np.concatenate([cube["faces"] + 24 * at for at in range(count)])
        binds = [np.linalg.inv(worlds[bone] @ self._axes[bone]).T.ravel() for bone in JOINTS]
        skin = self.add(
            "skins", joints=list(self.nodes.values()), inverseBindMatrices=self.accessor(binds)
        )
        mesh = self.mesh(positions=np.concatenate(points), faces=faces, attributes=attributes)
        self.node(name="Body", mesh=mesh, skin=skin)


def avatar(expressions=None, look_at=None, **options):
    """A VRM 1.0 with eyes, and a face that Smile, Shut and Open move along x, y and z."""
    figure = Figure("vroid", **options)
    for side, sign in SIDES.items():
        eye = figure.child_of("head", (0.03 * sign, 0.1, 0.1), name=f"{side} eye")
        figure.nodes[f"{side}Eye"] = eye
    quad = shapes.quad(0.05, 0.13)
    targets = [{"POSITION": figure.accessor(np.tile(0.02 * axis, (4, 1)))} for axis in np.eye(3)]
    skin = figure.material((1, 0.5, 0.25, 1), name="Skin")
    mesh = figure.mesh(**quad, targets=targets, material=skin)
    figure.json["meshes"][mesh]["extras"] = {"targetNames": ["Smile", "Shut", "Open"]}
    figure.face = figure.child_of("head", (0, 0.1, 0), name="Face", mesh=mesh)
    presets = {
        name: {"morphTargetBinds": [{"node": figure.face, "index": at, "weight": weight}]}
        | (expressions or {}).get(name, {})
        for at, (name, weight) in enumerate((("happy", 0.8), ("blink", 1), ("aa", 1)))
    }
    return figure.as_vrm(
        expressions={"preset": (expressions or {}) | presets}, lookAt=look_at or {}
    )


def bvh(frames, order="ZXY", unit=100, line_end="\n"):
    """Each frame is the hips' place in metres, and a dictionary of bones' angles in `order`."""
    names, lines, listed = names_of("biovision"), ["HIERARCHY"], []

    def describe(bone):
        parent, place = JOINTS[bone]
        offset = unit * np.subtract(place, JOINTS[parent][1] if parent else place)
        channels = [f"{axis}position" for axis in "XYZ" * (not parent)] + [
            f"{a}rotation" for a in order
        ]
        lines.extend([f"{'JOINT' if parent else 'ROOT'} {names[bone]}", "{"])
        lines.append("\tOFFSET " + " ".join(map(str, offset)))
        lines.append(f"\tCHANNELS {len(channels)} {' '.join(channels)}")
        listed.append(bone)
        for child in (children := [each for each in JOINTS if JOINTS[each][0] == bone]):
            describe(child)
        lines.extend(["}"] if children else ["End Site", "{", "OFFSET 0 0 0", "}", "}"])

    describe("hips")
    lines += ["MOTION", f"Frames: {len(frames)}", "Frame Time: 0.5"]
    for place, angles in frames:
        numbers = [
            *np.multiply(place, unit),
            *(a for b in listed for a in angles.get(b, (0, 0, 0))),
        ]
        lines.append(" ".join(map(str, numbers)))
    return line_end.join(lines) + line_end


def place_of(scene, pose, bone):
    return pose.world[scene.bones[bone].index, :3, 3]


def direction_of(scene, pose, limb):
    reach = place_of(scene, pose, limb[1]) - place_of(scene, pose, limb[0])
    return reach / np.linalg.norm(reach)
