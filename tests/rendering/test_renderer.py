"""Frames, caches and lifetimes."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import wgpu.backends.wgpu_native as native

import wgtoon as wt
from support import shapes
from support.pixels import assert_alike, centre
from wgtoon.renderer.gpu import adapters
from wgtoon.validation.drawing import draw

CAMERA = shapes.front_camera(4)
LOOK = wt.Look(wt.TwoBand(), wt.Outline(2))


@pytest.fixture
def calls(monkeypatch):
    """Starts recording the arguments of one of wgpu's methods."""

    def watch(owner, name):
        seen, original = [], getattr(owner, name)

        def spy(self, *arguments, **keywords):
            seen.append(arguments or keywords)
            return original(self, *arguments, **keywords)

        monkeypatch.setattr(owner, name, spy)
        return seen

    return watch


@pytest.mark.parametrize("size", [(1, 1), (3, 7), (65, 33), (257, 2)])
def test_any_size_gives_an_array_that_the_caller_owns(size):
    image = wt.render(shapes.scene_of(shapes.quad(900)), wt.TwoBand("red"), CAMERA, size=size)
    assert (image.shape, image.dtype) == ((size[1], size[0], 4), np.uint8)
    assert image.flags.owndata
    assert image.flags.writeable
    assert (image == (255, 0, 0, 255)).all()


def test_an_empty_scene_is_only_background():
    assert not wt.render(wt.Scene(), size=(8, 8)).any()


@pytest.mark.parametrize("size", [(48, 48), (1100, 1000)], ids=["batched", "one-by-one"])
def test_each_frame_shows_the_scene_as_its_shot_was_yielded(size):
    scene = shapes.scene_of(shapes.cube(0.4))
    box, ball = scene.nodes[0], scene.add(wt.Mesh(**shapes.sphere(0.3, 8)))

    def shots():
        for step in range(40 if size[0] < 100 else 6):
            if step % 3:
                box.transform = shapes.translation(step / 30) @ shapes.scaling(
                    1 if step % 5 else -1, 1, 1
                )
            ball.visible = step % 4 != 1
            scene.lights = [wt.Sun((np.cos(step), 1, 1))] * (1 + (step == 2))
            camera = wt.Camera.orthographic((step % 7, 1, 9), (0, 0, 0), 4)
            yield wt.Shot(camera) if step % 2 else camera

    with wt.Renderer(size) as renderer:
        one_by_one = [
            renderer.render(scene, LOOK, getattr(shot, "camera", shot)) for shot in shots()
        ]
        box.transform = np.eye(4)
        assert np.array_equal(list(renderer.frames(scene, LOOK, shots())), one_by_one)
    assert len({image.tobytes() for image in one_by_one}) == len(one_by_one)


@pytest.mark.parametrize("count", [4, 30_000], ids=["few", "too many to stage"])
def test_nodes_can_be_moved_all_at_once(count):
    scene, mesh = wt.Scene([wt.Sun((0, 0, 1), shadows=False)]), wt.Mesh(**shapes.quad(0.5))
    nodes = [scene.add(mesh) for _ in range(count)]

    def shots():
        for column in range(4):
            places = np.tile(shapes.translation(column - 1.5, 9), (count, 1, 1))
            places[-1, 1, 3] = 0
            scene.move(nodes, places)
            yield shapes.front_camera(1)

    images = np.array(list(wt.Renderer((4, 1)).frames(scene, wt.TwoBand(), shots())))
    assert (images[:, 0, :, 3] == 255 * np.eye(4)).all()


@pytest.mark.parametrize(
    ("transforms", "named"),
    [
        ([np.eye(4)], "Expected 2 4x4"),
        ([np.eye(4), np.full((4, 4), np.nan)], "NaN"),
        ([np.eye(4), shapes.translation(1).T], "Transpose"),
        ("far", "numbers"),
    ],
)
def test_a_bad_move_moves_nothing(transforms, named):
    scene = wt.Scene()
    nodes = [scene.add(wt.Mesh(**shapes.quad()), shapes.translation(7)) for _ in range(2)]
    with pytest.raises(wt.WgtoonError, match=named):
        scene.move(nodes, transforms)
    with pytest.raises(wt.WgtoonError, match="not one of this scene's"):
        wt.Scene().move(nodes, [np.eye(4)] * 2)
    assert [node.transform[0, 3] for node in nodes] == [7, 7]


