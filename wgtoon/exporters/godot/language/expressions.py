"""Reads one line of naga's GLSL, and writes its expressions for Godot as it goes."""

import re
from collections import deque
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wgsl.support.errors import ShaderError
from wgtoon.exporters.godot.language.names import free_name
from wgtoon.exporters.godot.language.operations import binary, built_in, literal
from wgtoon.exporters.godot.language.types import BUILT_IN, Types, Value, scalar_of, vector

_TOKEN = re.compile(r"\d+(?:\.\d*)?(?:e[-+]?\d+)?u?|\w+|<<|>>|[<>=!]=|&&|\|\||\S")
_LOOSEST_FIRST = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {each: at for at, group in enumerate(_LOOSEST_FIRST) for each in group.split()}


class Function(NamedTuple):
    result: str
    privates: tuple[str, ...]
    """The global variables that its callers must pass after its own arguments."""


@dataclass
class Scope:
    """What the lines so far have declared. naga never gives two things one name."""

    types: Types
    taken: Container[str]
    """Names that the host uses."""
    words: Container[str]
    """Every word of the GLSL, so that a changed name does not become another's."""
    readers: Mapping[str, str]
    """For some textures, the host's function that takes the place of `textureGrad`."""
    values: dict[str, Value] = field(default_factory=dict)
    blocks: dict[str, dict[str, Value]] = field(default_factory=dict)
    """Uniform structs, whose members are uniforms of their own in Godot."""
    functions: dict[str, Function] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    """What the current function mentions, or must pass on."""

    def renamed(self, name: str) -> str:
        if name not in self.names:
            new = free_name(name, self.taken)
            while new != name and (new in self.words or new in self.names.values()):
                new = free_name(f"{new}_", self.taken)
            self.names[name] = new
        return self.names[name]


class Line:
    def __init__(self, text: str, scope: Scope) -> None:
        self._text, self._scope = text, scope
        self.tokens = deque(each for each in _TOKEN.findall(text) if each != "highp")

    def accept(self, *tokens: str) -> str:
        """Takes the next token if it is one of these, and else gives ""."""
        return self.tokens.popleft() if self.tokens and self.tokens[0] in tokens else ""

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self._not_understood()

    def starts_with_type(self) -> bool:
        first = self.tokens[0]
        return bool(BUILT_IN.fullmatch(first)) or self._scope.names.get(first) in (
            self._scope.types.members
        )

    def declaration(self) -> tuple[str, str]:
        """Reads `type name`, with an array's lengths after either. Gives the type and the name."""
        type, lengths = self.tokens.popleft(), self._lengths()
        name = self.tokens.popleft()
        return self._type(type, self._lengths() + lengths), name

    def expression(self) -> Value:
        condition = self._operations(0)
        if not self.accept("?"):
            return condition
        first = self.expression()
        self.expect(":")
        return Value(f"{condition.text} ? {first.text} : {self.expression().text}", first.type)

    def _operations(self, loosest: int) -> Value:
        value = self._operand()
        while self.tokens and _PRECEDENCE.get(self.tokens[0], -1) >= loosest:
            operator = self.tokens.popleft()
            right = self._operations(_PRECEDENCE[operator] + 1)
            value = binary(self._scope.types, value, operator, right)
        return value

    def _operand(self) -> Value:
        if sign := self.accept("+", "-", "!", "~"):
            value = self._operand()
            if value.type in self._scope.types.arrays:
                return binary(self._scope.types, value, "*", Value("-1.0", "float"))
            return Value(sign.strip("+") + value.text, value.type)
        value, types = self._primary(), self._scope.types
        while suffix := self.accept(".", "["):
            if suffix == "[":
                items = ".items" if value.type in types.arrays else ""
                value = Value(
                    f"{value.text}{items}[{self.expression().text}]", types.item_of(value.type)
                )
                self.expect("]")
            elif value.type in types.members:
                member = free_name(self.tokens.popleft(), ())
                value = Value(f"{value.text}.{member}", types.members[value.type][member])
            else:
                swizzle = self.tokens.popleft()
                value = Value(
                    f"{value.text}.{swizzle}", vector(scalar_of(value.type), len(swizzle))
                )
        return value

    def _primary(self) -> Value:
        scope = self._scope
        if self.starts_with_type():
            type = self._type(self.tokens.popleft(), self._lengths())
            self.expect("(")
            return scope.types.constructed(type, self._arguments())
        token = self.tokens.popleft()
        if token == "(":
            inner = self.expression()
            self.expect(")")
            return Value(f"({inner.text})", inner.type)
        if token[0].isdigit():
            return literal(token)
        if token in ("true", "false"):
            return Value(token, "bool")
        if self.accept("("):
            return self._call(token, self._arguments())
        if token in scope.blocks and self.accept("."):
            return scope.blocks[token][free_name(self.tokens.popleft(), ())]
        if token not in scope.values:
            raise self._not_understood()
        scope.used.add(token)
        return scope.values[token]

    def _call(self, name: str, arguments: list[Value]) -> Value:
        scope, texts = self._scope, [each.text for each in arguments]
        if function := scope.functions.get(name):
            scope.used.update(function.privates)
            texts += [scope.values[each].text for each in function.privates]
            return Value(f"{scope.renamed(name)}({', '.join(texts)})", function.result)
        if name == "textureGrad" and texts[0] in scope.readers:
            return Value(f"{scope.readers[texts[0]]}({', '.join(texts[1:])})", "vec4")
        return built_in(scope.types, name, arguments)

    def _arguments(self) -> list[Value]:
        arguments = []
        while not self.accept(")"):
            arguments.append(self.expression())
            self.accept(",")
        return arguments

    def _lengths(self) -> list[int]:
        lengths = []
        while self.accept("["):
            lengths.append(int(self.tokens.popleft()))
            self.expect("]")
        return lengths

    def _type(self, name: str, lengths: list[int]) -> str:
        return self._scope.types.named(self._scope.names.get(name, name), lengths)

    def _not_understood(self) -> ShaderError:
        return ShaderError(f"This GLSL from naga cannot be translated for Godot: {self._text}")
