"""A struct that Python fills and a shader reads, declared once for both."""

import struct
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wgsl.compose.shader import Source


class _Type(NamedTuple):
    code: str
    """Of one number, as `struct` and NumPy both spell it."""
    shape: tuple[int, ...]
    alignment: int


_TYPES = {
    "f32": _Type("f", (), 4),
    "u32": _Type("I", (), 4),
    "vec2f": _Type("f", (2,), 8),
    "vec2u": _Type("I", (2,), 8),
    "vec3f": _Type("f", (3,), 16),
    "vec4f": _Type("f", (4,), 16),
    "vec4u": _Type("I", (4,), 16),
    "mat4x4f": _Type("f", (4, 4), 16),
}


class Member(NamedTuple):
    type: "str | Struct"
    doc: str = ""
    length: int = 0
    """More than 0 makes it an array."""


class Struct:
    """Members are laid out by WGSL's rules. A matrix is given column by column."""

    def __init__(self, name: str, **members: Member) -> None:
        self.name, self.members = name, members
        formats, offsets, end = [], [], 0
        self.alignment: int = 4
        for member in members.values():
            element, alignment = _element(member.type)
            formats.append(np.dtype((element, (member.length,))) if member.length else element)
            offsets.append(end + -end % alignment)
            end = offsets[-1] + formats[-1].itemsize
            self.alignment = max(self.alignment, alignment)
        self.size = end + -end % self.alignment
        self._offsets = dict(zip(members, offsets, strict=True))
        self.dtype = np.dtype(
            {"names": list(members), "formats": formats, "offsets": offsets, "itemsize": self.size}
        )

    @cached_property
    def source(self) -> Source:
        """Its WGSL, after that of any struct inside it."""
        inner = (each.type for each in self.members.values())
        text = "".join(each.source.text for each in inner if isinstance(each, Struct))
        lines = "".join(_declaration(name, member) for name, member in self.members.items())
        return Source(f"generated {self.name}", f"{text}struct {self.name} {{\n{lines}}}\n")

    def offset(self, name: str) -> int:
        return self._offsets[name]

    def zeros(self, count: int) -> NDArray[Any]:
        """An array of them, to fill by the members' names."""
        return np.zeros(count, self.dtype)

    def pack(self, **values: float | Iterable[float]) -> bytes:
        """One of them, from every member's value. It is much quicker than `zeros` for one."""
        numbers: list[float] = []
        for name, is_scalar in self._scalars:
            value: Any = values[name]
            numbers += (value,) if is_scalar else value
        return self._packer.pack(*numbers)

    @cached_property
    def _scalars(self) -> list[tuple[str, bool]]:
        return [(name, not self.dtype[name].shape) for name in self.members]

    @cached_property
    def _packer(self) -> struct.Struct:
        layout = "<"
        for name, offset in self._offsets.items():
            member = self.dtype[name]
            layout += f"{offset - struct.calcsize(layout)}x{member.itemsize // 4}{member.base.char}"
        return struct.Struct(f"{layout}{self.size - struct.calcsize(layout)}x")


def _element(kind: str | Struct) -> tuple[np.dtype[Any], int]:
    if isinstance(kind, Struct):
        return kind.dtype, kind.alignment
    code, shape, alignment = _TYPES[kind]
    return np.dtype((code, shape)), alignment


def _declaration(name: str, member: Member) -> str:
    kind = member.type if isinstance(member.type, str) else member.type.name
    kind = f"array<{kind}, {member.length}>" if member.length else kind
    return (f"    /// {member.doc}\n" if member.doc else "") + f"    {name}: {kind},\n"
