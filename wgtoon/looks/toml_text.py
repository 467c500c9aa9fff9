"""Edits TOML text to hold new data, keeping its comments and its layout.

The text is changed one statement at a time, so dotted keys, inline tables and tables in any order
stay as they were written.
"""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

Keys: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[^"'#\[\]{}=\n]+|.""",
    re.DOTALL,
)


class _Statement(NamedTuple):
    """A header, a key with its value, or a line with neither. The parts join into its text."""

    start: str
    """A whole header, or a key up to and including its equals sign."""
    value: str
    end: str
    """The spaces, the comment and the line break that follow."""

    @property
    def is_header(self) -> bool:
        return bool(self.start) and not self.value

    @property
    def keys(self) -> Keys:
        nested: Any = tomllib.loads(self.start + ("" if self.is_header else "0"))
        keys = []
        while isinstance(nested, dict) and nested:
            [(key, nested)] = nested.items()
            keys.append(key)
        return tuple(keys)


def updated(text: str, data: dict[str, Any], has_header: Callable[[Keys], bool]) -> str:
    """Valid TOML `text`, changed to hold `data`. A new table without a header is written inline."""
    editor = _Editor(data, has_header)
    for statement in _statements(text.replace("\r\n", "\n")):
        editor.carry_over(statement)
    editor.add_missing((), data)
    return "".join(editor.blocks).replace("\n", "\r\n" if "\r\n" in text else "\n")


class _Editor:
    def __init__(self, data: dict[str, Any], has_header: Callable[[Keys], bool]) -> None:
        self._data, self._has_header = data, has_header
        self.blocks = [""]
        """The new text: a block for each statement, followed by any keys added after it."""
        self._header: Keys | None = ()
        """None below a header that has been dropped."""
        self._assigned: set[Keys] = set()
        self._opened: set[Keys] = set()
        self._ends: dict[Keys, tuple[int, Keys]] = {}
        """For each table that can take more keys: its last block, and the header above that."""

    def carry_over(self, statement: _Statement) -> None:
        """Keeps a statement, gives it its new value, or reduces it to its comments."""
        start, value, end = statement
        if not start:
            if not (end.strip() or self._opened):  # Top-level keys go below an opening comment.
                self._ends.setdefault((), (len(self.blocks) - 1, ()))
            self.blocks.append(end)
            return
        keys = statement.keys
        if statement.is_header:
            is_table = isinstance(_at(self._data, keys), dict)
            self._header = keys if is_table and not start.lstrip().startswith("[[") else None
        else:
            keys = (*(self._header or ()), *keys)
        if self._header is None or (new := _at(self._data, keys)) is None:
            self.blocks.append(_comments(value + end))
            return
        if not statement.is_header:
            self._assigned.add(keys)
            if not _same(tomllib.loads(f"old ={value}")["old"], new):
                start, value = _comments(value) + start, f" {inline(new)}"
        for depth in range(len(keys) + statement.is_header):
            self._opened.add(keys[:depth])
            if depth >= len(self._header):
                self._ends[keys[:depth]] = len(self.blocks), self._header
        self.blocks.append(start + value + end)

    def add_missing(self, keys: Keys, table: dict[str, Any]) -> None:
        values, tables = {}, {}
        for key, value in table.items():
            path = (*keys, key)
            if isinstance(value, dict) and (path in self._opened or self._has_header(path)):
                tables[path] = value
            else:
                values[path] = value
        if keys and keys not in self._ends and (values or not table):
            self._ends[keys] = len(self.blocks), keys
            self.blocks.append(f"\n[{_dotted(keys)}]\n")
        block, header = self._ends.get(keys, (0, ()))
        for path, value in values.items():
            if path not in self._assigned:
                self.blocks[block] += f"{_dotted(path[len(header) :])} = {inline(value)}\n"
        for path, value in tables.items():
            if path not in self._assigned:
                self.add_missing(path, value)


def _statements(text: str) -> Iterator[_Statement]:
    tokens: list[str] = []
    depth = 0
    for token in _TOKEN.findall(text if text.endswith("\n") or not text else f"{text}\n"):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token != "\n" or depth:
            tokens.append(token)
            continue
        comment = tokens.pop() if tokens and tokens[-1].startswith("#") else ""
        split = tokens.index("=") + 1 if "=" in tokens else len(tokens)
        code, start = "".join(tokens), "".join(tokens[:split]).rstrip(" \t")
        length = len(code.rstrip(" \t"))
        yield _Statement(start, code[len(start) : length], f"{code[length:]}{comment}\n")
        tokens = []


def _comments(text: str) -> str:
    return "".join(f"{token}\n" for token in _TOKEN.findall(text) if token.startswith("#"))


def _at(data: Any, keys: Keys) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _same(old: object, new: object) -> bool:
    """Like `==`, except that `true` is not 1."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_same(old[key], new[key]) for key in new)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return old == new and isinstance(old, bool) == isinstance(new, bool)


def inline(value: object) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_dotted((key,))} = {inline(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    # TOML spells numbers, switches and strings as JSON does, but also escapes DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _dotted(keys: Keys) -> str:
    return ".".join(key if re.fullmatch(r"[\w-]+", key, re.ASCII) else inline(key) for key in keys)
