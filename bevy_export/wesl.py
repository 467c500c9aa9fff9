"""Rewrites the directives of Bevy's older shader composer as WESL, which Bevy reads from 0.20 on.

The hosts keep to what both can say: each condition holds whole declarations or whole statements.
"""

import re

_IMPORT = re.compile(r"(?m)^#import (\w+)::(?:\{([^}]*)\}|(.*))\n")
_MOVED = {
    "bevy_pbr::lighting": "bevy_pbr::render::pbr_lighting",
    "bevy_pbr::prepass_io": "bevy_pbr::prepass::io",
    "bevy_core_pipeline::oit": "bevy_core_pipeline::oit::draw",
}
_CONDITIONS = {
    r"#ifdef OIT_ENABLED": "@if(MATERIAL_OIT_ENABLED) {",
    r"#ifdef (\w+)": r"@if(\1) {",
    r"#ifndef (\w+)": r"@if(!\1) {",
    r"#else": "} @else {",
    r"#endif": "}",
}


def as_wesl(text: str) -> str:
    imports = [
        f"import {_moved(f'{crate}::{module}')} as {alias};\n"
        for crate, several, one in _IMPORT.findall(text)
        for module, alias in re.findall(r"(\w+) as (\w+)", several or one)
    ]
    text = _IMPORT.sub("", text)
    for directive, attribute in _CONDITIONS.items():
        text = re.sub(f"(?m)^{directive}$", attribute, text)
    return "".join(imports) + "\n" * bool(imports) + re.sub(r"#\{(\w+)\}", r"constants::\1", text)


def _moved(module: str) -> str:
    return _MOVED.get(module) or module.replace("bevy_pbr::", "bevy_pbr::render::")
