"""The Bevy versions that a look can be exported for."""

from collections.abc import Mapping
from dataclasses import dataclass

from wgsl.support.errors import InvalidValueError, list_choices

DEFAULT_VERSION = "0.18"


@dataclass(frozen=True)
class BevyVersion:
    """Its thin host is in `templates/<name>`."""

    name: str
    rust: str
    naga: int
    """The major version of the naga and the wgpu inside it."""
    scene_root: str = "WorldAssetRoot"
    shadows: str = "shadow_maps_enabled"
    shader_suffix: str = "wgsl"

    @property
    def placeholders(self) -> Mapping[str, str]:
        """What the templates that all versions share must spell differently."""
        return {
            "BEVY": self.name,
            "RUST": self.rust,
            "WGPU": str(self.naga),
            "SCENE_ROOT": self.scene_root,
            "SHADOWS": self.shadows,
        }


VERSIONS = {
    each.name: each
    for each in (
        BevyVersion("0.18", "1.89", 27, scene_root="SceneRoot", shadows="shadows_enabled"),
        BevyVersion("0.19", "1.95", 29),
    )
}


def as_version(value: object) -> BevyVersion:
    """A patch number, as in "0.18.1", is ignored."""
    name = ".".join(str(value).strip().split(".")[:2])
    if name not in VERSIONS:
        raise InvalidValueError(f"Bevy {value} is not supported. {list_choices(VERSIONS)}")
    return VERSIONS[name]
