"""The results as an SVG of bars, with a panel and a scale of its own for each case."""

from collections.abc import Iterator, Sequence
from html import escape

from benchmarks.report import by_case, figure, title
from benchmarks.results import Result

_COLUMNS, _PANEL_WIDTH, _LINE, _LABEL, _LONGEST_BAR = 2, 400, 18, 84, 230
_COLORS = {"wgtoon": "#e8663c", "single": "#f2a78e", "bare": "#d3d0da"}
_PEER_COLOR = "#8d86a3"


def as_svg(results: Sequence[Result]) -> str:
    cases = by_case(results)
    panel_height = _LINE * (2 + max(map(len, cases.values()), default=0))
    width = _COLUMNS * _PANEL_WIDTH
    height = 2 * _LINE + panel_height * -(-len(cases) // _COLUMNS)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#1c1226">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        '<text x="12" y="20">Milliseconds; shorter is better. Each case has its own scale.</text>',
    ]
    for index, (case, row) in enumerate(cases.items()):
        down, across = divmod(index, _COLUMNS)
        corner = f"{12 + across * _PANEL_WIDTH} {2 * _LINE + down * panel_height}"
        parts += [f'<g transform="translate({corner})">', *_panel(case, list(row.values())), "</g>"]
    return "\n".join([*parts, "</svg>", ""])


def _panel(case: str, results: Sequence[Result]) -> Iterator[str]:
    yield f'<text y="12" font-weight="bold">{escape(case)}</text>'
    slowest = max(result.median or 0 for result in results)
    for line, result in enumerate(results, start=1):
        top, length, label = line * _LINE, 0.0, "failed" if result.faults else "not run"
        if result.median:
            length, label = max(_LONGEST_BAR * result.median / slowest, 1), figure(result.median)
            color = _COLORS.get(result.contender, _PEER_COLOR)
            yield f'<rect x="{_LABEL}" y="{top}" width="{length:.1f}" height="14" fill="{color}"/>'
        yield f'<text y="{top + 11}">{escape(title(result.contender))}</text>'
        yield f'<text x="{_LABEL + length + 5:.1f}" y="{top + 11}">{label}</text>'