@pytest.mark.parametrize(
    ("owner", "method", "raised", "seen"),
    [
        (native.GPURenderPassEncoder, "set_pipeline", KeyboardInterrupt(), KeyboardInterrupt),
        (native.GPUCommandEncoder, "finish", native.GPUValidationError("no room"), wt.GpuError),
    ],
    ids=["recording", "submitting"],
)
def test_a_batch_that_fails_leaves_no_stale_pose_or_shadow(
    monkeypatch, owner, method, raised, seen
):
    scene, renderer = wt.demo_scene(), wt.Renderer((64, 64))
    camera = wt.Camera.fit(scene)
    before = renderer.render(scene, None, camera)
    for node in scene.nodes:
        node.transform = shapes.scaling(0.9, 0.7, 0.9) @ node.transform

    def fail(*_):
        raise raised

    with monkeypatch.context() as patched:
        patched.setattr(owner, method, fail)
        with pytest.raises(seen):
            renderer.render(scene, None, camera)
    after = renderer.render(scene, None, camera)
    assert (after != before).any()
    assert (
        after == wt.render(pickle.loads(pickle.dumps(scene)), None, camera, size=(64, 64))
    ).all()


def test_generators_may_be_interleaved_or_abandoned():
    scenes = [shapes.scene_of(shapes.quad(), colors=color) for color in ("red", "blue")]
    renderer = wt.Renderer((16, 16))
    streams = [renderer.frames(scene, LOOK, [CAMERA] * 500) for scene in scenes]
    for _ in range(20):
        assert [centre(next(each)) for each in streams] == [[255, 0, 0, 255], [0, 0, 255, 255]]
    del streams
    gc.collect()
    assert centre(renderer.render(scenes[0], LOOK, CAMERA)) == [255, 0, 0, 255]


def test_a_closed_renderer_says_so_and_its_images_live_on():
    scene = shapes.scene_of(shapes.quad())
    with wt.Renderer((16, 16)) as renderer:
        image = renderer.render(scene, LOOK, CAMERA)
        stream = renderer.frames(scene, LOOK, [CAMERA] * 500)
        next(stream)
    with pytest.raises(wt.WgtoonError, match="closed"):
        list(stream)
    assert centre(image) == [255] * 4


def test_threads_get_their_own_pictures():
    def work(level):
        scene = shapes.scene_of(shapes.quad(), colors=f"#{level:02x}0000")
        return {centre(wt.render(scene, LOOK, CAMERA, size=(32, 32)))[0] for _ in range(25)}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, (50, 100, 150, 200))) == [{50}, {100}, {150}, {200}]


def test_equal_meshes_in_different_colours_are_one_draw(calls):
    scene = wt.Scene([wt.Sun((0, 0, 1), shadows=False)])
    for index in range(50):
        scene.add(
            wt.Mesh(**shapes.quad(0.5)),
            shapes.translation(index - 24.5),
            wt.TwoBand(f"#{5 * index:02x}0000"),
        )
    draws = calls(native.GPURenderCommandsMixin, "draw_indexed")
    image = wt.render(scene, None, shapes.front_camera(1), size=(50, 1))
    # One for the depth and one for the colour. The ink's composite has no instances.
    assert [each[1] for each in draws if len(each) > 1] == [50, 50]
    assert image[0, :, 0].tolist() == list(range(0, 250, 5))


