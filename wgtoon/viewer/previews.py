"""The pictures that a notebook shows for a scene and for a look."""

from functools import cache

from wgtoon.core.images import encode_image
from wgtoon.demo import demo_scene
from wgtoon.looks.look import Look
from wgtoon.renderer.renderer import render
from wgtoon.scene.scene import Scene

_SIZE = (480, 480)
_shared_demo = cache(demo_scene)


def scene_png(scene: Scene, look: Look | None = None) -> bytes:
    return encode_image(render(scene, look, size=_SIZE), ".png")


def look_png(look: Look) -> bytes:
    return scene_png(_shared_demo(), look)
