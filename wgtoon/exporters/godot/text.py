"""Turns users' names, text and numbers into valid Godot source."""

import re
from collections import Counter
from collections.abc import Container

from bevy_export.rust import crate_name, number_literal

_ESCAPES = {"[": "[lb]", "]": "[rb]"}


def class_name(text: str) -> str:
    """`hero` and `hero_look` give `HeroLook`. None of Godot's own classes ends in "Look"."""
    words = crate_name(text).split("_")
    return "".join(word.capitalize() for word in words).removesuffix("Look") + "Look"


def file_name(stem: str, suffix: str, taken: Container[str], counts: Counter[str]) -> str:
    """`stem` may start with a folder. `counts` remembers the last number that each name got."""
    name = first = stem + suffix
    while name in taken:
        counts[first] += 1
        name = f"{stem}_{counts[first] + 1}{suffix}"
    return name


def doc_comment(text: str) -> str:
    """The inspector shows it as BBCode. Nothing in the text can end the comment or become a tag."""
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    text = re.sub(r"[\[\]]", lambda bracket: _ESCAPES[bracket[0]], text)
    text = re.sub(r"`([^`]+)`", r"[code]\1[/code]", text)
    return f"/** {re.sub(r'(?<=[*])(?=/)|(?<=/)(?=[*])', ' ', text)} */\n" if text else ""


def resource_string(text: str) -> str:
    def escaped(character: str) -> str:
        if character in '"\\':
            return f"\\{character}"
        # Godot misreads an escape beyond ASCII, and reads such a character well as it is.
        return f"\\u{ord(character):04x}" if character < " " else character

    return '"' + "".join(map(escaped, text.encode("utf-8", "replace").decode())) + '"'


def enum_label(choice: str) -> str:
    """The inspector splits labels at "," and ":", and a shader's strings have few escapes."""
    return '"' + re.sub(r"[^\w+.()-]+", " ", choice).strip() + '"'


def numbers(*values: float) -> str:
    return ", ".join(number_literal(each, integer=False) for each in values)
