"""Names that a parameter cannot have, because WGSL, Rust or Bevy's shader composer claim them."""

import re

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


def check_parameter_name(name: str) -> None:
    if name in _RESERVED:
        raise InvalidValueError(
            f'A parameter cannot be called "{name}": the name is reserved in WGSL or Rust.'
        )
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise InvalidValueError(
            f'A parameter cannot be called "{name}": use lower-case words joined by "_".'
        )
