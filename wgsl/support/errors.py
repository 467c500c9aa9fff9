"""The errors a user can cause. They live in the lowest package so that all three share them."""

import difflib
import re
from collections.abc import Iterable

_MOST_NAMES_LISTED = 100
# Control codes, line separators, changes of text direction, and bytes that were not UTF-8.
_UNPRINTABLE = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, keep: str = "") -> str:
    """Escapes the characters that a terminal would obey or could not show, except `keep`."""

    def escaped(match: re.Match[str]) -> str:
        is_byte = "\udc80" <= match[0] <= "\udcff"
        spelling = f"\\x{ord(match[0]) & 255:x}" if is_byte else ascii(match[0])[1:-1]
        return match[0] if match[0] in keep else spelling

    return _UNPRINTABLE.sub(escaped, str(text))


class WgtoonError(Exception):
    """Base of every error that a user can cause. The message names the cause and the remedy."""

    def __str__(self) -> str:
        return printable(super().__str__(), keep="\n\t")


class InvalidValueError(WgtoonError, ValueError):
    """A value, or the content of a file, that cannot be used."""


class InvalidArgumentError(InvalidValueError, TypeError):
    """An argument of the wrong type, or a keyword that does not exist."""


class ReadOnlyError(WgtoonError, AttributeError):
    """An assignment that would have no effect."""


class MissingFileError(WgtoonError, FileNotFoundError):
    """A file that is not there."""


class FileAccessError(WgtoonError, OSError):
    """A file or folder that cannot be read or written."""


class ShaderError(WgtoonError, ValueError):
    """WGSL that does not compile."""


class GpuError(WgtoonError, RuntimeError):
    """No usable adapter, or a job that the adapter cannot do."""


class MissingToolError(WgtoonError, ImportError):
    """An optional package or program that the job needs."""


class ClusterError(WgtoonError, ConnectionError):
    """A Dask scheduler that cannot be reached."""


class WgtoonWarning(UserWarning):
    """Part of the input was left out or repaired."""

    def __str__(self) -> str:
        return printable(super().__str__())


def suggest(name: object, known: Iterable[str]) -> str:
    """The sentence that follows a rejected name: the nearest known one, or else all of them."""
    by_folded = {each.casefold(): each for each in known}
    if nearest := difflib.get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=0.7):
        return f'Did you mean "{printable(by_folded[nearest[0]])}"?'
    return list_choices(by_folded.values())


def list_choices(known: Iterable[str]) -> str:
    names = list(known)
    if not names:
        return "There are none."
    more = ", ..." if len(names) > _MOST_NAMES_LISTED else "."
    return f"Choose from: {printable(', '.join(names[:_MOST_NAMES_LISTED]))}{more}"
