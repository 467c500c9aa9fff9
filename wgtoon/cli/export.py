"""`wgtoon export`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION
from wgtoon.cli.export_glsl import glsl
from wgtoon.cli.options import LookOptions

export = App(name="export", help="Write a look for another engine.")
export.command(glsl)


@export.command
def bevy(
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    bevy: str = DEFAULT_VERSION,
    name: str | None = None,
    force: bool = False,
    look: LookOptions | None = None,
) -> None:
    """Write a look as a Rust crate: a Bevy material, an outline and a plugin.

    Args:
        output: The crate's folder.
        bevy: The version of Bevy: 0.18 or 0.19.
        name: The crate's name. By default, the folder's.
        force: Write even over edited files, or into a folder that holds others.
    """
    done = wt.export_bevy((look or LookOptions()).build(), output, bevy, name=name, force=force)
    materials = ", ".join(done.materials)
    print(f"Wrote the crate {done.crate} for Bevy {done.bevy} to {done.folder}, with {materials}.")
    if done.checked_by:
        print(f"Its shaders were checked by {done.checked_by}.")
    print("Carried over to Bevy's own effects, which differ from wgtoon's:")
    for effect, how in done.differing.items():
        print(f"  {effect}: {how}")
    if done.left_out:
        print(f"Left out, as only wgtoon's renderer draws them: {', '.join(done.left_out)}.")
    print("To see it, run `cargo run --example demo` in that folder.")
