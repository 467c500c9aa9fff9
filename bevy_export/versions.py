"""The Bevy versions that a look can be exported for."""

from collections.abc import Mapping
from dataclasses import dataclass

from wgsl.support.errors import InvalidValueError, list_choices

DEFAULT_VERSION = "0.18"


@dataclass(frozen=True)
class BevyVersion:
    """Its thin host is in `templates/<name>`."""

    name: str
    naga: int
    """The major version of the naga inside it."""
    placeholders: Mapping[str, str]
    """What the templates that all versions share must spell differently."""


VERSIONS = {
    name: BevyVersion(name, naga, {"BEVY": name, "RUST": rust, **names})
    for name, naga, rust, names in (
        ("0.18", 27, "1.89", {"SCENE_ROOT": "SceneRoot", "SHADOWS": "shadows_enabled"}),
        ("0.19", 29, "1.95", {"SCENE_ROOT": "WorldAssetRoot", "SHADOWS": "shadow_maps_enabled"}),
    )
}


def as_version(value: object) -> BevyVersion:
    """A patch number, as in "0.18.1", is ignored."""
    name = ".".join(str(value).strip().split(".")[:2])
    if name not in VERSIONS:
        raise InvalidValueError(f"Bevy {value} is not supported. {list_choices(VERSIONS)}")
    return VERSIONS[name]
