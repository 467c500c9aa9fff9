"""What the exporter needs to know of a look."""

from collections.abc import Mapping
from typing import Protocol

from wgsl.params.effects import Bloom
from wgsl.params.material import Material
from wgsl.params.outline import Outline


class Look(Protocol):
    @property
    def material(self) -> Material: ...

    @property
    def outline(self) -> Outline | None: ...

    @property
    def bloom(self) -> Bloom | None: ...

    @property
    def overrides(self) -> Mapping[str, "Look"]:
        """By glob. The first that matches applies."""


def first_uses(look: Look) -> dict[type[Material], Material]:
    """Each model in the look, the main one first, with the material that is its `Default`."""
    uses: dict[type[Material], Material] = {}
    for each in (look, *look.overrides.values()):
        uses.setdefault(type(each.material), each.material)
    return uses
