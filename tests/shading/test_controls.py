"""Every control does something, and the ones that no formula test reaches do the right thing."""

import numpy as np
import pytest

import wgsl.models
import wgtoon as wt
from support import probe, shapes
from support.dolls import CHARACTER_CONTROLS
from support.gltf import NEAREST, Gltf
from support.pixels import centre, colors_in, to_levels
from wgsl.params.color import UNPAINTED_COLOR
from wgsl.params.kinds import CHOICE, COLOR, RAMP, SWITCH, TEXTURE, VECTOR

linear = wt.Color.linear
CHECKS = np.random.default_rng(0).integers(0, 256, (4, 4, 4), np.uint8)
# Settings under which every term is at work.
BUSY = {
    wt.Anime: {
        "threshold_map": CHECKS,
        "terminator_tint": "red",
        "rim_color": "gold",
        "deep_tint": "teal",
    },
    wt.DualTone: {},
    wt.Hatch: {"ink_color": "navy"},
    wt.Layered: {
        "metalness": 0.3,
        "rim_width": 0.7,
        "occlusion_contrast": 5,
        "emission_strength": 0.1,
        "line_threshold": 0.15,
        "subsurface_depth": 2,
        "subsurface_ramp": [(0, "black"), (0.2, "grey"), (0.3, "white")],
    },
    wt.MToon: {
        "shade_color": "navy",
        "sky_color": "teal",
        "rim_color": "gold",
        "matcap": CHECKS // 2,
        "shading_shift_map": CHECKS,
        "uv_scroll_x_speed": 0.1,
        "uv_rotation_speed": 0.3,
    },
    wt.MultiTone: {},
    wt.Ramp: {
        "emission_strength": 0.1,
        "normal_map": CHECKS | np.uint8([0, 0, 224, 0]),
        "specular_amount": 4,
    },
    wt.Toon: {"glossiness": 8},
    wt.TwoBand: {"threshold_map": CHECKS},
}


def another(parameter, value):
    if parameter.kind is CHOICE:
        return parameter.choices[1:]
    if parameter.range:
        return [max(parameter.range, key=lambda end: abs(end - value))]
    by_kind = {
        COLOR: "#20e080",
        VECTOR: (-3, -1, 2),
        RAMP: ["red", "blue"],
        TEXTURE: CHECKS[::-1].copy(),
        SWITCH: not value,
    }
    return [by_kind[parameter.kind]]


@pytest.mark.parametrize("name", wgsl.models.__all__)
def test_every_control_changes_the_picture(name):
    model = getattr(wt, name)
    ball = shapes.sphere(rings=24)
    scene = shapes.scene_of(
        ball,
        (-0.7, 0.6, 0.5),
        colors=np.hstack([ball["uvs"], ball["uvs"][:, ::-1]]) * (0.5, 0.5, 0.5, 0)
        + (0.4, 0.4, 0.4, 1),
    )
    scene.add(
        wt.Mesh(**shapes.sphere(0.5, 12), texture=CHECKS | np.uint8([64, 64, 64, 255])),
        shapes.translation(0.7, -0.5, 0.7),
    )
    scene.lights = [wt.Sun((-0.7, 0.6, 0.5))]
    scene.add(wt.Mesh(**shapes.sphere(0.15, 4)), shapes.translation(-0.9, 0.4, 0.9))
    scene.lights.append(wt.Sun((0.3, 0, -1), intensity=0.5, shadows=False))
    scene.lights.append(wt.PointLight((-1, -1, 1.5), intensity=0.6, shadows=False))
    scene.add(wt.Mesh(**shapes.quad(0.2), colors=UNPAINTED_COLOR), shapes.translation(-1, 1))
    scene.add(wt.Mesh(**shapes.quad(0.2), colors="#101010"), shapes.translation(1, 1))
    renderer, shot = (
        wt.Renderer((64, 64), antialias=False),
        wt.Shot(shapes.front_camera(), time=1.3),
    )

    def drawn(material):
        # `draw` shares one pipeline among all values, which keeps this quick.
        texture = renderer.draw(scene, material, shot)
        return bytes(
            texture._device.queue.read_texture(
                {"texture": texture}, {"bytes_per_row": 256}, texture.size
            )
        )

    busy = model(**BUSY[model])
    # These read an alpha that is 1 all over this scene; the next tests cover them.
    exempt = {("threshold_channel", "none"), ("emission_mask", "alpha")}
    before = drawn(busy)
    for key, parameter in model.parameters.items():
        if model is wt.Anime and key in CHARACTER_CONTROLS:
            continue
        for value in another(parameter, getattr(busy, key)):
            if (key, str(value)) not in exempt:
                assert drawn(busy.replace(**{key: value})) != before, (key, value)


def flat(material, shape=None, sun=(0, 0, 1), size=8, time=0, **options):
    scene = shapes.scene_of(shape or shapes.quad(), sun, **options)
    return wt.render(
        scene, material, shapes.front_camera(2), size=(size, size), time=time, antialias=False
    )


@pytest.mark.parametrize("name", sorted(set(wgsl.models.__all__) - {"Layered"}))
def test_by_default_full_light_shows_the_authored_colour(name):
    facing_sun = np.array([(0.6, 0, 0.8)])
    color = probe.shade(
        getattr(wt, name)(),
        normal=facing_sun,
        light=facing_sun,
        to_eye=[(-0.28, 0, 0.96)],
        albedo=[(0.2, 0.5, 0.9)],
    )
    assert color[0] == pytest.approx([0.2, 0.5, 0.9], abs=1e-6)


