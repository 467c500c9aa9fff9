"""VRM 1.0's humanoid bones, and how they hang together."""

from collections.abc import Container

from wgsl.support.errors import InvalidValueError, suggest

SIDES = ("left", "right")
TORSO = ("hips", "spine", "chest", "upperChest")
ARM = ("Shoulder", "UpperArm", "LowerArm", "Hand")
LEG = ("UpperLeg", "LowerLeg", "Foot", "Toes")
FINGERS = {
    "Thumb": ("ThumbMetacarpal", "ThumbProximal", "ThumbDistal"),
    **{
        finger: (f"{finger}Proximal", f"{finger}Intermediate", f"{finger}Distal")
        for finger in ("Index", "Middle", "Ring", "Little")
    },
}


def sided(*parts: str) -> tuple[str, ...]:
    return tuple(side + part for side in SIDES for part in parts)


def _parents() -> dict[str, str | None]:
    chains = [(None, *TORSO, "neck", "head"), *(("head", each) for each in (*sided("Eye"), "jaw"))]
    for side in SIDES:
        limbs = [
            ("hips", LEG),
            ("upperChest", ARM),
            *((side + "Hand", f) for f in FINGERS.values()),
        ]
        chains += [(top, *(side + part for part in parts)) for top, parts in limbs]
    return {str(chain[at]): chain[at - 1] for chain in chains for at in range(1, len(chain))}


PARENTS = _parents()
"""Every bone, with parents before their children."""
FACE = (*sided("Eye"), "jaw")
FINGER_BONES = sided(*(bone for finger in FINGERS.values() for bone in finger))
REQUIRED = ("hips", "head", *sided("UpperArm", "LowerArm", "UpperLeg", "LowerLeg"))
"""Fewer than VRM asks for, since many game characters lack a neck, hands or feet."""


def parent_among(bone: str, present: Container[str]) -> str | None:
    parent = PARENTS[bone]
    while parent and parent not in present:
        parent = PARENTS[parent]
    return parent


def check_bone(name: object) -> str:
    if not isinstance(name, str) or name not in PARENTS:
        raise InvalidValueError(f"{name!r} is not a humanoid bone. {suggest(name, PARENTS)}")
    return name
