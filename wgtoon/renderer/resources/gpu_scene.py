"""A scene in one structure of look: built once, and updated by buffer writes."""

import itertools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from wgsl.params.outline import Outline
from wgtoon.looks.look import Look
from wgtoon.renderer.draw.draw_list import DrawList
from wgtoon.renderer.draw.scene_pass import ScenePass
from wgtoon.renderer.draw.shaders import Lighting
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.resources.characters import Characters
from wgtoon.renderer.resources.instances import Instances
from wgtoon.renderer.resources.items import Items
from wgtoon.renderer.resources.materials import Style, plain_style, structure_of
from wgtoon.scene.pose import Pose
from wgtoon.scene.scene import Scene

_STRUCTURES_PER_SCENE = 4
_DERIVED_PER_STRUCTURE = 40
_serials = itertools.count()

_Made = TypeVar("_Made")


class GpuScene:
    def __init__(self, gpu: Gpu, pose: Pose, look: Look | None, live: bool) -> None:
        self.gpu, self.serial = gpu, next(_serials)
        self.layout = pose.layout
        self._items = Items(gpu, pose, look, live)
        self.characters = Characters(gpu, pose, self._items.all)
        self.items = self.characters.items
        self._ink_styles, numbers = _numbered(self._items)
        self.ink_styles = gpu.buffer(
            len(gpu.cached(plain_style).ink_row()) * max(len(self._ink_styles), 1),
            "STORAGE|COPY_DST",
        )
        self.instances = Instances(gpu, pose, self._items, numbers)
        self.reads_occlusion = any(each.structure.measures_occlusion for each in self._items.styles)
        self.opacities: tuple[float, ...] = ()
        self.outlines: tuple[Outline, ...] = ()
        self._look = Recorded()
        self._derived: dict[Hashable, object] = {}

    def update(self, recorder: Recorder, look: Look | None, pose: Pose) -> None:
        """Takes the expressions' values, and those of a look of the structure it was built for."""
        if not recorder.must_update(self._look, (look, pose.serial if pose.paints else None)):
            return
        for bound in self._items.bound:
            values = pose.paints.get(bound.part, bound.rest)
            bound.uniforms.update(recorder, values)
            if bound.style:
                bound.style.update(recorder, bound.look_with(values, look))
        if look:
            overrides = look.overrides
            for pattern, style in self._items.given.items():
                style.update(recorder, look if pattern is None else overrides[pattern])
        if self._ink_styles:
            recorder.write(self.ink_styles, b"".join(each.ink_row() for each in self._ink_styles))
        self.opacities = tuple(each.look.material.base_rgba[3] for each in self._ink_styles)
        self.outlines = tuple(filter(None, (each.look.outline for each in self._ink_styles)))

    def draw_list(self, scene_pass: ScenePass, lighting: Lighting) -> DrawList:
        return self.derived(_draw_list, scene_pass, lighting if scene_pass.lit else Lighting())

    def derived(self, make: Callable[..., _Made], *arguments: Hashable) -> _Made:
        """`make(self, *arguments)`, kept with the scene. It must not hold on to `self`."""
        key = (make, arguments)
        made = self._derived.pop(key) if key in self._derived else make(self, *arguments)
        self._derived[key] = made
        _keep_last(self._derived, _DERIVED_PER_STRUCTURE)
        return cast(_Made, made)


def _numbered(items: Items) -> tuple[list[Style], dict[Style, int]]:
    """The styles that are inked differently, and for every style the number of its like."""
    given, numbers = set(items.changing), {}
    rows: dict[object, tuple[int, Style]] = {}
    for style in items.styles:
        key = style if style in given else (style.look.outline, style.look.material.base_rgba[3])
        numbers[style] = rows.setdefault(key, (len(rows), style))[0]
    return [style for _, style in rows.values()], numbers


def _draw_list(scene: GpuScene, scene_pass: ScenePass, lighting: Lighting) -> DrawList:
    return DrawList(scene.gpu, scene.items, scene.instances.buffer, scene_pass, lighting)


class _Cache:
    """The last few structures of one scene as it is laid out now."""

    def __init__(self) -> None:
        self.built: dict[object, GpuScene] = {}
        self.latest: tuple[object, GpuScene] | None = None


def gpu_scene_for(gpu: Gpu, scene: Scene, pose: Pose, look: Look | None, live: bool) -> GpuScene:
    """What is built lasts until the scene is dropped, or a node is added, hidden or restyled."""
    caches = gpu.cached(_caches)
    cache = caches.get(scene) or caches.setdefault(scene, _Cache())
    asked = (pose.layout, pose.mirrored_key, look, live)
    if cache.latest and cache.latest[0] == asked:
        return cache.latest[1]
    looks = [(None, look), *look.overrides.items()] if look else []
    structure = tuple((pattern, structure_of(each, live)) for pattern, each in looks)
    key = (pose.layout, pose.mirrored_key, structure, look and look.flatten, live)
    # The new one is built before the old are dropped, so that it takes over their meshes.
    built = cache.built.pop(key, None) or GpuScene(gpu, pose, look, live)
    cache.built = {k: each for k, each in cache.built.items() if each.layout is pose.layout}
    cache.built[key], cache.latest = built, (asked, built)
    _keep_last(cache.built, _STRUCTURES_PER_SCENE)
    return built


def _keep_last(entries: dict[Any, Any], count: int) -> None:
    if len(entries) > count:
        del entries[next(iter(entries))]


def _caches(_: Gpu) -> WeakKeyDictionary[Scene, _Cache]:
    return WeakKeyDictionary()
