"""`wgtoon info`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import wgtoon as wt
from wgsl.support.errors import printable
from wgtoon.cli.options import Root

if TYPE_CHECKING:
    from wgtoon.scene.paint import Paint


def info(model: Path | None = None, /, *, root: Root = None) -> None:
    """List what is in a model: the names that options and overrides use.

    Args:
        model: A glTF, VRM, FBX, OBJ, STL or other model file, or a file of clips.
            Without one, the demo scene.
    """
    import numpy as np

    from wgtoon.loaders import ONLY_MOTION, load_for_motion
    from wgtoon.scene.main_colors import main_colors
    from wgtoon.scene.points import posed_points

    if model and model.suffix.lower() in ONLY_MOTION:
        scene = load_for_motion(model, root)
    else:
        scene = wt.demo_scene() if model is None else wt.load(model, root)
    drawn = [(node, node.mesh) for node in scene.nodes if node.mesh]
    summary = [("Triangles", f"{scene.triangle_count}"), ("Nodes with meshes", f"{len(drawn)}")]
    if points := list(posed_points(scene.pose())):
        extent = np.ptp(np.concatenate(points), axis=0)
        summary.append(("Size", " x ".join(f"{each:.4g}" for each in extent)))
    print_table(("Model", str(model or "the demo scene")), summary)

    nodes = [
        (
            node.label,
            f"{mesh.triangle_count}",
            ", ".join(filter(None, dict.fromkeys(part.paint.name for part in mesh.parts))),
        )
        for node, mesh in drawn
    ]
    print_table(("Node", "Triangles", "Materials"), dict.fromkeys(nodes))
    paints = dict.fromkeys(part.paint for _, mesh in drawn for part in mesh.parts)
    print_table(("Material", "Colour", "Has"), dict.fromkeys(map(_describe, paints)))
    shares = [(str(color.to_plain()), f"{share:.0%}") for color, share in main_colors(scene)]
    print_table(("Main colour", "Of the surface"), shares)
    print_table(("Clip", "Seconds"), [(name, f"{end:.2f}") for name, end in scene.clips.items()])
    print_table(("Bone", "Node"), [(bone, node.name) for bone, node in scene.bones.items()])
    print_table(("Expression",), [(name,) for name in scene.expressions])
    print_table(("Camera",), [(name,) for name in scene.cameras])


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Cells may hold names from a file, so they are never read as markup or control codes."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def cell(text: str) -> Text:
        return Text(printable(text) or "-")

    table = Table(
        *(Column(cell(each), overflow="fold") for each in heading), box=None, pad_edge=False
    )
    for row in rows:
        table.add_row(*map(cell, row))
    if table.row_count:
        console = Console()
        console.print(table)
        console.print()


def _describe(paint: "Paint") -> tuple[str, str, str]:
    from wgsl.params.color import linear_to_srgb

    features = {
        "texture": paint.texture,
        "normal map": paint.normal_map,
        f"alpha {paint.alpha_mode}": paint.alpha_mode != "opaque",
        "two sides": paint.double_sided,
    }
    color = "".join(f"{round(255 * linear_to_srgb(min(each, 1))):02x}" for each in paint.color[:3])
    return paint.name, f"#{color}", ", ".join(name for name, has in features.items() if has)
