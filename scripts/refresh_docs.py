"""Rewrites what the docs take from the code: parameter tables, the schema and the pictures.

python scripts/refresh_docs.py [FOLDER_OF_CHARACTERS]
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
import PIL.Image

import wgsl.models
import wgtoon as wt
from wgsl.params.kinds import CHOICE, RAMP, Parameter
from wgsl.params.parameters import Parameters
from wgtoon.core.arrays import Image
from wgtoon.looks.file import preset_names, preset_summary
from wgtoon.looks.schema import look_schema

DOCS = Path(__file__).resolve().parents[1] / "docs"
_BLOCK = re.compile(r"(<!-- table (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_PAPER = "#f4f1ea"


def current_texts() -> dict[Path, str]:
    pages = {
        page: _BLOCK.sub(
            lambda block: block[1] + _table(block[2]) + block[3], page.read_text("utf-8")
        )
        for page in DOCS.glob("*.md")
    }
    return pages | {DOCS / "look.schema.json": json.dumps(look_schema(), indent=1) + "\n"}


def _table(name: str) -> str:
    if name == "presets":
        rows = [
            (f"`{each}`", type(wt.Look.load(each).material).__name__, preset_summary(each))
            for each in preset_names()
        ]
        return _markdown(("Preset", "Model", "Style"), rows)
    owner: type[Parameters] = getattr(wt, name)
    inherited = wt.TwoBand.parameters if owner is wt.Anime else ("base_color",)
    defaults = owner().to_plain()
    rows = [
        (f"`{key}`", _default(each, defaults[key]), _meaning(each))
        for key, each in owner.parameters.items()
        if key not in inherited
    ]
    return _markdown(("Parameter", "Default", "Meaning"), rows)


def _default(parameter: Parameter, value: object) -> str:
    if isinstance(value, dict):
        return (
            f"{len(value['stops'])} stops, {value['filter']}"
            if parameter.kind is RAMP
            else f"linear {value['linear'][0]}"
        )
    return "no texture" if not parameter.kind.in_uniform else f"`{json.dumps(value)}`"


def _meaning(parameter: Parameter) -> str:
    choices = f" One of {', '.join(f'`{each}`' for each in parameter.choices)}."
    return parameter.doc + (choices if parameter.kind is CHOICE else "")


def _markdown(heading: tuple[str, str, str], rows: list[tuple[str, str, str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ("---",) * 3, *rows))


def draw_pictures(characters: Path | None) -> None:
    demo, line = wt.demo_scene(), wt.Outline(1.5, "#1c1226")
    for name in sorted({*wgsl.models.__all__} - {"Anime"}):
        material = getattr(wt, name)(**({"shade_multiplies_base": True} if name == "MToon" else {}))
        _save(
            wt.render(demo, wt.Look(material, line), size=(280, 340), background=_PAPER),
            material.model,
        )
    if characters is None:
        return
    _draw_avatar(wt.load(characters.parent / "avatars/suzuha-1.0.vrm"))
    knight = wt.load(characters / "Knight.glb")
    knight.hide("*Offhand", "2H_*", "Badge_*", "Rectangle_*", "Spike_*")
    fox, robot = wt.load(characters / "Fox.glb"), wt.load(characters / "RobotExpressive.glb")
    poses = [(knight, "Cheer", 0.6), (demo, None, 0.0), (fox, "Survey", 0.6), (robot, "Wave", 0.9)]
    stills = [
        wt.render(scene, size=(440, 520), clip=clip, time=time, background=_PAPER)
        for scene, clip, time in poses
    ]
    _save(np.hstack(stills), "hero")
    demo.lights = [wt.Sun((0.1, 0.7, 0.7))]
    _save(wt.gallery(demo, size=(420, 420)), "gallery")
    _save(wt.sheet(fox, clip="Run", directions=4, yaw=45, background=_PAPER).image, "sheet")


def _draw_avatar(avatar: wt.Scene) -> None:
    avatar.set_pose("relaxed")

    def portrait(frame: str, side: int, expression: str | None = None) -> Image:
        camera, size = wt.Camera.fit(avatar, frame=frame), (side, side)
        return wt.render(
            avatar, "anime", camera, size=size, expression=expression, background=_PAPER
        )

    _save(portrait("bust", 840, "happy"), "key")
    faces = []
    for sun in ((-1, 0.6, -0.3), (-0.4, 0.8, 0.45), (1, 0.6, 0.45), (0.6, 0.6, -1)):
        avatar.lights = [wt.Sun(sun)]
        faces.append(portrait("face", 420))
    _save(np.hstack(faces), "anime")


def _save(image: Image, name: str) -> None:
    PIL.Image.fromarray(image[..., :3]).save(DOCS / "images" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for path, text in current_texts().items():
        path.write_text(text, "utf-8")
    draw_pictures(Path(sys.argv[1]) if sys.argv[1:] else None)
