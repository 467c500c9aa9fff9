"""Everything in an exported addon, as files in memory."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files

from bevy_export.rust import material_name, snake_case
from bevy_export.template import fill_text
from wgsl.params.material import Material
from wgsl.params.parameters import Parameters
from wgsl.params.ramps import ColorRamp
from wgtoon.exporters.godot.images import ramp_resource, texture_resource
from wgtoon.exporters.godot.shaders import Translations, template
from wgtoon.exporters.godot.text import file_name, resource_string
from wgtoon.exporters.godot.uniforms import literal
from wgtoon.looks.look import Look


class Addon:
    """Every path in it is relative, so the folder can lie anywhere in a project."""

    def __init__(self, look: Look, node: str, translations: Translations) -> None:
        self._translations = translations
        self.files: dict[str, str] = {}
        self._paths: dict[object, str] = {}
        self._counts: Counter[str] = Counter()
        main = self._material(look.material, "material")
        outline = look.outline and self._material(look.outline, "outline")
        overrides = [self._override(*each) for each in look.overrides.items()]
        values = {
            "CLASS": node,
            "MATERIAL": f'preload("{main}")',
            "OUTLINE": f'preload("{outline}")' if outline else "null",
            "OVERRIDES": "".join(f'preload("{each}"),\n' for each in overrides),
        }
        scripts = (files("wgtoon.exporters.godot") / "templates/scripts").iterdir()
        for name in (
            "look.gd",
            "demo.tscn",
            "README.md",
            *sorted(f"scripts/{each.name}" for each in scripts),
        ):
            self.files[name] = fill_text(template(name), values)

    def _override(self, pattern: str, look: Look) -> str:
        links = {
            "script": ("Script", "scripts/override.gd"),
            "material": ("Material", self._material(look.material, "overrides/material")),
        }
        if look.outline:
            links["outline"] = ("Material", self._material(look.outline, "overrides/outline"))
        text = resource_string(pattern)
        return self._resource(
            "overrides/override", "Resource", links, {"resource_name": text, "pattern": text}
        )

    def _material(self, values: Parameters, stem: str) -> str:
        if values in self._paths:
            return self._paths[values]
        shader = self._translations.shader_for(values)
        uniforms = shader.uniforms
        links = {"shader": ("Shader", self._shared(_shader_stem(values), ".gdshader", shader.code))}
        properties = {
            f"shader_parameter/{name}": str(
                getattr(values, each.parameter.name) is not None
            ).lower()
            for each, name in uniforms.switches.items()
        }
        for name, parameter in values.parameters.items():
            key, value = f"shader_parameter/{uniforms.names[name]}", getattr(values, name)
            if parameter.kind.in_uniform:
                properties[key] = literal(value, parameter, "Vector3", "Color")
            elif value is not None:
                is_ramp = isinstance(value, ColorRamp)
                text = ramp_resource(value) if is_ramp else texture_resource(value, parameter.srgb)
                links[key] = "Texture2D", self._shared(f"textures/{name}", ".tres", text)
        self._paths[values] = self._resource(stem, "ShaderMaterial", links, properties)
        return self._paths[values]

    def _resource(
        self, stem: str, type: str, links: Mapping[str, tuple[str, str]], values: Mapping[str, str]
    ) -> str:
        """`links` gives the type and the path of each property that is another file."""
        folder, heading, properties = posixpath.dirname(stem), "", ""
        for number, (name, (kind, path)) in enumerate(links.items(), start=1):
            relative = posixpath.relpath(f"/{path}", f"/{folder}")
            heading += f'[ext_resource type="{kind}" path="{relative}" id="{number}"]\n'
            properties += f'{name} = ExtResource("{number}")\n'
        properties += "".join(f"{name} = {value}\n" for name, value in values.items())
        text = f'[gd_resource type="{type}" format=3]\n\n{heading}\n[resource]\n{properties}'
        return self._shared(stem, ".tres", text)

    def _shared(self, stem: str, suffix: str, text: str) -> str:
        """The path of the file with this text, which is added if it is new."""
        if text not in self._paths:
            self._paths[text] = file_name(stem, suffix, self.files, self._counts)
            self.files[self._paths[text]] = text
        return self._paths[text]


def _shader_stem(values: Parameters) -> str:
    if not isinstance(values, Material):
        return "outline"
    return snake_case(material_name(type(values).__name__, ()).removesuffix("Material"))
