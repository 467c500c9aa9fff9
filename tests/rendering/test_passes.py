"""The frame's passes, and what is built again or freed when a look or a scene changes."""

import gc
import weakref

import numpy as np
import pytest
import wgpu.backends.wgpu_native as native

import wgtoon as wt
from support import shapes
from support.pixels import centre
from wgsl.compose.structs import Member, Struct
from wgtoon.renderer.gpu import device, recorder
from wgtoon.renderer.gpu.recorder import Recorder
from wgtoon.renderer.resources import meshes

CAMERA = shapes.front_camera(4)
SIZE = (32, 32)


@pytest.fixture
def labels(monkeypatch):
    """The labels of the GPU's passes, in the order that they are recorded."""
    seen, render_pass, compute_pass = [], Recorder.render_pass, Recorder.compute_pass

    def render(self, attachments):
        begun = render_pass(self, attachments)
        seen.append(attachments.label)
        return begun

    def compute(self, label):
        begun = compute_pass(self, label)
        seen.append(label)
        return begun

    monkeypatch.setattr(Recorder, "render_pass", render)
    monkeypatch.setattr(Recorder, "compute_pass", compute)
    return seen


@pytest.fixture
def made(monkeypatch):
    """The names of the device's `create_` methods, each time that one is called."""
    seen = []
    for name in dir(native.GPUDevice):
        if name.startswith("create_") and name != "create_command_encoder":

            def spy(*arguments, _name=name, _real=getattr(native.GPUDevice, name), **keywords):  # noqa: B008
                seen.append(_name)
                return _real(*arguments, **keywords)

            monkeypatch.setattr(native.GPUDevice, name, spy)
    return seen


def test_a_plain_frame_is_one_pass(labels):
    ball = shapes.scene_of(shapes.sphere(rings=8))
    wt.render(ball, wt.TwoBand(), CAMERA, size=SIZE, antialias=False)
    assert labels == ["forward"]


def test_lines_and_occlusion_share_one_prepass(labels):
    look = wt.Look(wt.Layered(), lines=wt.Lines())
    wt.render(shapes.scene_of(shapes.cube()), look, CAMERA, size=SIZE, antialias=False)
    assert {"occlusion", "lines"} <= set(labels)
    assert labels.count("geometry") == 1
    assert not {"front faces", "emission"} & set(labels)


def tuned(step):
    """Every kind of value differs with `step`, and nothing structural does."""
    amount = 0.1 + step / 10
    tones = [[0, (amount, 0, 0)], [0.5, "white"]]
    return wt.Look(
        wt.Ramp(tones=tones, base_color=(1, amount, 1), emission_strength=2 + amount),
        wt.Outline(2 + amount / 9, (0, 0, amount)),
        {"Staff": wt.TwoBand(threshold=amount, base_color=(amount, 1, 1, 0.6))},
        lines=wt.Lines(color=(amount, 0, 0)),
        bloom=wt.Bloom(strength=amount),
        ground=wt.Ground((0, 0, 0, amount)),
    )


def test_a_changed_value_creates_nothing_and_draws_no_shadow_again(made, labels):
    scene, renderer = wt.demo_scene(), wt.Renderer((96, 96))
    camera = wt.Camera.fit(scene)
    first = renderer.render(scene, tuned(0), camera)
    made.clear()
    labels.clear()
    changed = renderer.render(scene, tuned(5), camera)
    assert made == []
    assert "shadows" not in labels
    assert (changed != first).any()
    assert (changed == wt.Renderer((96, 96)).render(wt.demo_scene(), tuned(5), camera)).all()


def test_looks_that_take_turns_on_one_scene_keep_their_own_values():
    scene, renderer = shapes.scene_of(shapes.quad()), wt.Renderer((512, 512))
    colors = ("#ff4000", "#0040ff")
    streams = [renderer.frames(scene, wt.TwoBand(each), [CAMERA] * 60) for each in colors]
    for _ in range(30):
        assert [centre(next(each)) for each in streams] == [[255, 64, 0, 255], [0, 64, 255, 255]]


