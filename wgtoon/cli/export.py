"""`wgtoon export`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION
from wgsl.support.errors import printable
from wgsl.support.outputs import protecting
from wgtoon.cli.options import LookOptions

if TYPE_CHECKING:
    from wgtoon import Look
    from wgtoon.exporters.exporter import Export

export = App(name="export", help="Write a look for another engine.")


@Parameter(name="*")
@dataclass(kw_only=True)
class Destination:
    output: Annotated[Path, Parameter(name=["--output", "-o"])]
    """The folder to write."""
    root: Path | None = None
    """Also allows the look's images that are in or below this folder."""
    force: bool = False
    """Write even over edited files, or into a folder that holds others."""


@Parameter(name="*", group="Look")
@dataclass(kw_only=True)
class SeveralLooks:
    look: Annotated[list[str], Parameter(show_default=False)] = field(default_factory=list)
    """A preset's name, a look file, or a VRM for its own materials. Repeatable."""
    settings: Annotated[list[str], Parameter(name="--set", show_default=False)] = field(
        default_factory=list
    )
    """Changes one value in each look, as in material.threshold=0.2. Repeatable."""
    recolor: Annotated[list[str], Parameter(show_default=False)] = field(default_factory=list)
    """Moves one of the model's colours to another, as in "#d02020=blue". Repeatable."""
    models: Annotated[list[Path], Parameter(show_default=False)] = field(default_factory=list)
    """A Python file to run first, which defines material models of your own. Repeatable."""


@export.command
def bevy(
    model: Path | None = None,
    /,
    *,
    to: Destination,
    minimal: bool = False,
    bevy: str = DEFAULT_VERSION,
    name: str | None = None,
    looks: SeveralLooks | None = None,
) -> None:
    """Write looks as a Rust crate for Bevy, or one material as two files.

    Args:
        model: A model to copy into a form that Bevy reads rightly. With no look, its own is used.
        minimal: Writes only one Rust file with the material, and one shader for the game's assets.
        bevy: The version of Bevy: 0.18, 0.19 or 0.20.
        name: The crate's name. By default, the folder's.
    """
    from wgtoon.exporters.bevy.looks import named_looks
    from wgtoon.looks.settings import with_settings

    looks = looks or SeveralLooks()
    choice = LookOptions(
        settings=looks.settings, recolor=looks.recolor, models=looks.models
    ).choose()
    chosen: Mapping[str, Look] | None = None
    if looks.look:
        named = named_looks(looks.look, to.root)
        chosen = {key: with_settings(each, choice.settings) for key, each in named.items()}
    elif choice.settings and (own := choice.for_scene(wt.load(model, to.root) if model else None)):
        chosen = named_looks(own)
    with protecting(choice.inputs):
        done = wt.export_bevy(
            chosen,
            to.output,
            bevy,
            minimal=minimal,
            model=model,
            name=name,
            root=to.root,
            force=to.force,
        )
    materials = ", ".join(done.materials)
    if minimal:
        files = " and ".join(path.relative_to(done.folder).as_posix() for path in done.paths)
        print(f"Wrote {materials} for Bevy {done.bevy} to {done.folder}, as {files}.")
        _report(replace(done, left_out=()), "Bevy")
        print(f"Left out, as only the whole crate draws them: {', '.join(done.left_out)}.")
        return
    print(f"Wrote the crate {done.crate} for Bevy {done.bevy} to {done.folder}, with {materials}.")
    print(f"Its looks are {', '.join(f'Look::{each}()' for each in done.looks)}.")
    if done.model:
        print(f"The model's copy is {printable(done.model)}.")
    _report(done, "Bevy")
    print("To play with it, run `cargo run --example demo` in that folder.")


@export.command
def godot(*, to: Destination, name: str | None = None, look: LookOptions | None = None) -> None:
    """Write a look as an addon for Godot 4: shaders, materials and a node that restyles a scene.

    Args:
        name: The node's name, to which "Look" is added. By default, the folder's.
    """
    with _chosen(look) as chosen:
        done = wt.export_godot(chosen, to.output, name=name, root=to.root, force=to.force)
    print(f"Wrote an addon for Godot 4 to {done.folder}, with the node {done.node}.")
    _report(done, "Godot")
    print("To see it, keep that folder inside a Godot project and open its demo.tscn.")


@export.command
def glsl(*, to: Destination, no_antialias: bool = False, look: LookOptions | None = None) -> None:
    """Write a look's material as GLSL ES 3.00 for WebGL2, with its layout and a page.

    Args:
        no_antialias: Leave the edges of bands hard.
    """
    with _chosen(look) as chosen:
        done = wt.export_glsl(
            chosen, to.output, antialias=not no_antialias, root=to.root, force=to.force
        )
    print(f"Wrote {', '.join(path.name for path in done.paths)} to {done.folder}.")
    _report(replace(done, left_out=()), "WebGL2")  # Its warning has named what is left out.
    print("To see it, open index.html in that folder.")


@contextmanager
def _chosen(options: LookOptions | None) -> Iterator["Look | None"]:
    """The look, while the files that define its models are safe from being replaced."""
    choice = (options or LookOptions()).choose()
    with protecting(choice.inputs):
        yield choice.for_scene(None)


def _report(done: "Export", target: str) -> None:
    for image in done.images:
        print(f"It embeds the image {printable(image)}.")
    if done.checked_by:
        print(f"Its shaders were checked by {done.checked_by}.")
    if done.differing:
        print(f"What differs in {target}:")
    for subject, how in done.differing.items():
        print(f"  {subject}: {how}")
    if done.left_out:
        print(f"Left out, as only wgtoon's renderer draws them: {', '.join(done.left_out)}.")