def test_changing_a_look_or_a_node_uploads_no_mesh_and_builds_no_pipeline(calls):
    scene = shapes.scene_of(shapes.sphere(), texture=np.zeros((64, 64, 3), np.uint8))
    extra = scene.add(wt.Mesh(**shapes.sphere(0.5)))
    wt.render(scene, LOOK, CAMERA, size=(32, 32))
    pipelines, textures, buffers = (
        calls(native.GPUDevice, name)
        for name in ("create_render_pipeline", "create_texture", "create_buffer_with_data")
    )
    extra.visible, extra.transform = False, shapes.translation(1)
    wt.render(scene, wt.Look(wt.TwoBand(threshold=0.4), wt.Outline(9)), CAMERA, size=(32, 32))
    assert not pipelines
    assert not textures
    assert max(memoryview(each["data"]).nbytes for each in buffers) < 20_000


def test_a_dropped_scene_is_freed_at_once():
    scene = shapes.scene_of(shapes.sphere(rings=7))
    wt.render(scene, LOOK, size=(16, 16))
    geometry = weakref.ref(scene.nodes[0].mesh.geometry)
    gc.disable()
    try:
        del scene
        assert geometry() is None
    finally:
        gc.enable()


def test_scenes_and_looks_can_be_pickled():
    scene, look = wt.demo_scene(), wt.Look.load("anime")
    image = wt.render(scene, look, size=(96, 96))
    assert (wt.render(*pickle.loads(pickle.dumps((scene, look))), size=(96, 96)) == image).all()


@pytest.mark.parametrize(
    ("driver", "usable"),
    [
        ("3.3.0 NVIDIA 580.178.04", False),
        ("4.2 (Core Profile) Mesa 24.0.5", True),
        ("OpenGL ES 3.0 Mesa 22.3.6", False),
        ("4.6 (Core Profile) Mesa 23.2.1", True),
        ("OpenGL ES 3.2 NVIDIA 545.29.06", True),
    ],
)
def test_an_opengl_without_compute_shaders_is_passed_over(monkeypatch, driver, usable):
    card = adapters.Adapter("gl", "Card", "unknown", driver, None)
    software = adapters.Adapter("vulkan", "llvmpipe", "software", "Mesa", None)
    monkeypatch.setattr(adapters, "_found", lambda: (card, software))
    assert adapters.choose_adapter(None) is (card if usable else software)
    if not usable:
        with pytest.raises(wt.GpuError, match=r"Card gives .* without compute"):
            adapters.choose_adapter("gl")
        monkeypatch.setattr(adapters, "_found", lambda: (card,))
        with pytest.raises(wt.GpuError, match=r"without compute\. Install"):
            adapters.choose_adapter(None)


def test_opengl_draws_what_the_default_back_end_draws(opengl):
    renderer = wt.Renderer((200, 200), backend="gl")
    assert renderer.adapter.backend == "gl"
    # Validation opens devices of its own and drops them, which must not harm this one.
    draw(renderer.adapter, [])
    scene = wt.demo_scene()
    assert_alike(renderer.render(scene), wt.render(scene, size=(200, 200)), levels=2, share=0.995)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"size": (0, 10)}, "width in size must be at least 1"),
        ({"size": (10, 100_000)}, "height in size must be at most 32768"),
        ({"size": (10.5, 10)}, "whole number"),
        ({"size": 10}, "width, height"),
        ({"backend": "directx"}, "vulkan, metal, dx12, gl"),
        ({"background": "blurple"}, "not a colour"),
        ({"clip": "Run"}, "no clip called 'Run'"),
        ({"camera": (0, 0, 5)}, "Camera"),
        ({"look": wt.Toon}, "needs a material"),
    ],
)
def test_bad_options_are_named(options, named):
    with pytest.raises(ValueError, match=named) as raised:
        wt.render(wt.Scene(), **options)
    assert isinstance(raised.value, wt.WgtoonError)


def test_tinted_ink_is_the_same_on_every_run(corpus):
    knight = wt.load(corpus / "characters/Knight.glb")
    frames = wt.Renderer((128, 128)).frames(knight, None, [wt.Camera.fit(knight)] * 60)
    assert len({each.tobytes() for each in frames}) == 1
