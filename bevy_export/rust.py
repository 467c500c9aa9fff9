"""Turns users' names, text and numbers into valid Rust."""

import re
import textwrap
import unicodedata
import zlib
from collections.abc import Container

import numpy as np

_KEYWORDS = """
    abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self
    static struct super trait true try type typeof union unsafe unsized use virtual where while
    yield
"""
# Rust's own crates, the crate's dependencies, its example, and names that Cargo or Windows refuse.
_TAKEN = """
    alloc core proc_macro std test bevy glob demo build deps examples incremental aux con nul prn
"""
_UNUSABLE = frozenset(f"{_KEYWORDS} {_TAKEN}".split())
_LONGEST_NAME = 48
_DOC_WIDTH = 92


def crate_name(text: str) -> str:
    """Names that differ only outside ASCII, as Japanese ones do, stay different."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", letters)
    name = "_".join(words)
    if not words or name[0].isdigit():
        name = "_".join(["look", *words])
    if not text.isascii() or len(name) > _LONGEST_NAME:
        checksum = zlib.crc32(text.encode("utf-8", "replace"))
        name = f"{name[:_LONGEST_NAME].rstrip('_')}_{checksum:08x}"
    return f"{name}_look" if name in _UNUSABLE else name


def material_name(class_name: str, taken: Container[str]) -> str:
    """`Toon` gives `ToonMaterial`."""
    words = re.findall(r"[A-Za-z][A-Za-z0-9]*", class_name.removesuffix("Material"))
    stem = "".join(word[0].upper() + word[1:] for word in words)[:_LONGEST_NAME] or "Custom"
    name, count = f"{stem}Material", 1
    while name in taken:
        count += 1
        name = f"{stem}{count}Material"
    return name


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
