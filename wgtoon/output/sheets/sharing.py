"""Chooses one palette for all the sheets of a batch."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wgsl.params.values import as_count
from wgsl.support.errors import WgtoonError
from wgsl.support.notices import collecting_notices
from wgtoon.output.cluster import map_on_cluster
from wgtoon.output.sheets import palettes
from wgtoon.output.sheets.files import earlier_meta
from wgtoon.output.sheets.palette_files import MOST_CHOSEN, hex_codes
from wgtoon.scene.scene import Scene


def shared_palette(
    count: object,
    job: Callable[..., Any],
    loader: Callable[[Path], Scene],
    models: Sequence[Path],
    finished: Sequence[Path],
    scheduler: str | None,
) -> int | list[str]:
    """The palette of the finished sheets, if they have one. Else each model is drawn for it."""
    most = as_count(count, "palette", 1, MOST_CHOSEN)
    for output in finished:
        earlier = earlier_meta(output.with_suffix(".json")).get("palette")
        if isinstance(earlier, list) and 0 < len(earlier) <= most:
            return earlier
    survey = partial(_survey, job, loader)
    if scheduler:
        by_model = dict(map_on_cluster(survey, models, scheduler))
        found = [by_model[each] for each in models]
    else:
        found = list(map(survey, models))
    tallies = [each for each in found if isinstance(each, palettes.Tally) and len(each.colors)]
    return hex_codes(palettes.choose(palettes.joined(tallies), most)) if tallies else most


def _survey(
    job: Callable[..., Any], loader: Callable[[Path], Scene], model: Path
) -> palettes.Tally | None:
    """Failures and notices are reported when the sheet is drawn in earnest."""
    with suppress(WgtoonError, MemoryError), collecting_notices():
        return palettes.tally_of([job(loader(model), None, palette=MOST_CHOSEN).image])
    return None
