"""Input past these limits is refused. docs/formats.md lists them."""

from wgsl.support.errors import InvalidValueError

FILE_BYTES = 4 * 1024**3
LOOK_FILE_BYTES = 1024**2
IMAGE_SIDE = 32768
IMAGE_PIXELS = 2**29
NODES = 1_000_000
LIGHTS = 16
SPRING_JOINTS = 10_000
SPRING_COLLIDERS = 1_000
FRAMES = 1_000_000
# These two keep each of a mesh's arrays inside the 128 MiB binding that every adapter offers.
MESH_VERTICES = 8_000_000
MESH_TRIANGLES = 11_000_000
SCENE_TRIANGLES = 200_000_000


def enforce(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InvalidValueError(f"Too many {what}: {count:,}. The limit is {limit:,}.")
