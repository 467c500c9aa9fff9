"""`wgtoon export glsl`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wgtoon.cli.options import LookOptions


def glsl(
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    no_antialias: bool = False,
    force: bool = False,
    look: LookOptions | None = None,
) -> None:
    """Write a look's material as GLSL ES 3.00 for WebGL2, with its uniform layout.

    Args:
        output: The folder.
        no_antialias: Leave the edges of bands hard.
        force: Write even over edited files, or into a folder that holds others.
    """
    from wgtoon.exporters.glsl import export_glsl

    chosen = (look or LookOptions()).build()
    paths = export_glsl(chosen, output, antialias=not no_antialias, force=force)
    print(f"Wrote {', '.join(path.name for path in paths)} to {output}.")
