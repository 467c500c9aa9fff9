"""The functions that a model defines and every host must call."""

from wgsl.compose.prune import unused_functions
from wgsl.compose.shader import Shader
from wgsl.support.errors import ShaderError

HOOKS = ("shade", "moved_uv")


def check_hooks(shader: Shader) -> None:
    """A host that forgets one still compiles, and draws the wrong picture."""
    if forgotten := [name for name in unused_functions(shader) if name in HOOKS]:
        host = shader.sources[0].name
        raise ShaderError(f"The host {host} never calls the model's {' or '.join(forgotten)}.")
