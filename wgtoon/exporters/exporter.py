"""What an exporter provides, and the steps that every export shares."""

import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from wgsl.compose.hooks import check_hooks
from wgsl.compose.naga import NAGA_MAJOR, find_naga, install_command, run_naga
from wgsl.compose.prune import pruned, without_comments
from wgsl.compose.shader import Shader
from wgsl.models import Anime, MToon
from wgsl.params.outline import Outline
from wgsl.params.textures import ImageFile
from wgsl.support.errors import GpuError, InvalidValueError, MissingFileError, WgtoonWarning
from wgsl.support.files import PathLike, as_path, real_path
from wgsl.support.folder import write_folder
from wgtoon.looks.look import Look

Files: TypeAlias = Mapping[str, str | bytes | Shader]
"""By path within the export, with forward slashes. A shader is written as pruned WGSL."""

STALE_INK = {"recolor": "Ink takes its hue from the original colours."}


class Unsupported(NamedTuple):
    differing: Mapping[str, str]
    """What the target draws in its own way, each with a sentence on how."""
    left_out: tuple[str, ...]
    """What the look has, and the target does not draw."""


class Exporter(ABC):
    """Describes one target. `export` does the checking and the writing."""

    naga = NAGA_MAJOR
    """The major version of the naga that checks its shaders."""

    lasting: tuple[str, ...] = ()
    """The endings of an earlier export's files that a game may still use, so they are kept."""

    @abstractmethod
    def files(self, look: Look) -> Files: ...

    @abstractmethod
    def unsupported(self, look: Look) -> Unsupported: ...

    @abstractmethod
    def shaders(self, look: Look) -> Sequence[Shader]:
        """Each of the look's models inside a host, as plain WGSL that naga can check."""

    def images(self, look: Look) -> list[ImageFile]:
        """The image files whose pixels end up in `files`."""
        return Look(look.material, look.outline, look.overrides).images


@dataclass(frozen=True)
class Export:
    """What an exporter wrote. As a path it is the folder; iterating gives the files."""

    folder: Path
    paths: tuple[Path, ...]
    images: tuple[Path, ...]
    """The image files that it embeds."""
    checked_by: str | None
    """Which naga accepted the shaders. None if there was neither naga-cli nor an adapter."""
    differing: Mapping[str, str]
    left_out: tuple[str, ...]

    def __fspath__(self) -> str:
        return str(self.folder)

    def __iter__(self) -> Iterator[Path]:
        return iter(self.paths)


def export(
    exporter: Exporter,
    look: Look,
    folder: Path,
    *,
    root: PathLike | None = None,
    force: bool = False,
) -> Export:
    """After any error the folder is as it was."""
    is_ink_stale, look = has_stale_ink(look), look.recolored()
    images = exporter.images(look)
    _check_images(images, root)
    files, shaders = exporter.files(look), exporter.shaders(look)
    checked_by = _validate(shaders, exporter.naga)
    for shader in (*shaders, *files.values()):
        if isinstance(shader, Shader):
            check_hooks(shader)
    write_folder(folder, encoded(files), force, look.inputs, exporter.lasting)
    paths = tuple(folder / name for name in files)
    embedded = tuple(dict.fromkeys(image.path for image in images))
    differing, left_out = exporter.unsupported(look)
    if is_ink_stale and "outline" not in left_out:
        differing = {**differing, **STALE_INK}
    return Export(folder, paths, embedded, checked_by, differing, left_out)


def has_stale_ink(look: Look) -> bool:
    return bool(look.recolor) and any(each.surface_mix or each.multiply for each in look.outlines)


def encoded(files: Files) -> dict[str, bytes]:
    """The bytes that go to disk."""

    def encode(content: str | bytes | Shader) -> bytes:
        content = pruned(content).text if isinstance(content, Shader) else content
        return content.encode("utf-8", "replace") if isinstance(content, str) else content

    return {name: encode(content) for name, content in files.items()}


def sections_except(look: Look, *supported: str) -> tuple[str, ...]:
    """A target names what it supports, so that a new kind of effect is reported as left out."""
    return tuple(name for name in look.sections if name not in supported)


def character_shading(look: Look) -> dict[str, str]:
    """For a target that finds no characters: how it draws what a look says of them."""
    differing = {}
    looks = (look, *look.overrides.values())
    if any(isinstance(each.material, Anime) and each.material.role != "none" for each in looks):
        differing["characters"] = (
            "Faces and hair are not found, so they are shaded like any other surface. "
            "Skin and eyes need an override with a `role`."
        )
    if any(
        isinstance(each.material, MToon) and each.outline and each.outline.multiply
        for each in looks
    ):
        differing["MToon's ink"] = "The surface's colour tints it before shading, and not after."
    return differing


def unread_outline_parameters(look: Look, shader: Shader) -> tuple[str, ...]:
    """Those that the look sets and a target's outline shader never reads."""
    code, usual = without_comments(pruned(shader).text), Outline()
    return tuple(
        f"outline.{name}"
        for name in Outline.parameters
        if any(getattr(each, name) != getattr(usual, name) for each in look.outlines)
        and not re.search(rf"\.{name}\b|\b{name}_at\(", code)
    )


def _check_images(images: Sequence[ImageFile], root: PathLike | None) -> None:
    """Someone else's look file must not slip a private image into what the user ships."""
    roots = [] if root is None else [as_path(root)]
    if roots and not roots[0].is_dir():
        raise MissingFileError(f"The root {roots[0]} is not a folder. Check the path.")
    for image in images:
        if image.look_file is None:  # The user named it.
            continue
        allowed = (image.look_file.parent, *roots)
        if not any(real_path(image.path).is_relative_to(real_path(each)) for each in allowed):
            raise InvalidValueError(
                f"{image.look_file} uses {image.path}, which is outside its folder, so nothing "
                "was exported. Put the image beside the look, or allow a folder that holds it "
                "with --root (root=)."
            )


def _validate(shaders: Sequence[Shader], major: int) -> str | None:
    if naga := find_naga(major):
        for shader in shaders:
            run_naga(naga, shader)
        return f"naga-cli {naga.version} ({naga.path})"

    import wgpu

    from wgtoon.renderer.gpu.device import shared_gpu

    try:
        gpu = shared_gpu(None)
    except GpuError:
        needs = f"a GPU driver or `{install_command(major)}`"
        warnings.warn(f"The shaders were not checked: that needs {needs}.", WgtoonWarning, 4)
        return None
    with gpu.exclusive():
        for job in [gpu.compile(shader) for shader in shaders]:
            job.result()
    return f"the naga inside wgpu {wgpu.__version__}, as naga-cli was not found"
