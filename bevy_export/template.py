"""The files under `templates`, and their placeholders."""

import re
import textwrap
from collections.abc import Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable

_PLACEHOLDER = re.compile(r"(?m)^([ \t]*)__([A-Z][A-Z_]*)__\n|__([A-Z][A-Z_]*)__")


def template_file(name: str) -> Traversable:
    return files("bevy_export").joinpath("templates", *name.split("/"))


def fill(name: str, values: Mapping[str, str]) -> str:
    return fill_text(template_file(name).read_text(encoding="utf-8"), values)


def fill_text(text: str, values: Mapping[str, str]) -> str:
    """Replaces each `__NAME__` in one pass, so that a user's text is never read as a placeholder.

    One that has a line to itself indents every line of its value, and vanishes if that is empty.
    """

    def replacement(match: re.Match[str]) -> str:
        if match[3]:
            return values[match[3]]
        lines = values[match[2]].rstrip("\n")
        return textwrap.indent(f"{lines}\n", match[1]) if lines else ""

    return _PLACEHOLDER.sub(replacement, text)
