"""Where tools and builds are kept between runs, and scratch files during one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wgsl.support.errors import FileAccessError, WgtoonError


def cache_folder() -> Path:
    """As in scripts/setup.sh."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("WGTOON_CACHE") or caches / "wgtoon").absolute()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. Failing to write there, as on a full disk, gives a message."""
    try:
        with tempfile.TemporaryDirectory(prefix="wgtoon-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except WgtoonError:
        raise
    except OSError as error:
        raise FileAccessError(
            f"Cannot write a temporary file: {error.strerror or error}. "
            "Free some space, or set TMPDIR to another folder."
        ) from None
