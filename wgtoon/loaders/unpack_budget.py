"""Refuses decompression bombs: small files that unpack to far more than a real model would."""

from dataclasses import dataclass

from wgsl.support.errors import InvalidValueError

GEOMETRY_BYTES = 256 * 1024**2
TEXTURE_BYTES = 1024**3
EXPANSION = 300
MOST_BYTES = 16 * 1024**3


@dataclass
class UnpackBudget:
    """Starts at a size that any file may reach, and grows with each byte that is read."""

    what: str
    allowed: int
    spent: int = 0

    def grow(self, file_bytes: int) -> None:
        self.allowed = min(self.allowed + EXPANSION * file_bytes, MOST_BYTES)

    def spend(self, byte_count: int) -> None:
        """Call this before allocating."""
        if byte_count < 0:
            raise InvalidValueError("It gives a negative count or size.")
        if self.spent + byte_count > self.allowed:
            raise InvalidValueError(
                f"Its {self.what} would unpack to more than {self.allowed // 1024**2:,} MiB, the "
                "limit for a model of its size. Export it again with less, or in several files."
            )
        self.spent += byte_count
