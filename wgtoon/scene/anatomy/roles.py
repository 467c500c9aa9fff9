"""What a part of a head can be, and the words in its name that say so."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import filterfalse


class Role(IntEnum):
    UNKNOWN = 0
    NONE = 1
    FACE = 2
    EYE = 3
    BROW = 4
    HAIR = 5
    SKIN = 6
    HEADWEAR = 7
    HEAD = 8
    """Only as a name's hint: the face is probably in this part."""


WORDS = {
    Role.BROW: "brow eyebrow facebrow mayu mayuge 眉 まゆ",
    Role.EYE: "eye iris pupil sclera cornea eyeball eyeline eyelash lash eyewhite 目 瞳 睫 まつ",
    Role.HAIR: "hair bang fringe ahoge ponytail twintail braid beard moustache kami 髪",
    Role.HEADWEAR: "hat helmet helm cap hood hooded crown headwear glasses ribbon accessory 帽",
    Role.FACE: "face kao 顔",
    Role.HEAD: "head 頭",
}
"""The first role with a word in a name wins. A word may have a plural ending."""

VERTEX_ROLES = {
    Role.FACE: (1, 0, 0, 1),
    Role.EYE: (1, 1, 0, 0),
    Role.BROW: (1, 0, 0, 0),
    Role.HAIR: (0, 0, 1, 0),
    Role.SKIN: (0, 0, 0, 1),
}
"""What a vertex holds for each role: the face, eye, hair and skin of WGSL's `Character`."""


_ROLE_OF = {word: role for role, listed in WORDS.items() for word in listed.split()}
# Japanese has no spaces between its words, so those are looked for anywhere.
_WORD = re.compile("|".join([r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", *filterfalse(str.isascii, _ROLE_OF)]))


def hinted_role(names: Iterable[str]) -> Role:
    """By the first of the names that holds one of the words."""
    return next(filter(None, map(_role_in, names)), Role.UNKNOWN)


@lru_cache(maxsize=4096)
def _role_in(name: str) -> Role:
    words = (each.casefold() for each in _WORD.findall(name))
    found = {_ROLE_OF.get(word.removesuffix(end)) for word in words for end in ("", "s", "es")}
    return next((role for role in WORDS if role in found), Role.UNKNOWN)