@pytest.mark.parametrize(
    ("cosine", "levels"),
    [
        (-0.1, (123.6, 89.0, 169.6)),
        (-0.05, (159.7, 130.5, 169.6)),
        (0, (187.5, 159.7, 169.6)),
        (0.05, (210.8, 183.3, 169.6)),
        (0.1, (231.1, 203.4, 169.6)),
    ],
)
def test_mtoon_gives_the_specifications_values(cosine, levels):
    material = wt.MToon(linear(0.8, 0.6, 0.4), shade_color=linear(0.2, 0.1, 0.4))
    assert centre(flat(material, sun=((1 - cosine**2) ** 0.5, 0, cosine)))[:3] == pytest.approx(
        levels, abs=1
    )


def test_mtoon_ignores_vertex_colours_and_puts_up_at_the_top_of_a_matcap():
    matcap = np.zeros((8, 8, 3), np.uint8)
    matcap[:4, :4] = 255
    material = wt.MToon("black", shade_color="black", matcap=matcap)
    image = flat(material, shapes.sphere(), colors=np.full((97 * 193, 3), 0.5))
    assert image[2::3, 2::3, 0].tolist() == [[255, 0], [0, 0]]


def test_mtoon_scrolls_and_turns_the_base_texture():
    quarters = np.repeat(np.repeat(np.uint8([[10, 20], [30, 40]]), 8, 0), 8, 1)
    seen = [
        flat(wt.MToon(**speed), texture=quarters, time=1)[2::4, 2::4, 0].tolist()
        for speed in ({"uv_scroll_x_speed": 0.5}, {"uv_rotation_speed": np.pi / 2})
    ]
    assert seen == [[[20, 10], [40, 30]], [[30, 10], [40, 20]]]


def test_a_painted_threshold_moves_the_shadow_and_a_channel_is_not_a_colour():
    sun, dark = (0.8, 0, 0.6), wt.TwoBand(shadow_tint="black", softness=0)
    # N·L is 0.6 and the threshold 0.1, so the shadow begins at an offset of -0.5: a quarter grey.
    for grey, level in ((60, 0), (68, 255)):
        assert centre(flat(dark.replace(threshold_map=np.uint8([[grey]])), sun=sun))[0] == level
    for share, level in ((0.24, 0), (0.26, 255)):
        colors = np.tile((0, to_levels(share) / 255, 0), (4, 1))
        assert (
            centre(flat(dark.replace(threshold_channel="green"), sun=sun, colors=colors))[0]
            == level
        )


def test_grey_tone_images_are_intensities():
    material = wt.MultiTone(diffuse_tones=np.uint8([[64, 128]]), specular_tones=["black"])
    assert centre(flat(material))[0] == pytest.approx(to_levels(128 / 255), abs=1)


def test_the_emission_mask_can_be_the_base_textures_alpha(tmp_path):
    gltf = Gltf()
    texture = gltf.texture([[(255, 255, 255, 0), (255, 255, 255, 255)]], **NEAREST)
    gltf.node(mesh=gltf.mesh(**shapes.quad(), material=gltf.material(texture=texture)))
    material = wt.Ramp(
        emission_mask="alpha", emission_strength=1, emission_color="red", show="emission"
    )
    image = wt.render(gltf.load(tmp_path), material, shapes.front_camera(1), size=(2, 1))
    assert image.tolist() == [[[0, 0, 0, 255], [255, 0, 0, 255]]]


def test_a_materials_own_normal_map_tilts_right_for_red_and_up_for_green():
    material = wt.Ramp(tones=[(0, "black"), (0.5, "white")], show="diffuse")
    for texel, sun in (((218, 128, 218), (1, 0, 0)), ((128, 218, 218), (0, 1, 0))):
        tilted = material.replace(normal_map=np.uint8([[texel]]))
        assert [centre(flat(tilted, sun=np.multiply(sun, sign)))[0] for sign in (1, -1)] == [255, 0]


@pytest.mark.parametrize("style", ["hatch", "cross_hatch", "halftone"])
@pytest.mark.parametrize("cover", [0.2, 0.45, 0.8])
def test_a_pattern_inks_its_share_of_the_paper(style, cover):
    image = flat(
        wt.Hatch(style=style, shadow_cover=cover, ink_color="black", angle=33),
        sun=(0, 0, -1),
        size=256,
    )
    assert colors_in(image) == {(0, 0, 0, 255), (255, 255, 255, 255)}
    assert 1 - image[..., 0].mean() / 255 == pytest.approx(cover, abs=0.01)


@pytest.mark.parametrize("style", ["hatch", "cross_hatch", "stipple", "halftone"])
def test_patterns_do_not_shimmer_as_the_model_turns(style):
    frames = [
        wt.render(
            shapes.scene_of(shapes.sphere(1.5), (-1, 1, 0.3), shapes.rotation(turn, "y")),
            wt.Hatch(style=style),
            shapes.front_camera(2),
            size=(96, 96),
        )
        for turn in (0, 1.3)
    ]
    assert frames[0][..., 0].std() > 20
    assert np.abs(frames[0].astype(int) - frames[1]).max() <= 6
