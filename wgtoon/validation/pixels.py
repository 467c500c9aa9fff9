"""Judges what the adapters drew: against the references, against one another, and for NaN."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from wgsl.params.material import Material
from wgtoon.core.arrays import Image
from wgtoon.core.images import save
from wgtoon.validation.cases import Case
from wgtoon.validation.comparison import (
    ANY_RASTERISER,
    SAME_RASTERISER,
    Tolerance,
    share_within,
    side_by_side,
)
from wgtoon.validation.drawing import Drawn
from wgtoon.validation.references import is_llvmpipe, reference, sampled
from wgtoon.validation.report import Check

DRAW, REFERENCE, AGREE, FINITE = "draw", "match the reference", "match the first adapter", "no NaN"


class Judge:
    """Writes a difference picture for each mismatch: into `folder`, else a temporary one."""

    def __init__(self, cases: Sequence[Case], folder: Path | None) -> None:
        self._cases, self._chosen_folder = cases, folder

    def against_references(self, drawn: Drawn) -> Iterator[Check]:
        for case in self._cases:
            picture = drawn.pictures[case.name]
            if isinstance(picture, str):
                yield Check(DRAW, drawn.label, "failed", case.name, picture)
                continue
            yield Check(DRAW, drawn.label, "passed", case.name)
            if not case.has_reference:
                reason = "Your own look has no reference picture."
                yield Check(REFERENCE, drawn.label, "not run", case.name, reason)
            elif (expected := reference(case.name)) is None:
                reason = "It has no reference. Run: python -m wgtoon.validation.references"
                yield Check(REFERENCE, drawn.label, "failed", case.name, reason)
            else:
                pair = expected, sampled(picture)
                yield self._compare(REFERENCE, drawn.label, case, *pair, ANY_RASTERISER)

    def against_first(self, everything: Sequence[Drawn]) -> Iterator[Check]:
        if len(everything) < 2:
            yield Check(AGREE, "all", "not run", detail="It takes two adapters.")
        for other in everything[1:]:
            first = everything[0]
            same = is_llvmpipe(first.adapter) and is_llvmpipe(other.adapter)
            where = other.label
            for case in self._cases:
                expected, picture = first.pictures[case.name], other.pictures[case.name]
                if isinstance(expected, str) or isinstance(picture, str):
                    yield Check(AGREE, where, "not run", case.name, "One of the two did not draw.")
                else:
                    # A user's effect may magnify the one level by which its input differs.
                    tolerance = (
                        SAME_RASTERISER if same and not case.look.effects else ANY_RASTERISER
                    )
                    yield self._compare(AGREE, where, case, expected, picture, tolerance)

    def _compare(
        self, name: str, where: str, case: Case, expected: Image, got: Image, tolerance: Tolerance
    ) -> Check:
        one, two = (share_within(expected, got, levels) for levels in (1, 2))
        share = share_within(expected, got, tolerance.levels)
        if share >= tolerance.share:
            return Check(name, where, "passed", case.name, "", one, two)
        path = self._folder / (re.sub(r"\W+", "-", f"{case.name} {name} {where}")[:150] + ".png")
        save(side_by_side(expected, got), path)
        reason = f"{share:.2%} of pixels agree; it takes {tolerance}. See {path}"
        return Check(name, where, "failed", case.name, reason, one, two)

    @cached_property
    def _folder(self) -> Path:
        return self._chosen_folder or Path(tempfile.mkdtemp(prefix="wgtoon-differences-"))


def trap_checks(drawn: Drawn, materials: Sequence[Material]) -> Iterator[Check]:
    for material, picture in zip(materials, drawn.traps, strict=True):
        if isinstance(picture, str):
            yield Check(FINITE, drawn.label, "failed", material.model, picture)
        elif count := int((picture[..., 0] > 0).sum()):
            reason = (
                f"shade() of {type(material).__name__} gives NaN or infinity at {count:,} pixels. "
                "Look for a division by zero, normalize of zero, or pow or sqrt of a negative."
            )
            yield Check(FINITE, drawn.label, "failed", material.model, reason)
        else:
            yield Check(FINITE, drawn.label, "passed", material.model)
