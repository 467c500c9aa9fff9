"""The results as tables for the terminal, as Markdown and as JSON."""

import json
import os
import platform
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib.metadata import distributions
from typing import NamedTuple, get_args

from rich.console import Console
from rich.table import Table
from rich.text import Text

from benchmarks.contenders import Contender
from benchmarks.results import Result

TITLES = {"single": "one render()", "panda3d": "Panda3D", "blender": "Blender", "bare": "bare wgpu"}
_PACKAGES = ("wgtoon", "wgpu", "panda3d", "pygfx")


class Grid(NamedTuple):
    title: str
    head: list[str]
    rows: list[list[str]]


def by_case(results: Sequence[Result]) -> dict[str, dict[str, Result]]:
    cases: dict[str, dict[str, Result]] = {}
    for result in results:
        cases.setdefault(result.case, {})[result.contender] = result
    return cases


def title(contender: str) -> str:
    return TITLES.get(contender, contender)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def ratio(result: Result, results: Sequence[Result]) -> float | None:
    """Its time over wgtoon's in the same case: above 1, wgtoon is faster."""
    ours = by_case(results)[result.case].get("wgtoon")
    return result.median / ours.median if ours and ours.median and result.median else None


def show(results: Sequence[Result], console: Console) -> None:
    for grid in _grids(results):
        table = Table(title=grid.title)
        for index, name in enumerate(grid.head):
            table.add_column(name, justify="right" if index else "left")
        for row in grid.rows:
            table.add_row(*(Text(cell, "red" if cell == "failed" else "") for cell in row))
        console.print(table)
    for note in _notes(results):
        console.print(note, markup=False, highlight=False)


def as_markdown(results: Sequence[Result]) -> str:
    lines = []
    for grid in _grids(results):
        rule = ["---"] + ["--:"] * (len(grid.head) - 1)
        rows = [f"| {' | '.join(row)} |" for row in (grid.head, rule, *grid.rows)]
        lines += [f"{grid.title}:", "", *rows, ""]
    return "\n".join([*lines, *(f"- {note}" for note in _notes(results)), ""])


def as_json(results: Sequence[Result]) -> str:
    rows = [
        asdict(each) | {"median": each.median, "spread": each.spread, "ratio": ratio(each, results)}
        for each in results
    ]
    return json.dumps({"machine": _machine(), "versions": _versions(), "results": rows}, indent=1)


def _grids(results: Sequence[Result]) -> list[Grid]:
    def time(result: Result) -> str:
        spread = f" ±{result.spread or 0:.0%}" if len(result.milliseconds) > 1 else ""
        return figure(result.median or 0) + spread

    def times_ours(result: Result) -> str:
        return f"{value:.2f}x" if (value := ratio(result, results)) else ""

    def grid(heading: str, names: list[str], describe: Callable[[Result], str]) -> Grid:
        def cell(result: Result | None) -> str:
            if result is None:
                return ""
            return "failed" if result.faults else "not run" if result.not_run else describe(result)

        rows = [
            [case, *(cell(row.get(name)) for name in names)]
            for case, row in by_case(results).items()
        ]
        return Grid(heading, ["Case", *map(title, names)], rows)

    present = [name for name in get_args(Contender) if any(r.contender == name for r in results)]
    grids = [grid("Milliseconds: median, and half the range", present, time)]
    if "wgtoon" in present and present[1:]:
        grids.append(
            grid("Time over wgtoon's (above 1, wgtoon is faster)", present[1:], times_ours)
        )
    return grids


def _notes(results: Sequence[Result]) -> list[str]:
    groups: dict[str, list[str]] = {}
    for each in results:
        who = title(each.contender)
        if each.adapter:
            groups.setdefault(f"On {each.adapter}", []).append(who)
        if each.not_run:
            groups.setdefault(f"{who} not run ({each.not_run})", []).append(each.case)
        if each.faults:
            groups.setdefault(f"{who} failed ({'; '.join(each.faults)})", []).append(each.case)
    versions = ", ".join(f"{name} {version}" for name, version in _versions().items())
    return [
        "Default and plain cases are per frame. The still and the film are whole processes; "
        "Blender's film is extrapolated from its first frames, and bare wgpu draws one triangle.",
        f"{_machine()}; {versions}.",
        *(f"{what}: {', '.join(dict.fromkeys(items))}." for what, items in groups.items()),
    ]


def _machine() -> str:
    system = f"{platform.system()} {platform.machine()}"
    return f"{system}, {os.cpu_count()} cores, Python {platform.python_version()}"


def _versions() -> dict[str, str]:
    return {name: each.version for name in _PACKAGES for each in distributions(name=name)}