def test_the_pipelines_of_dropped_looks_are_freed(monkeypatch):
    monkeypatch.setattr(device, "_RECENT_OBJECTS", 8)
    monkeypatch.setattr(device, "_gpus", {})
    alive, create = weakref.WeakSet(), native.GPUDevice.create_render_pipeline

    def spy(*arguments, **keywords):
        alive.add(pipeline := create(*arguments, **keywords))
        return pipeline

    monkeypatch.setattr(native.GPUDevice, "create_render_pipeline", spy)
    for bits in range(24):
        tint, direction = [bits >> at & 1 for at in range(3)], [bits >> 3 & 1, bits >> 4, 1]
        material = wt.TwoBand(shadow_tint=tint, light_direction=direction)
        wt.Renderer(SIZE).render(shapes.scene_of(shapes.quad()), material, CAMERA)
    gc.collect()
    assert 0 < len(alive) <= 8


@pytest.fixture
def pages(monkeypatch):
    """The living pages of meshes that are made from now on, and the bytes of all that were."""
    alive, uploaded, build = weakref.WeakSet(), [], meshes.Page.__init__

    def spy(self, gpu, contents):
        build(self, gpu, contents)
        alive.add(self)
        uploaded.append(self.byte_count)

    monkeypatch.setattr(meshes.Page, "__init__", spy)
    return alive, uploaded


@pytest.mark.parametrize("hides", [True, False])
def test_a_growing_scene_holds_and_uploads_little_more_than_it_shows(pages, monkeypatch, hides):
    monkeypatch.setattr(meshes, "_SPARE_BYTES", 0)
    alive, uploaded = pages
    scene, renderer = wt.Scene([wt.Sun((0, 0, 1), shadows=False)]), wt.Renderer(SIZE)
    for step in range(64):
        if hides and step:
            scene.nodes[-1].visible = False
        node = scene.add(wt.Mesh(**shapes.quad(z=step / 64), colors=f"#{4 * step:02x}0000"))
        assert centre(renderer.render(scene, wt.TwoBand(), CAMERA)) == [4 * step, 0, 0, 255]
    one = node.mesh.geometry.byte_count
    assert sum(page.byte_count for page in alive) <= one * (4 if hides else 64)
    assert len(alive) <= 7
    assert sum(uploaded) <= 64 * 7 * one


def test_no_submit_holds_more_passes_than_metal_allows(labels, monkeypatch):
    counts, submit = [], Recorder._submit

    def spy(self):
        counts.append(len(labels) - sum(counts))
        submit(self)

    monkeypatch.setattr(Recorder, "_submit", spy)
    scene = shapes.scene_of(shapes.cube())
    scene.lights = [wt.PointLight((1.2, at / 8, 0)) for at in range(8)]

    def shots():
        for step in range(16):
            scene.nodes[0].transform = shapes.rotation(step, "y")
            yield CAMERA

    renderer = wt.Renderer(SIZE)
    images = list(renderer.frames(scene, wt.TwoBand(), shots()))
    assert sum(counts) > 16 * 48
    assert max(counts) == recorder.MOST_PASSES == 500
    assert (images[-1] == wt.Renderer(SIZE).render(scene, wt.TwoBand(), CAMERA)).all()


def test_a_struct_is_laid_out_by_wgsls_rules():
    inner = Struct("Inner", a=Member("f32"), b=Member("vec3f"), c=Member("u32"), d=Member("vec2f"))
    assert [inner.offset(name) for name in "abcd"] == [0, 16, 28, 32]
    assert inner.size == 48
    packed = inner.pack(d=(5, 6), c=7, b=(2, 3, 4), a=1)
    assert np.frombuffer(packed, np.float32)[[0, 4, 5, 6, 8, 9]].tolist() == [1, 2, 3, 4, 5, 6]
    assert np.frombuffer(packed, inner.dtype)["c"] == 7

    outer = Struct("Outer", first=Member("f32"), rest=Member(inner, "Two of them.", 2))
    assert (outer.offset("rest"), outer.size) == (16, 112)
    assert outer.source.text.endswith("    /// Two of them.\n    rest: array<Inner, 2>,\n}\n")


def test_a_users_names_may_be_the_same_as_the_hosts(tmp_path):
    (tmp_path / "mine.wgsl").write_text(
        "struct Style {\n    view: f32,\n}\nconst view = 1.0;\n"
        "fn luminance(style: Style) -> f32 { return style.view; }\n"
        "fn shade(s: Surface) -> vec3f { return vec3f(0.0, luminance(Style(view)), 0.0); }\n"
    )
    model = type("Mine", (wt.Material,), {"shader": tmp_path / "mine.wgsl"})
    image = wt.render(shapes.scene_of(shapes.quad()), model(), CAMERA, size=SIZE)
    assert centre(image) == [0, 255, 0, 255]
