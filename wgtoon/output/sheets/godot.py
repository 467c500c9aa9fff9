"""A sheet as Godot 4's SpriteFrames, and a scene that plays it with its feet on the origin."""

from typing import Any

from wgtoon.exporters.godot.text import resource_string
from wgtoon.output.sheets.aseprite import frames_in, pivot_of

SHADOW_FRAMES = ".shadow.tres"

_NEAREST_FILTER = 1
_FOLLOWS_PARENT = """\
extends AnimatedSprite2D

func _ready() -> void:
	get_parent().animation_changed.connect(_follow)
	get_parent().frame_changed.connect(_follow)
	_follow()

func _follow() -> void:
	animation = get_parent().animation
	frame = get_parent().frame
"""


def suffixes(has_shadow: bool) -> list[str]:
    return [".tres", ".tscn", *[SHADOW_FRAMES] * has_shadow]


def files(stem: str, data: dict[str, Any], shadow: dict[str, Any] | None) -> dict[str, str]:
    """By suffix. They name each other by relative paths, so they can lie anywhere in a project."""
    texts = {".tres": _sprite_frames(data), ".tscn": _scene(stem, data, shadow)}
    return texts | ({SHADOW_FRAMES: _sprite_frames(shadow)} if shadow else {})


def _sprite_frames(data: dict[str, Any]) -> str:
    meta, atlas = data["meta"], 'ExtResource("image")'
    blocks = [
        '[gd_resource type="SpriteFrames" format=3]',
        _external("Texture2D", meta["image"], "image"),
    ]
    if "normalMap" in meta:
        blocks += [
            _external("Texture2D", meta["normalMap"], "normals"),
            '[sub_resource type="CanvasTexture" id="lit"]\n'
            f'diffuse_texture = {atlas}\nnormal_texture = ExtResource("normals")',
        ]
        atlas = 'SubResource("lit")'
    for frame in data["frames"]:
        region, trimmed, cell = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
        margin = trimmed["x"], trimmed["y"], cell["w"] - region["w"], cell["h"] - region["h"]
        blocks.append(
            f'[sub_resource type="AtlasTexture" id="frame_{frame["filename"]}"]\n'
            f"atlas = {atlas}\nregion = Rect2{tuple(region.values())}\nmargin = Rect2{margin}"
        )
    animations = ", ".join(_animation(data, tag) for tag in meta["frameTags"])
    return "\n\n".join([*blocks, f"[resource]\nanimations = [{animations}]\n"])


def _animation(data: dict[str, Any], tag: dict[str, Any]) -> str:
    frames = frames_in(data, tag)
    listed = ", ".join(
        f'{{\n"duration": 1.0,\n"texture": SubResource("frame_{each["filename"]}")\n}}'
        for each in frames
    )
    speed = round(1000 * len(frames) / sum(each["duration"] for each in frames), 3)
    return (
        f'{{\n"frames": [{listed}],\n"loop": {str("repeat" not in tag).lower()},\n'
        f'"name": &{resource_string(tag["name"])},\n"speed": {speed}\n}}'
    )


def _scene(stem: str, data: dict[str, Any], shadow: dict[str, Any] | None) -> str:
    first = resource_string(data["meta"]["frameTags"][0]["name"])
    name = resource_string("".join(each if each.isalnum() else "_" for each in stem))

    def sprite(resource: str, sheet: dict[str, Any]) -> str:
        x, y = pivot_of(sheet)
        return (
            f'sprite_frames = ExtResource("{resource}")\nanimation = &{first}\n'
            f"centered = false\noffset = Vector2({-x}, {-y})"
        )

    is_hard = "palette" in data["meta"] or data["meta"].get("pixelArt")
    blocks = ["[gd_scene format=3]", _external("SpriteFrames", f"{stem}.tres", "frames")]
    if shadow:
        blocks += [
            _external("SpriteFrames", stem + SHADOW_FRAMES, "shadow"),
            f'[sub_resource type="GDScript" id="follow"]\nscript/source = "{_FOLLOWS_PARENT}"',
        ]
    blocks.append(
        f'[node name={name} type="AnimatedSprite2D"]\n'
        + f"texture_filter = {_NEAREST_FILTER}\n" * bool(is_hard)
        + f"{sprite('frames', data)}\nautoplay = {first}"
    )
    if shadow:
        blocks.append(
            '[node name="Shadow" type="AnimatedSprite2D" parent="."]\nshow_behind_parent = true\n'
            f'{sprite("shadow", shadow)}\nscript = SubResource("follow")'
        )
    return "\n\n".join(blocks) + "\n"


def _external(kind: str, name: str, identifier: str) -> str:
    return f'[ext_resource type="{kind}" path={resource_string(f"./{name}")} id="{identifier}"]'
