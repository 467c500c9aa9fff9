"""Reads a sprite sheet back from its image and its JSON, as an engine would."""

import json
import re
from pathlib import Path

import numpy as np
from PIL import Image

import wgtoon as wt


def walkthrough(language):
    """The one block of the manual in this language. It needs public models."""
    page = (Path(__file__).parents[2] / "docs/animation.md").read_text("utf-8")
    [code] = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    return code


def painted(shape, color):
    return wt.Mesh(**shape, colors=[wt.Color(color).srgb] * len(shape["positions"]))


def frames_of(image, data):
    """Each frame, untrimmed."""
    size = data["frames"][0]["sourceSize"]
    cells = np.zeros((len(data["frames"]), size["h"], size["w"], 4), np.uint8)
    for cell, frame in zip(cells, data["frames"], strict=True):
        (x, y, w, h), (left, top, *_) = frame["frame"].values(), frame["spriteSourceSize"].values()
        cell[top : top + h, left : left + w] = image[y : y + h, x : x + w]
    return cells


def cells_in(sheet):
    return frames_of(sheet.image, sheet.data)


def read(path):
    """The image and the JSON beside it."""
    data = json.loads(path.with_suffix(".json").read_text())
    return np.asarray(Image.open(path).convert("RGBA")), data


def pivot_of(data):
    return tuple(data["meta"]["slices"][0]["keys"][0]["pivot"].values())


def tags_of(data):
    return {tag["name"]: range(tag["from"], tag["to"] + 1) for tag in data["meta"]["frameTags"]}
