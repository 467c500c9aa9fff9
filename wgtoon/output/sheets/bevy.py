"""A sheet as one Rust module, which plays it in Bevy."""

from importlib.resources import files as packaged
from typing import Any

from bevy_export.rust import string_literal
from bevy_export.template import fill_text
from wgtoon.output.sheets.aseprite import frames_in, pivot_of


def suffixes(has_shadow: bool) -> list[str]:
    return [".rs"]


def files(stem: str, data: dict[str, Any], shadow: dict[str, Any] | None) -> dict[str, str]:
    meta = data["meta"]
    values = {
        "CLIPS": "".join(_clip(data, tag) for tag in meta["frameTags"]),
        "SPRITES": _atlas(data),
        "SHADOWS": f"Some({_atlas(shadow)})" if shadow else "None",
        "NEAREST": str(bool("palette" in meta or meta.get("pixelArt"))).lower(),
    }
    template = (packaged("wgtoon.output.sheets") / "sheet.rs").read_text(encoding="utf-8")
    return {".rs": fill_text(template, values)}


def _clip(data: dict[str, Any], tag: dict[str, Any]) -> str:
    frames = frames_in(data, tag)
    seconds = sum(each["duration"] for each in frames) / 1000
    return (
        f"Clip {{ name: {string_literal(tag['name'])}, first: {tag['from']}, count: {len(frames)}, "
        f"seconds: {seconds}, loops: {str('repeat' not in tag).lower()} }},\n"
    )


def _atlas(data: dict[str, Any]) -> str:
    (x, y), meta = pivot_of(data), data["meta"]
    frames = "".join(
        f"        {[*each['frame'].values(), x - trim['x'], y - trim['y']]},\n"
        for each in data["frames"]
        for trim in [each["spriteSourceSize"]]
    )
    return (
        f"Atlas {{\n    image: {string_literal(meta['image'])},\n"
        f"    size: {list(meta['size'].values())},\n    frames: &[\n{frames}    ],\n}}"
    )
