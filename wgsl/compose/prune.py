"""Removes the declarations that no entry point of a shader reaches."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wgsl.compose.shader import Shader, Source

_COMMENT_MARK = re.compile(r"//|/\*|\*/")
_REST_OF_LINE = re.compile(r"[^\n\v\f\r\x85\u2028\u2029]*")
# Bevy's shader composer adds lines that start with "#". An import may run on inside braces.
_DIRECTIVE = re.compile(r"\s*#(import [^\n{]*\{[^}]*\}|\w).*")
_PUNCTUATION = re.compile(r"[(){};]")
_END_OF_LINE = re.compile(r"[ \t]*\r?\n?")
_NAME = re.compile(r"\b(fn|struct|const|override|alias|var)\b\s*(?:<[^>]*>\s*)?(\w+)")
# Entry points and bindings are a shader's interface, so they stay even if nothing uses them.
_INTERFACE = re.compile(r"@\s*(vertex|fragment|compute|group)\b")
# A word after "." is a member, and one after "::" is imported.
_USE = re.compile(r"(?<![\w.])(?<!::)(\w+)\s*(\()?")


class Declaration(NamedTuple):
    key: str | None
    """Its name, followed by "(" for a function. None if it must be kept in any case."""
    text: str
    """With the comments above it."""
    uses: frozenset[str]
    """The keys that it may refer to."""


def pruned(shader: Shader) -> Shader:
    """What is kept is unchanged, with its comments. Line numbers no longer match the files'."""
    keys = {None} | _reached(shader)
    sources = []
    for source in shader.sources:
        heading, declarations = split_declarations(source.text)
        if kept := "".join(each.text for each in declarations if each.key in keys):
            sources.append(Source(source.name, heading + kept.lstrip("\n")))
    return Shader(tuple(sources))


def unused_functions(shader: Shader) -> list[str]:
    reached = _reached(shader)
    keys = (each.key for each in _declarations(shader) if each.key not in reached)
    return [key.removesuffix("(") for key in keys if key and key.endswith("(")]


def without_comments(text: str) -> str:
    """Spaces take the comments' place, so that offsets stay the same. Block comments nest."""
    pieces, depth, copied, at = [], 0, 0, 0
    while mark := _COMMENT_MARK.search(text, at):
        start, at = mark.span()
        if depth:
            depth += (mark[0] == "/*") - (mark[0] == "*/")
            at -= mark[0] == "//"
        elif mark[0] == "*/":
            at -= 1
            continue
        else:
            pieces.append(text[copied:start])
            copied, depth = start, int(mark[0] == "/*")
            at = at if depth else _skip(_REST_OF_LINE, text, at)
        if not depth:
            pieces.append(" " * (at - copied))
            copied = at
    return "".join(pieces) + text[copied:]


def _declarations(shader: Shader) -> Iterator[Declaration]:
    for source in shader.sources:
        yield from split_declarations(source.text)[1]


def _reached(shader: Shader) -> set[str]:
    uses: dict[str | None, set[str]] = {}
    for each in _declarations(shader):
        uses.setdefault(each.key, set()).update(each.uses)
    reached, waiting = set(), list(uses.get(None, ()))
    while waiting:
        if (key := waiting.pop()) in uses and key not in reached:
            reached.add(key)
            waiting += uses[key]
    return reached


@lru_cache(maxsize=128)
def split_declarations(text: str) -> tuple[str, tuple[Declaration, ...]]:
    """The comment that heads the file, and the declarations."""
    code = without_comments(text)
    heading = text[: len(code) - len(code.lstrip())].rpartition("\n\n")
    start = len(heading[0] + heading[1])
    declarations = []
    while code[start:].strip():
        end = _skip(_END_OF_LINE, code, _end_of_declaration(code, start))
        declarations.append(_declaration(text[start:end], code[start:end]))
        start = end
    return heading[0] + heading[1], tuple(declarations)


def _end_of_declaration(code: str, start: int) -> int:
    if directive := _DIRECTIVE.match(code, start):
        return directive.end()
    name = _NAME.search(code, start)
    depth = 0
    for mark in _PUNCTUATION.finditer(code, start):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        ends_body = mark[0] == "}" and name is not None and name[1] in ("fn", "struct")
        if depth == 0 and (mark[0] == ";" or ends_body):
            return mark.end()
    return len(code)


def _declaration(text: str, code: str) -> Declaration:
    uses = {key for word, call in _USE.findall(code) for key in (word, word + call)}
    name = _NAME.search(code)
    if name is None or _INTERFACE.search(code, 0, name.start()):
        return Declaration(None, text, frozenset(uses))
    return Declaration(name[2] + "(" * (name[1] == "fn"), text, frozenset(uses))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
