"""Turns users' names, text and numbers into valid Rust."""

import inspect
import re
import textwrap
import unicodedata
import zlib
from collections.abc import Container
from itertools import chain, count

import numpy as np

from wgsl.params.kinds import Parameter
from wgsl.params.parameters import Parameters

_KEYWORDS = """
    abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self
    static struct super trait true try type typeof union unsafe unsized use virtual where while
    yield
"""
# Rust's own crates, the crate's dependencies, its example, and names that Cargo or Windows refuse.
_TAKEN = """
    alloc core proc_macro std test demo build deps examples incremental aux con nul prn
    bevy bytemuck csscolorparser glob half serde serde_json toml wgpu
"""
_UNUSABLE = frozenset(f"{_KEYWORDS} {_TAKEN}".split())
_LOOKS_OWN = frozenset(f"{_KEYWORDS} clone default eq fmt from into named ne new".split())
_LONGEST_NAME = 48
_DOC_WIDTH = 92


def crate_name(text: str) -> str:
    """Names that differ only outside ASCII, as Japanese ones do, stay different."""
    name = _identifier(text)
    return f"{name}_look" if name in _UNUSABLE else name


def function_name(text: str, taken: Container[str]) -> str:
    """For a look, which `Look` has a function for."""
    name = _identifier(text)
    return unused(f"{name}_look" if name in _LOOKS_OWN else name, taken, "_")


def _identifier(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", letters)
    name = "_".join(words)
    if not words or name[0].isdigit():
        name = "_".join(["look", *words])
    if not text.isascii() or len(name) > _LONGEST_NAME:
        checksum = zlib.crc32(text.encode("utf-8", "replace"))
        name = f"{name[:_LONGEST_NAME].rstrip('_')}_{checksum:08x}"
    return name


def type_name(words: str) -> str:
    """`soft_light` gives `SoftLight`."""
    return "".join(word.capitalize() for word in words.split("_"))


def unused(name: str, taken: Container[str], separator: str = "") -> str:
    """With a number added if it must be."""
    numbered = (f"{name}{separator}{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def material_name(class_name: str, taken: Container[str]) -> str:
    """`Toon` gives `ToonMaterial`."""
    words = re.findall(r"[A-Za-z][A-Za-z0-9]*", class_name.removesuffix("Material"))
    stem = "".join(word[0].upper() + word[1:] for word in words)[:_LONGEST_NAME] or "Custom"
    names = (f"{stem}{number}Material" for number in chain([""], count(2)))
    return next(each for each in names if each not in taken)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def string_literal(text: str) -> str:
    def escaped(character: str) -> str:
        if character in '"\\':
            return f"\\{character}"
        return character if character.isprintable() else f"\\u{{{ord(character):x}}}"

    return '"' + "".join(map(escaped, text.encode("utf-8", "replace").decode())) + '"'


def doc_comment(text: str) -> str:
    """One paragraph. Nothing in it can end the comment, or become a list or a doctest."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    lines = textwrap.wrap(" ".join(printable.split()), _DOC_WIDTH)
    marker = re.compile(r"^(\d*)([-+*>#`~]|(?<=\d)[.)])(?=[ `~]|$)")
    return "".join("/// " + marker.sub(r"\1\\\2", line) + "\n" for line in lines)


def number_literal(value: float, integer: bool) -> str:
    """A float has the fewest digits that give the same 32 bits."""
    return str(int(value)) if integer else repr(float(str(np.float32(value))))


def value_literal(values: Parameters, parameter: Parameter) -> str:
    """One of a uniform block's members, with a choice or a switch as its number."""
    kind = parameter.kind
    numbers = kind.scalars(getattr(values, parameter.name), parameter)
    integer = kind.rust_type == "u32"
    return kind.rust_literal.format(*(number_literal(each, integer) for each in numbers))


def summary_comment(owner: type) -> str:
    """The first paragraph of a class's docstring."""
    return doc_comment((inspect.getdoc(owner) or "").split("\n\n")[0])
