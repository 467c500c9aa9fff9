"""Finds the images that an FBX, Collada or PMX file names, so that no output replaces them.

Assimp lists only those that its materials use, so the file's own bytes are searched.
"""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from wgtoon.core.references import References

# Other kinds of image are never written. The first match wins, so .tiff comes before .tif.
_ENDINGS = (".exr", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".tga", ".tiff", ".tif", ".webp")
# A name follows a quote, a tag, or the zero bytes that end its length.
_BEFORE_NAME = re.compile(r'[\0">]')
_LONGEST_NAME_BYTES = 2048


def note_images(data: bytes, references: References) -> None:
    names = {*_names(data, "utf-8", "surrogateescape"), *_names(data, "utf-16-le", "replace")}
    # Collada writes a name as a URI within XML.
    for name in names | {unquote(html.unescape(each), errors="surrogateescape") for each in names}:
        references.note(name)


def _names(data: bytes, encoding: str, errors: str) -> Iterator[str]:
    endings = b"|".join(re.escape(each.encode(encoding)) for each in _ENDINGS)
    for match in re.finditer(endings, data, re.IGNORECASE):
        # An even number of bytes keeps UTF-16's pairs together.
        start = max(match.end() - _LONGEST_NAME_BYTES, match.end() % 2)
        yield _BEFORE_NAME.split(data[start : match.end()].decode(encoding, errors))[-1].strip()
