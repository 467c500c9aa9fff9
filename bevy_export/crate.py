"""Everything in an exported crate, as files in memory."""

import json

from bevy_export import shaders
from bevy_export.bloom import bloom_module
from bevy_export.defaults import defaults_module
from bevy_export.embedded import EmbeddedImages
from bevy_export.looks import Look, first_uses
from bevy_export.rust import material_name
from bevy_export.structs import materials_module, shader_file
from bevy_export.template import fill, template_file
from bevy_export.versions import BevyVersion
from wgsl.compose.shader import Shader
from wgsl.params.material import Material

_FEATURES = ("bevy_gltf", "bevy_pbr", "morph", "std")


def struct_names(look: Look) -> dict[type[Material], str]:
    structs: dict[type[Material], str] = {}
    for model in first_uses(look):
        structs[model] = material_name(model.__name__, structs.values())
    return structs


def crate_files(look: Look, name: str, version: BevyVersion) -> dict[str, str | bytes | Shader]:
    """By path, with forward slashes. `name` must be valid for a crate."""
    structs, images = struct_names(look), EmbeddedImages()
    files: dict[str, str | bytes | Shader] = {
        ".gitignore": "/target\n",
        "src/defaults.rs": defaults_module(look, structs, images),
        "src/materials.rs": materials_module(structs),
        "src/version.rs": fill(f"{version.name}/version.rs", {}),
        "src/shaders/outline.wgsl": shaders.outline_shader(version),
        "src/shaders/prepass.wgsl": shaders.prepass_shader(),
    }
    for model, struct in structs.items():
        files[f"src/shaders/{shader_file(struct)}"] = shaders.surface_shader(model, version)

    features = [*_FEATURES, "png"] if "texture" in images.loaders else [*_FEATURES]
    if look.bloom:
        files["src/bloom.rs"] = bloom_module(look.bloom)
        features.append("bevy_post_process")
    values = {
        **version.placeholders,
        "CRATE": name,
        "MATERIAL": structs[type(look.material)],
        "FEATURES": "".join(f"{json.dumps(feature)},\n" for feature in sorted(features)),
        "EMBEDDED_MODULE": "#[rustfmt::skip]\nmod embedded;" if images.loaders else "",
        "EMBEDDED_PLUGIN": "app.add_plugins(embedded::plugin);" if images.loaders else "",
        "BLOOM_MODULE": "mod bloom;" if look.bloom else "",
        "BLOOM_EXPORT": "pub use bloom::bloom;" if look.bloom else "",
        "BLOOM_COMPONENT": f"{name}::bloom()," if look.bloom else "",
        "BLOOM_NOTE": fill("bloom.md", {}) if look.bloom else "",
    }
    modules = sorted(f"src/{entry.name}" for entry in template_file("crate/src").iterdir())
    for path in ("Cargo.toml", "README.md", "examples/demo.rs", *modules):
        if path not in files:
            files[path] = fill(f"crate/{path}", values)
    return {**files, **images.files()}
