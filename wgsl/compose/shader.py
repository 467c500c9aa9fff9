"""Joins WGSL files into one shader, and maps compiler errors back to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from wgsl.compose.bindings import Placements, wgsl_accessors
from wgsl.compose.guard import check_size
from wgsl.compose.uniforms import wgsl_struct
from wgsl.params.color import UNPAINTED_COLOR
from wgsl.params.effects import Effect
from wgsl.params.material import Material
from wgsl.params.repainting import recolor_count
from wgsl.support.errors import ShaderError

_TOP_LEVEL_NAME = re.compile(r"(?m)^(?:@.*?\) )?(?:fn|struct|const|alias|var(?:<.*?>)?)\s+(\w+)")
_NO_RECOLORING = "fn repainted(color: vec3f) -> vec3f { return color; }\n"
_RECOLORING = """\
fn repainted(color: vec3f) -> vec3f {{
    var found = vec4f(color, 1.1);
{steps}    return found.rgb;
}}
fn shade(given: Surface) -> vec3f {{
    var surface = given;
    surface.albedo = repainted(given.albedo);
    surface.plain_albedo = repainted(given.plain_albedo);
    return own_shade(surface);
}}
"""


@dataclass(frozen=True)
class Source:
    name: str
    text: str


@dataclass(frozen=True)
class Shader:
    sources: tuple[Source, ...]

    @property
    def text(self) -> str:
        return "".join(f"{source.text}\n" for source in self.sources)

    def locate(self, line: int) -> tuple[str, int]:
        """The file and line that a line of `text` came from, both counted from 1."""
        for source in self.sources:
            length = source.text.count("\n") + 1
            if line <= length:
                return source.name, line
            line -= length
        return "the joined shader", line

    def error(self, report: str) -> ShaderError:
        """A report from naga, with its positions rewritten to name our files."""

        def position(match: re.Match[str]) -> str:
            name, line = self.locate(int(match[1]))
            return f"┌─ {name}:{line}:{match[2]}"

        def margin(match: re.Match[str]) -> str:
            return f"{self.locate(int(match[0]))[1]:>{len(match[0])}}"

        report = re.sub(r"┌─ .*:(\d+):(\d+)", position, report)
        report = re.sub(r"(?m)^ *\d+(?= │)", margin, report)
        return ShaderError(f"The shader does not compile.\n{report.strip()}")


@cache
def packaged(name: str) -> Source:
    """One of this package's own files, such as `"hosts/probe.wgsl"`."""
    return Source(f"wgsl/{name}", (files("wgsl") / name).read_text(encoding="utf-8"))


@cache
def library() -> tuple[Source, ...]:
    names = sorted(entry.name for entry in (files("wgsl") / "lib").iterdir())
    return tuple(packaged(f"lib/{name}") for name in names if name.endswith(".wgsl"))


def constants(**values: bool | int | tuple[int, ...]) -> Source:
    """Switches fixed when the shader is compiled, so that what is off costs nothing."""

    def literal(value: bool | int | tuple[int, ...]) -> str:
        if isinstance(value, tuple):
            return f"array({', '.join(map(literal, value))})"
        return str(value).lower() if isinstance(value, bool) else f"{value}u"

    lines = (f"const {name} = {literal(value)};\n" for name, value in values.items())
    return Source("generated constants", "".join(lines))


def material_shader(
    model: type[Material], host: Iterable[Source], group: str, placements: Placements = ()
) -> Shader:
    """host + generated parameters + lib + model.

    The host declares `material: MaterialParameters` in bind group `group`, `light_count`,
    `light_at` and each texture's `Binding.switch`, and calls `moved_uv` and `shade`.
    """
    declarations = wgsl_struct(model, "MaterialParameters")
    declarations += wgsl_accessors(model, group, placements)
    source = own_source(model)
    if not re.search(r"\bfn\s+moved_uv\b", source.text):
        declarations += "fn moved_uv(uv: Uv, seconds: f32) -> Uv { return uv; }\n"
    bands = "material.falloff_bands" if "falloff_bands" in model.parameters else "0"
    declarations += f"fn falloff_bands() -> u32 {{ return u32({bands}); }}\n"
    declarations += f"const UNPAINTED = vec3f{UNPAINTED_COLOR.rgba[:3]};\n"
    declarations += _repainting(recolor_count(model))
    ours = (*host, Source("generated parameters", declarations), *library())
    return Shader((*ours, apart_from(ours, source)))


def _repainting(count: int) -> str:
    """`repainted`, and a `shade` that takes the model's name, so that every host recolours."""
    steps = "".join(
        f"    found = recolored(found, color, material.recolor_from{at}.rgb, "
        f"material.recolor_to{at}.rgb, material.recolor_tolerance);\n"
        for at in range(1, count + 1)
    )
    return _RECOLORING.format(steps=steps) if count else _NO_RECOLORING


def apart_from(others: Iterable[Source], own: Source) -> Source:
    """Renames whatever a user's file declares that we also do, so our names can grow freely."""
    text, declared = own.text, _declared_names(own)
    for name in {name for each in others for name in declared & _declared_names(each)}:
        # After a dot, or before a colon at the start of a line, the word is a struct's member.
        text = re.sub(rf"(?m)(^\s+{name}\s*:)|(?<![\w.]){name}\b", _renamed, text)
    return Source(own.name, text)


def _renamed(match: re.Match[str]) -> str:
    return match[1] or f"own_{match[0]}"


@lru_cache(maxsize=256)
def _declared_names(source: Source) -> frozenset[str]:
    return frozenset(_TOP_LEVEL_NAME.findall(source.text))


def own_source(model: type[Material] | type[Effect]) -> Source:
    """The WGSL file of a material model or an effect."""
    if not hasattr(model, "shader"):
        needed = "shade" if issubclass(model, Material) else "apply"
        raise ShaderError(
            f"{model.__name__} needs `shader`: the path of a file with `fn {needed}`."
        )
    file = Path(model.shader) if isinstance(model.shader, str) else model.shader
    try:
        source = Source(file.name, file.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError) as error:
        raise ShaderError(f"Cannot read the shader of {model.__name__}: {error}") from None
    check_size(source.name, source.text)
    return source
