"""Everything in an exported crate, as files in memory."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bevy_export import shaders
from bevy_export.bloom import bloom_module
from bevy_export.defaults import Expressions, defaults_module
from bevy_export.embedded import EmbeddedImages
from bevy_export.looks import Look, first_uses
from bevy_export.names import Names
from bevy_export.rust import number_literal, string_literal
from bevy_export.structs import materials_module, sections_module, shader_stem
from bevy_export.tables import tables_module
from bevy_export.template import fill, template_file
from bevy_export.versions import BevyVersion
from wgsl.compose.shader import Shader
from wgsl.params.color import UNPAINTED_COLOR
from wgsl.params.ramps import CELLS

_FEATURES = ("bevy_log", "bevy_pbr", "morph", "std")


class Ink(NamedTuple):
    """What the crate takes from the renderer's ink passes."""

    programs: Mapping[str, Shader]
    layouts: str
    """`src/ink/layouts.rs`."""


def crate_files(
    looks: Mapping[str, Look],
    name: str,
    version: BevyVersion,
    ink: Ink,
    models: Mapping[str, bytes],
) -> dict[str, str | bytes]:
    """By path, with forward slashes. `name` must be valid for a crate."""
    names, images = Names(first_uses(looks.values())), EmbeddedImages()
    programs, expressions = _programs(names, version, ink), Expressions(looks, names, images)
    files: dict[str, str | bytes] = {
        ".gitignore": "/target\n",
        "src/defaults.rs": defaults_module(looks, names, expressions),
        "src/files/tables.rs": tables_module(names, expressions),
        "src/materials.rs": materials_module(names, (type(x.material) for x in looks.values())),
        "src/sections.rs": sections_module(names),
        "src/shaders.rs": _shaders_module(programs, version),
        "src/ink/layouts.rs": ink.layouts,
    }
    for stem, shader in programs.items():
        files[f"src/shaders/{stem}.{version.shader_suffix}"] = version.in_dialect(shader.text)
    for module in (f"version/{each}.rs" for each in ("mod", "gpu", "morphs", "passes")):
        files[f"src/{module}"] = fill(version.template(module), {})

    features = [*_FEATURES, "png"] if "texture" in images.loaders else [*_FEATURES]
    if bloom := next(filter(None, (look.bloom for look in looks.values())), None):
        files["src/bloom.rs"] = bloom_module(bloom)
        features.append("bevy_post_process")
    values = {
        **version.placeholders,
        "CRATE": name,
        "MODEL": next((f"Some({string_literal(file)})" for file in models), "None"),
        "MATERIAL": next(iter(names.models.values())),
        "FEATURES": "".join(f"{json.dumps(feature)},\n" for feature in sorted(features)),
        "EMBEDDED_MODULE": "#[rustfmt::skip]\nmod embedded;" if images.loaders else "",
        "EMBEDDED_PLUGIN": "app.add_plugins(embedded::plugin);" if images.loaders else "",
        "BLOOM_MODULE": "mod bloom;" if bloom else "",
        "BLOOM_EXPORT": "pub use bloom::bloom;" if bloom else "",
        "BLOOM_COMPONENT": "looks::bloom()," if bloom else "",
        "BLOOM_NOTE": fill("bloom.md", {}) if bloom else "",
    }
    files |= {path: fill(f"crate/{path}", values) for path in _templates("")}
    return files | images.files() | {f"assets/{file}": glb for file, glb in models.items()}


def _programs(names: Names, version: BevyVersion, ink: Ink) -> dict[str, Shader]:
    """By path within `src/shaders`, less the suffix."""
    programs = {"ground": shaders.ground_shader(version)}
    for model, struct in names.models.items():
        programs[shader_stem(struct)] = shaders.surface_shader(model, version)
        programs[f"{shader_stem(struct)}_prepass"] = shaders.prepass_shader(model)
    inks = {"hull": shaders.hull_shader(version), **ink.programs}
    return programs | {f"ink/{stem}": shader for stem, shader in inks.items()}


def _shaders_module(programs: Mapping[str, Shader], version: BevyVersion) -> str:
    def embedded(is_ink: bool) -> str:
        stems = (stem for stem in programs if stem.startswith("ink/") == is_ink)
        suffix = version.shader_suffix
        return "".join(f'embedded_asset!(app, "shaders/{stem}.{suffix}");\n' for stem in stems)

    values = {
        "SOLID_ALPHA": number_literal(shaders.SOLID_ALPHA, False),
        "RAMP_CELLS": str(CELLS),
        "UNPAINTED": ", ".join(number_literal(each, False) for each in UNPAINTED_COLOR.rgba),
        "SORTS_BY_PIXEL": version.sorts_by_pixel,
        "SUFFIX": version.shader_suffix,
        "SHADERS": embedded(is_ink=False),
        "INK_SHADERS": embedded(is_ink=True),
    }
    return fill("shaders.rs", values)


def _templates(folder: str) -> Iterator[str]:
    entries = template_file(f"crate/{folder}".rstrip("/")).iterdir()
    for entry in sorted(entries, key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _templates(f"{folder}{entry.name}/")
        else:
            yield folder + entry.name
