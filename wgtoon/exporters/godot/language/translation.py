"""Turns a whole shader's structs, constants and functions into Godot's."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from wgsl.compose.naga import to_glsl
from wgsl.compose.shader import Shader
from wgsl.support.errors import ShaderError
from wgtoon.exporters.godot.language.control_flow import simplified
from wgtoon.exporters.godot.language.expressions import Function, Line, Scope
from wgtoon.exporters.godot.language.names import free_name
from wgtoon.exporters.godot.language.types import Types, Value

ENTRY_POINT = "godot_main"
"""It only keeps alive the functions that the host calls, and is not translated."""

_BINDING = re.compile(r"@group\((\d+)\) @binding\((\d+)\) var(?:<\w+>)? (\w+)")
_UNIFORM = re.compile(r"(\w+) (_group_(\d+)_binding_(\d+)_fs);")
_SKIPPED = ("#", "precision ")
_KEYWORDS = ("if", "else", "while", "return", "break", "continue", "discard")


class Host(NamedTuple):
    """What the translation must know of the Godot code round it."""

    calls: Container[str]
    """The functions that it calls. Each starts with fresh private variables."""
    names: Container[str]
    """Every other name that it declares or uses."""
    members: Sequence[str]
    """An expression for each member of the shader's one uniform struct, in order."""
    variables: Mapping[str, str]
    """An expression for each texture, and for any private variable that the host supplies."""
    readers: Mapping[str, str]
    """See `Scope.readers`."""


def translate(shader: Shader, host: Host) -> str:
    """The shader's uniforms are left for the host to declare."""
    bindings = {(group, number): name for group, number, name in _BINDING.findall(shader.text)}
    glsl = to_glsl(shader, ENTRY_POINT, "frag", "es310")
    return _Translation(host, bindings, set(re.findall(r"\w+", glsl))).of(iter(glsl.splitlines()))


class _Translation:
    """naga writes one statement to a line, and declares everything before its first use."""

    def __init__(
        self, host: Host, bindings: Mapping[tuple[str, str], str], words: set[str]
    ) -> None:
        self._host, self._bindings = host, bindings
        self._output: list[str] = []
        self._scope = Scope(Types(self._output), host.names, words, host.readers)
        self._privates: dict[str, Value] = {}
        """Each private variable's first value."""

    def of(self, lines: Iterator[str]) -> str:
        for text in lines:
            if not text.strip() or text.startswith(_SKIPPED):
                continue
            if uniform := _UNIFORM.search(text):
                self._uniform(
                    uniform[1], uniform[2], self._bindings.get((uniform[3], uniform[4]), "")
                )
            elif text.endswith("{"):
                body = list(filter(str.strip, takewhile(lambda each: each[:1] != "}", lines)))
                if text.startswith("struct "):
                    self._struct(text.split()[1], body)
                elif text != "void main() {":
                    self._function(Line(text, self._scope), simplified(body))
            else:
                self._global(Line(text, self._scope))
        text = "\n".join(self._output)
        # naga keeps every named constant, used or not.
        constants = re.finditer(r"(?m)^const \w+ (\w+) = .*\n\n", text)
        for unused in [each for each in constants if text.count(each[1]) == 1]:
            text = text.replace(unused[0], "")
        return text

    def _uniform(self, type: str, name: str, in_wgsl: str) -> None:
        scope = self._scope
        if in_wgsl not in (*self._host.variables, "material", "outline"):
            raise ShaderError("Godot cannot take a model's own bindings. Make them parameters.")
        if type == "sampler2D":
            scope.values[name] = Value(self._host.variables[in_wgsl], type)
            return
        members = scope.types.members[scope.renamed(type)]
        values = list(map(Value, self._host.members, members.values()))
        scope.blocks[name] = dict(zip(members, values, strict=True))
        scope.values[name] = scope.types.constructed(scope.renamed(type), values)

    def _struct(self, name: str, body: Sequence[str]) -> None:
        declared = (Line(each, self._scope).declaration() for each in body)
        members = {free_name(member, ()): type for type, member in declared}
        self._scope.types.declare(self._scope.renamed(name), members)

    def _global(self, line: Line) -> None:
        constant = line.accept("const")
        type, name = line.declaration()
        line.expect("=")
        value = line.expression()
        if supplied := self._host.variables.get(name.rstrip("_")):
            self._scope.values[name] = Value(supplied, type)
        elif constant and "BitsToFloat" in value.text:  # Vulkan's GLSL allows that in no constant.
            self._scope.values[name] = value
        elif constant:
            self._output.append(f"const {self._declared(type, name)} = {value.text};\n")
        else:
            self._declared(type, name)
            self._privates[name] = value

    def _function(self, header: Line, body: Sequence[str]) -> None:
        """Godot has no global variables, so a function takes those it needs as `inout`."""
        scope = self._scope
        result, name = header.declaration()
        header.expect("(")
        parameters = []
        while not header.accept(")"):
            direction = header.accept("inout", "out")
            parameters.append(f"{direction} {self._declared(*header.declaration())}".strip())
            header.accept(",")
        scope.used.clear()
        statements = [self._statement(each) for each in body]
        privates = {each: first for each, first in self._privates.items() if each in scope.used}
        declared = [self._declared(first.type, each) for each, first in privates.items()]
        if name in self._host.calls:
            pairs = zip(declared, privates.values(), strict=True)
            statements[:0] = [f"\t{each} = {first.text};\n" for each, first in pairs]
            privates.clear()
        else:
            parameters += [f"inout {each}" for each in declared]
        scope.functions[name] = Function(result, tuple(privates))
        signature = f"{result} {scope.renamed(name)}({', '.join(parameters)})"
        self._output.append(f"{signature} {{\n{''.join(statements)}}}\n")

    def _statement(self, text: str) -> str:
        line, words = Line(text, self._scope), []
        while line.tokens:
            if word := line.accept(*_KEYWORDS, *"{}=;"):
                words.append(word)
            elif not words and line.starts_with_type():
                words.append(self._declared(*line.declaration()))
            else:
                words.append(line.expression().text)
        indent = "\t" * ((len(text) - len(text.lstrip())) // 4)
        return indent + " ".join(words).replace(" ;", ";") + "\n"

    def _declared(self, type: str, name: str) -> str:
        self._scope.values[name] = Value(self._scope.renamed(name), type)
        return f"{type} {self._scope.renamed(name)}"
