"""What the exporter needs to know of a look."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from wgsl.params.effects import Bloom, Ground, Lines
from wgsl.params.material import Material
from wgsl.params.outline import Outline


class Look(Protocol):
    @property
    def material(self) -> Material: ...

    @property
    def outline(self) -> Outline | None: ...

    @property
    def lines(self) -> Lines | None: ...

    @property
    def bloom(self) -> Bloom | None: ...

    @property
    def ground(self) -> Ground | None: ...

    @property
    def overrides(self) -> Mapping[str, "Look"]:
        """By glob. The first that matches applies."""


def first_uses(looks: Iterable[Look]) -> dict[type[Material], Material]:
    """Each model in the looks, the main ones first, with the material that is its `Default`."""
    mains = list(looks)
    uses: dict[type[Material], Material] = {}
    for each in (*mains, *(own for look in mains for own in look.overrides.values())):
        uses.setdefault(type(each.material), each.material)
    return uses
