"""Fits the renderer's own WGSL into a host, so that nothing has to be copied and changed."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from wgsl.compose.prune import Declaration, pruned, split_declarations, without_comments
from wgsl.compose.shader import Shader, Source, packaged

_NAME = re.compile(r"\b(?:fn|struct|const|alias|var)\b\s*(?:<[^>]*>\s*)?(\w+)")
_STAGE = re.compile(r"@(vertex|fragment|compute)\b")
_ATTRIBUTE = re.compile(r"@\w+(\([^)]*\))?\s*")
_BINDING = re.compile(r"@group\((.*?)\) @binding\((\d+)\) var(?:<(.*?)>)? (\w+): (.*);")


class Binding(NamedTuple):
    group: str
    number: int
    space: str
    """Empty for a texture or a sampler."""
    name: str
    type: str


def linked(shader: Shader, *entry_points: str) -> Shader:
    """Only what the entry points reach, bindings included. Others become plain functions."""

    def hosted(each: Declaration) -> str:
        is_unlisted = name_of(each) not in entry_points and _STAGE.search(each.text)
        return _demoted(each.text) if is_unlisted else each.text

    sources = without_repeats(shader).sources
    reached = pruned(Shader(tuple(rewritten(each, hosted) for each in sources)))
    used = {word for each in declarations(reached) if not binding_of(each) for word in each.uses}

    def if_used(each: Declaration) -> str:
        binding = binding_of(each)
        return "" if binding and binding.name not in used else each.text

    kept = pruned(Shader(tuple(rewritten(each, if_used) for each in reached.sources)))
    return Shader(tuple(filter(None, map(_without_empty_conditions, kept.sources))))


def without_repeats(shader: Shader) -> Shader:
    """A declaration replaces any of its name in a later source, so a host comes first."""
    seen: set[str | None] = set()
    sources = []
    for source in shader.sources:
        sources.append(rewritten(source, lambda each: "" if name_of(each) in seen else each.text))
        seen.update(filter(None, map(name_of, split_declarations(source.text)[1])))
    return Shader(tuple(sources))


def borrowed(path: str, *names: str) -> Source:
    """Some declarations of one of the renderer's files."""
    source = packaged(path)
    found = {name_of(each): each.text for each in split_declarations(source.text)[1]}
    return Source(source.name, "".join(found[name] for name in names))


def rewritten(source: Source, rewrite: Callable[[Declaration], str]) -> Source:
    heading, found = split_declarations(source.text)
    return Source(source.name, heading + "".join(map(rewrite, found)))


def declarations(shader: Shader) -> Iterator[Declaration]:
    for source in shader.sources:
        yield from split_declarations(source.text)[1]


def bindings(shader: Shader) -> Collection[Binding]:
    """Of two with one name, under opposite conditions, the first."""
    found: dict[str, Binding] = {}
    for binding in filter(None, map(binding_of, declarations(shader))):
        found.setdefault(binding.name, binding)
    return found.values()


def name_of(declaration: Declaration) -> str | None:
    code = without_comments(declaration.text).strip()
    match = None if code.startswith("#") else _NAME.search(code)
    return match[1] if match else None


def binding_of(declaration: Declaration) -> Binding | None:
    match = _BINDING.fullmatch(without_comments(declaration.text).strip())
    return Binding(match[1], int(match[2]), match[3] or "", match[4], match[5]) if match else None


def _demoted(text: str) -> str:
    body = without_comments(text).index("{")
    return _ATTRIBUTE.sub("", text[:body]) + text[body:]


def _without_empty_conditions(source: Source) -> Source | None:
    text = re.sub(r"(?m)^#ifn?def \w+\n\s*(#else\n\s*)?#endif\n", "", source.text)
    return Source(source.name, text) if without_comments(text).strip() else None
