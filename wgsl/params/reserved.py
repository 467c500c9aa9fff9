"""Names that a parameter cannot have or generate, as a language or our own shaders use them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

from wgsl.params.kinds import RAMP, TEXTURE, Parameter
from wgsl.support.errors import InvalidValueError

_WGSL = """
    abstract active alias alignas alignof as asm asm_fragment async attribute auto await become
    break case cast catch class co_await co_return co_yield coherent column_major common compile
    compile_fragment concept const const_assert const_cast consteval constexpr constinit continue
    continuing crate debugger decltype default delete demote demote_to_helper diagnostic discard do
    dynamic_cast else enable enum explicit export extends extern external fallthrough false filter
    final finally fn for friend from fxgroup get goto groupshared highp if impl implements import
    inline instanceof interface layout let loop lowp macro macro_rules match mediump meta mod module
    move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent
    noperspective null nullptr of operator override package packoffset partition pass patch
    pixelfragment precise precision premerge priv protected pub public readonly ref regardless
    register reinterpret_cast require requires resource restrict return self set shared sizeof
    smooth snorm static static_assert static_cast std struct subroutine super switch target template
    this thread_local throw trait true try type typedef typeid typename typeof union unless unorm
    unsafe unsized use using var varying virtual volatile wgsl where while with writeonly yield
"""
_RUST = "box dyn gen in"
# The exported Rust struct has these fields beside the parameters.
_EXPORTED_FIELDS = "base_texture emission_texture normal_texture paint"
_RESERVED = frozenset(f"{_WGSL} {_RUST} {_EXPORTED_FIELDS}".split())

# Hosts use constants that Python generates, so every upper-case word counts, declared or not.
_GLOBAL_NAME = re.compile(r"(?m)//.*|^fn (\w+)|^(?:@.*)?var(?:<.*?>)? (\w+)|\b([A-Z][A-Z\d_]+)\b")
_ENGINE_PREFIXES = ("bevy_", "godot_")

_generated_by_built_ins: set[str] = set()
"""Hosts mention some of these, such as the outline's `UNITS_WORLD`, but never beside a model."""


def check_parameter_name(name: str) -> None:
    if name in _RESERVED:
        raise InvalidValueError(
            f'A parameter cannot be called "{name}": the name is reserved in WGSL or Rust.'
        )
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise InvalidValueError(
            f'A parameter cannot be called "{name}": use lower-case words joined by "_".'
        )


def check_generated_names(parameters: Iterable[Parameter], built_in: bool) -> None:
    """Choices become constants and images become bindings and functions, all in one namespace."""
    origins: dict[str, str] = {}
    for name, origin in (each for parameter in parameters for each in _generated(parameter)):
        if name in origins:
            raise InvalidValueError(
                f"In a shader, {origins[name]} and {origin} would both be {name}. Rename one."
            )
        origins[name] = origin
    if built_in:
        _generated_by_built_ins.update(origins)
    for name, origin in origins.items():
        if name in _generated_by_built_ins:
            continue
        if name in _names_in_shaders() or name.lower().startswith(_ENGINE_PREFIXES):
            raise InvalidValueError(
                f"In a shader, {origin} would be {name}, a name that wgtoon uses. Rename it."
            )


def _generated(parameter: Parameter) -> Iterator[tuple[str, str]]:
    """Each name, with where it comes from. The images' follow wgsl/compose/bindings.py."""
    name = parameter.name
    for choice in parameter.choices:
        yield parameter.constant_for(choice), f'the choice {choice!r} of "{name}"'
    of_images = {
        RAMP: (f"{name}_at", f"{name}_table"),
        TEXTURE: (f"{name}_at", f"{name}_texture", f"{name}_sampler", f"HAS_{name.upper()}"),
    }
    for each in of_images.get(parameter.kind, ()):
        yield each, f'the {parameter.kind.name} "{name}"'


@cache
def _names_in_shaders() -> frozenset[str]:
    paths = (
        path for folder in ("lib", "hosts", "passes") for path in (files("wgsl") / folder).iterdir()
    )
    texts = (path.read_text(encoding="utf-8") for path in paths if path.name.endswith(".wgsl"))
    return frozenset("".join(match) for text in texts for match in _GLOBAL_NAME.findall(text))
