"""Where tools and builds are kept between runs."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """As in scripts/setup.sh."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("WGTOON_CACHE") or caches / "wgtoon").absolute()
