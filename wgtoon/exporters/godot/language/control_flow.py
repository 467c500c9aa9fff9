"""Rewrites the control flow that Godot gets wrong, in the lines of one function of naga's GLSL.

Its parser misreads a `break` or a `continue` inside a `switch`, and its SPIR-V optimiser spoils a
`do ... while(false)` inside another loop. Both become a loop that breaks at its end.
"""

import re
from collections.abc import Iterator, Sequence

_LOOP_OR_SWITCH = re.compile(r" *(while|do|switch)\b")
_SWITCH = re.compile(r" *switch(\(.*\)) \{")
_LABEL = re.compile(r" *(?:case (.*)|default):( \{)?")


def simplified(body: Sequence[str]) -> list[str]:
    lines = list(body)
    while found := next(_continues_in_switches(lines), None):
        _continue_afterwards(lines, *found)
    # From the last up, so that inner blocks go first and the lines above stay where they are.
    for start in reversed(range(len(lines))):
        switch = _SWITCH.fullmatch(lines[start])
        if switch or lines[start].strip() == "do {":
            margin, end = " " * _indent(lines[start]), _end_of(lines, start)
            inside = lines[start + 1 : end]
            inside = [*(_branches(switch[1], inside) if switch else inside), f"{margin}    break;"]
            lines[start : end + 1] = f"{margin}while(true) {{", *inside, f"{margin}}}"
    return lines


def _continues_in_switches(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The line numbers of a `switch` and of a `continue` that has no loop of its own inside it."""
    enclosing: list[int] = []
    for at, line in enumerate(lines):
        enclosing = [each for each in enclosing if _indent(lines[each]) < _indent(line)]
        if _LOOP_OR_SWITCH.match(line):
            enclosing.append(at)
        elif line.strip() == "continue;" and _SWITCH.fullmatch(lines[enclosing[-1]]):
            yield enclosing[-1], at


def _continue_afterwards(lines: list[str], start: int, at: int) -> None:
    """The statement sets a flag and breaks instead, and the flag is tested after the switch."""
    outer, inner, end = " " * _indent(lines[start]), " " * _indent(lines[at]), _end_of(lines, start)
    flag = f"godot_continues_{len(lines)}"
    lines[end + 1 : end + 1] = f"{outer}if ({flag}) {{", f"{outer}    continue;", f"{outer}}}"
    lines[at : at + 1] = f"{inner}{flag} = true;", f"{inner}break;"
    lines.insert(start, f"{outer}bool {flag} = false;")


def _branches(selector: str, cases: Sequence[str]) -> list[str]:
    """Every case ends in a jump, so the default can simply come after the others."""
    margin = " " * _indent(cases[0])
    branches: list[str] = []
    default: list[str] = []
    labels: list[str | None] = []
    target = branches
    for line in cases:
        if not (label := _LABEL.fullmatch(line)):
            target.append(line)
            continue
        labels.append(label[1])
        if label[2]:
            test = " || ".join(f"{selector} == {each}" for each in labels)
            target = default if None in labels else branches
            target.append(f"{margin}{{" if None in labels else f"{margin}if ({test}) {{")
            labels.clear()
    return branches + default


def _end_of(lines: Sequence[str], start: int) -> int:
    return next(
        at for at in range(start + 1, len(lines)) if _indent(lines[at]) <= _indent(lines[start])
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
