"""What a look adds to the whole picture."""

from wgsl.params.color import ColorLike
from wgsl.params.parameters import Parameters, param


class Lines(Parameters):
    """Ink inside the silhouette, found in the image: it runs even where objects cut each other."""

    width: float = param(default=1.5, range=(0.5, 6), limits=(0, 16), doc="In pixels.")
    color: ColorLike = param(default="black", doc="Its alpha is the ink's opacity.")
    depth: float = param(
        default=6.0,
        range=(0, 50),
        limits=(0, 1e6),
        doc="The least step in depth that is inked, in pixels' widths. 0 inks none.",
    )
    crease_angle: float = param(
        default=35.0,
        range=(0, 180),
        limits=(0, 180),
        doc="The least bend that is inked, in degrees. 180 inks none.",
    )
    materials: bool = param(default=True, doc="Inks the borders between the file's materials.")
    objects: bool = param(default=True, doc="Inks the borders between nodes.")
    silhouette: bool = param(default=False, doc="Inks the silhouette too, for use with no outline.")


class Bloom(Parameters):
    """A glow round emission. Pixels that it does not reach keep their exact colours."""

    strength: float = param(default=0.6, range=(0, 3), limits=(0, 1e3), doc="Its brightness.")
    radius: float = param(
        default=0.04,
        range=(0.005, 0.2),
        limits=(0, 1),
        doc="Its size, as a fraction of the image's height.",
    )
    threshold: float = param(
        default=1.0, range=(0, 2), limits=(0, 1e6), doc="Only emission above this glows."
    )


class Ground(Parameters):
    """An invisible floor that shows the key light's shadow, also on a transparent background."""

    color: ColorLike = param(default="#2a204a55", doc="The shadow. Its alpha is its opacity.")
    follows_model: bool = param(
        default=True, doc="Lies under the lowest point of the scene at rest."
    )
    height: float = param(
        default=0.0, range=(-1, 1), doc="In world units: above that point, or else above zero."
    )
