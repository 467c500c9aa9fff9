"""How a look file's references lead to images, and which reference to write for an image."""

import os
from contextlib import suppress
from pathlib import Path

from wgsl.params.textures import ImageFile
from wgsl.support.files import as_path, real_path


def locate_image(look_file: Path, reference: str) -> ImageFile:
    """A look file that is a link has two folders: the link's own is tried first."""
    found = [
        ImageFile(real_path(each.parent / as_path(spelling)), each, reference)
        for each in (look_file.absolute(), real_path(look_file))
        for spelling in (reference.replace("\\", "/"), reference)
    ]
    return next((each for each in found if os.path.isfile(each)), found[0])  # noqa: PTH113


def reference_to(image: ImageFile, look_file: Path) -> str:
    """The most portable reference that leads to the image, by either name of a linked look file."""
    real_file, real_image = real_path(look_file), real_path(image.path)
    references = [image.reference] if image.reference else []
    for target in (image.path, real_image):
        with suppress(ValueError):  # On Windows no relative path leads to another drive.
            references.append(Path(os.path.relpath(target, real_file.parent)).as_posix())
    for reference in references:
        if all(locate_image(each, reference).path == real_image for each in (look_file, real_file)):
            return reference
    return real_image.as_posix()
