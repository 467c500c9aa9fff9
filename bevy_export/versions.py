"""The Bevy versions that a look can be exported for."""

from collections.abc import Mapping
from dataclasses import dataclass

from bevy_export.template import template_file
from bevy_export.wesl import as_wesl
from wgsl.support.errors import InvalidValueError, list_choices

DEFAULT_VERSION = "0.18"


@dataclass(frozen=True)
class BevyVersion:
    """`templates/<name>` holds the files that differ from the version before."""

    name: str
    rust: str
    naga: int
    """The major version of the naga and the wgpu inside it."""
    scene_root: str = "WorldAssetRoot"
    shadows: str = "shadow_maps_enabled"
    layer_count: str = "sorted_fragment_max_count"
    shader_suffix: str = "wgsl"
    sorts_by_pixel: str = "OIT_ENABLED"

    def template(self, name: str) -> str:
        """The path of its own file of that name, or else of the latest earlier version's."""
        paths = (f"{each}/{name}" for each in reversed(VERSIONS) if each <= self.name)
        return next(path for path in paths if template_file(path).is_file())

    def in_dialect(self, shader: str) -> str:
        return as_wesl(shader) if self.shader_suffix == "wesl" else shader

    @property
    def placeholders(self) -> Mapping[str, str]:
        """What the templates that all versions share must spell differently."""
        return {
            "BEVY": self.name,
            "RUST": self.rust,
            "WGPU": str(self.naga),
            "SCENE_ROOT": self.scene_root,
            "LAYER_COUNT": self.layer_count,
            "SHADOWS": self.shadows,
        }


VERSIONS = {
    each.name: each
    for each in (
        BevyVersion("0.18", "1.89", 27, "SceneRoot", "shadows_enabled", "layer_count"),
        BevyVersion("0.19", "1.95", 29),
        BevyVersion(
            "0.20", "1.97.1", 30, shader_suffix="wesl", sorts_by_pixel="MATERIAL_OIT_ENABLED"
        ),
    )
}


def as_version(value: object) -> BevyVersion:
    """A patch number, as in "0.18.1", is ignored."""
    name = ".".join(str(value).strip().split(".")[:2])
    if name not in VERSIONS:
        raise InvalidValueError(f"Bevy {value} is not supported. {list_choices(VERSIONS)}")
    return VERSIONS[name]
