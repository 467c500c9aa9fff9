"""Materials, lights, cameras, scenes and compression."""

import io
import math
import pickle
import sys

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from loading import samples
from loading.samples import PIXELS, add_light, quad
from support import shapes
from support.gltf import NEAREST, Gltf
from support.pixels import centre
from wgtoon.scene.points import posed_points

QUARTER_TURN_ABOUT_Y = [0, 0.5**0.5, 0, 0.5**0.5]


def drawn(scene, size=5):
    material = wt.TwoBand(shadow_tint="black")
    return wt.render(scene, material, shapes.front_camera(2), size=(size, size), antialias=False)


def first_mesh(scene):
    return next(node.mesh for node in scene.nodes if node.mesh)


def paint_of(gltf, folder, **material):
    quad(gltf, material=gltf.material(**material))
    return first_mesh(gltf.load(folder)).parts[0].paint


def test_emission_is_factor_times_strength_times_a_map_on_its_own_uvs(tmp_path):
    gltf = Gltf()
    material = gltf.material(
        texture=gltf.texture([[(0, 0, 0)]]),
        emissiveFactor=[0.25, 0.125, 0.25],
        emissiveTexture=gltf.texture([[(255, 255, 0), (0, 0, 255)]], **NEAREST) | {"texCoord": 1},
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    )
    mirrored = {"TEXCOORD_1": gltf.accessor(1 - shapes.quad()["uvs"])}
    image = drawn(quad(gltf, material=material, attributes=mirrored).load(tmp_path), size=2)
    assert image[0, :, :3] == pytest.approx(np.array([(0, 0, 255), (255, 187.5, 0)]), abs=1)


def test_a_third_uv_set_is_reported(tmp_path):
    gltf = Gltf()
    base, normal, glow = (gltf.texture(PIXELS) | {"texCoord": n} for n in range(3))
    fields = {"normalTexture": normal, "emissiveTexture": glow, "emissiveFactor": [1, 1, 1]}
    with pytest.warns(wt.WgtoonWarning, match="UV sets"):
        paint_of(gltf, tmp_path, texture=base, **fields)


@pytest.mark.parametrize(("shade_unlit", "level"), [(False, 255), (True, 0)])
def test_unlit_materials_ignore_the_light_unless_told_otherwise(tmp_path, shade_unlit, level):
    gltf = Gltf()
    quad(gltf, material=gltf.material(extensions={"KHR_materials_unlit": {}}))
    scene = wt.load(gltf.save(tmp_path), shade_unlit=shade_unlit)
    scene.lights = [wt.Sun((0, 0, -1))]
    assert centre(drawn(scene))[0] == level


@pytest.mark.parametrize(
    ("diffuse", "color"), [([0.5, 0, 0, 1], (0.5, 0, 0, 1)), ([0, 0, 0, 1], (1, 0.75, 0.25, 1))]
)
def test_specular_glossiness_gives_paint_its_diffuse_and_metal_its_specular(
    tmp_path, diffuse, color
):
    glossy = {"diffuseFactor": diffuse, "specularFactor": [1, 0.75, 0.25]}
    extensions = {"KHR_materials_pbrSpecularGlossiness": glossy}
    assert paint_of(Gltf(), tmp_path, extensions=extensions).color == color


def test_glass_is_seen_through(tmp_path):
    glass = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    paint = paint_of(Gltf(), tmp_path, extensions=glass)
    assert (paint.alpha_mode, paint.color[3]) == ("blend", 0.25)


@pytest.mark.parametrize("kind", ["directional", "point", "spot"])
@pytest.mark.parametrize("intensity", [0.01, 54351])
def test_a_key_light_of_any_strength_shows_the_authored_colour(tmp_path, kind, intensity):
    gltf = Gltf()
    quad(gltf, material=gltf.material((0.5, 0.5, 0.5, 1)))
    add_light(gltf, {"type": kind, "intensity": intensity, "range": 9}, translation=[0, 0, 7])
    assert centre(drawn(wt.load(gltf.save(tmp_path))))[:3] == pytest.approx([187.5] * 3, abs=1)


def test_lights_are_placed_by_their_nodes_and_scaled_together(tmp_path):
    gltf = quad(Gltf())
    cone = {"innerConeAngle": math.pi / 18, "outerConeAngle": math.pi / 6}
    add_light(gltf, {"type": "spot", "intensity": 500, "spot": cone}, translation=[0, 0, 5])
    add_light(gltf, {"type": "directional", "intensity": 100, "color": [1, 0.5, 0]})
    add_light(gltf, {"type": "point", "intensity": 10**9}, translation=[0, 3, 0])
    gltf.node(children=[1, 2], rotation=QUARTER_TURN_ABOUT_Y)
    lights = {type(light): light for light in wt.load(gltf.save(tmp_path)).lights}
    sun, spot = lights[wt.Sun], lights[wt.SpotLight]
    assert sun.radiance == (1, 0.5, 0)
    assert (*sun.direction, *spot.direction) == pytest.approx((1, 0, 0) * 2)
    assert spot.position == pytest.approx((5, 0, 0))
    assert (spot.intensity, spot.inner_angle, spot.outer_angle) == pytest.approx((5, 10, 30))
    assert lights[wt.PointLight].intensity == pytest.approx(9)  # As bright as the sun, 3 away.


def test_the_brightest_lights_are_kept(tmp_path):
    gltf = quad(Gltf())
    for intensity in range(1, 21):
        add_light(gltf, {"type": "directional", "intensity": intensity})
    with pytest.warns(wt.WgtoonWarning, match="20 lights"):
        lights = wt.load(gltf.save(tmp_path)).lights
    assert sorted(20 * light.intensity for light in lights) == pytest.approx(range(5, 21))


def test_lights_that_are_all_off_leave_the_default_sun(tmp_path):
    gltf = quad(Gltf())
    add_light(gltf, {"type": "point", "intensity": 0})
    assert wt.load(gltf.save(tmp_path)).lights == [wt.Sun()]


def test_cameras_look_along_their_nodes(tmp_path):
    gltf = quad(Gltf())
    wide = gltf.add("cameras", type="perspective", perspective={"yfov": math.pi / 2}, name="Wide")
    flat = gltf.add("cameras", type="orthographic", orthographic={"xmag": 9, "ymag": 1.5})
    gltf.node(camera=wide, translation=[4, 1, 0], rotation=QUARTER_TURN_ABOUT_Y, scale=[3, 3, 3])
    gltf.node(camera=flat, translation=[0, 0, 2])
    cameras = gltf.load(tmp_path).cameras
    assert cameras["1"] == wt.Camera.orthographic((0, 0, 2), (0, 0, 0), 3)
    side = cameras["Wide"]
    assert (*side.position, *side.target, *side.up, side.fov) == pytest.approx(
        (4, 1, 0, 0, 1, 0, 0, 1, 0, 90), abs=1e-9
    )


def test_up_z_turns_meshes_lights_and_cameras(tmp_path):
    gltf = quad(Gltf())
    gltf.json["nodes"][0]["translation"] = [1, 2, 3]
    add_light(gltf, {"type": "directional"})
    lens = gltf.add("cameras", type="perspective", perspective={"yfov": 1})
    gltf.node(camera=lens, translation=[0, 0, 9])
    scene = wt.load(gltf.save(tmp_path), up="Z")
    assert next(posed_points(scene.pose())).mean(axis=0) == pytest.approx((1, 3, -2))
    assert (scene.lights[0].direction, scene.cameras["0"].position) == ((0, 1, 0), (0, 9, 0))
    with pytest.raises(wt.InvalidValueError, match='"y" or "z"'):
        wt.load(gltf.save(tmp_path), up="w")


@pytest.fixture
def two_scenes(tmp_path):
    gltf = quad(quad(quad(Gltf())))
    gltf.node(mesh=0, extensions={"KHR_node_visibility": {"visible": False}})
    gltf.json["scenes"] = [{"nodes": [0]}, {"nodes": [1, 2, 3], "name": "Night"}]
    return gltf.save(tmp_path)


def test_a_scene_is_chosen_by_number_or_name(two_scenes):
    counts = [wt.load(two_scenes, scene=each).triangle_count for each in (None, 1, "1", "Night")]
    assert counts == [2, 4, 4, 4]
    with pytest.raises(wt.InvalidValueError, match='Did you mean "Night"'):
        wt.load(two_scenes, scene="nigt")


def test_the_command_line_passes_its_choices_on(two_scenes, tmp_path, cli, cli_error):
    def coverage(*options):
        view = ("--size=96", "--yaw=0", "--pitch=90", "--ortho", "--set=outline.width=0")
        cli("render", two_scenes, "-o", tmp_path / "a.png", *view, *options)
        return np.asarray(Image.open(tmp_path / "a.png"))[..., 3].mean() / 255

    assert coverage() < 0.1 < 0.3 < coverage("--up=z", "--scene=Night", "--shade-unlit")
    assert "no scene" in cli_error("render", two_scenes, "-o", tmp_path / "a.png", "--scene=7")


@pytest.mark.parametrize("encoding", [{}, {"preserve_order": True}, {"create_metadata": True}])
def test_draco_gives_the_same_triangles(tmp_path, encoding):
    def middles(positions, faces):
        return sorted(positions[faces].sum(axis=1).round(2).tolist())

    mesh, cube = first_mesh(samples.draco(**encoding).load(tmp_path)), shapes.cube()
    assert np.allclose(
        middles(mesh.positions, mesh.faces), middles(cube["positions"], cube["faces"])
    )


def test_meshopt_filters_are_undone(tmp_path):
    mesh, shape = first_mesh(samples.packed_quad().load(tmp_path)), shapes.quad()
    assert mesh.positions.tolist() == shape["positions"].tolist()
    assert np.sort(mesh.faces).tolist() == np.sort(shape["faces"]).tolist()
    assert np.allclose(mesh.normals, (0.6, 0, 0.8), atol=1e-3)


@pytest.mark.parametrize(
    ("make", "named"), [(samples.draco, "Draco"), (samples.packed_quad, "meshopt")]
)
def test_a_damaged_stream_is_named(tmp_path, make, named):
    gltf = make()
    gltf.binary = gltf.binary[:14].ljust(len(gltf.binary), b"\xff")[::-1]
    with pytest.raises(wt.InvalidValueError, match=named):
        gltf.load(tmp_path)


def test_a_webp_image_replaces_its_fallback(tmp_path):
    gltf, webp = Gltf(), io.BytesIO()
    texture = gltf.texture(PIXELS)
    Image.new("RGB", (1, 1), (1, 2, 3)).save(webp, "WEBP", lossless=True)
    source = gltf.add("images", bufferView=gltf.view(webp.getvalue()))
    gltf.json["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": source}}
    pixels = paint_of(gltf, tmp_path, texture=texture).texture.picture.pixels
    assert pixels.tolist() == [[[1, 2, 3, 255]]]


def test_ktx2_without_its_extra_names_the_extra(corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "opengl_basisu", None)
    with pytest.raises(wt.WgtoonError, match=r"wgtoon\[ktx2\]"):
        wt.load(corpus / "gltf/CesiumBalloonKTX2.glb")


def test_primitives_may_share_one_long_vertex_list(tmp_path):
    gltf = Gltf()
    points = np.random.default_rng(0).normal(size=(30, 3)).astype(np.float32)
    shared = {"POSITION": gltf.accessor(points)}
    faces = [(29, 3, 17), (5, 29, 0)]
    parts = [{"attributes": shared, "indices": gltf.accessor(each, "uint8")} for each in faces]
    gltf.node(mesh=gltf.add("meshes", primitives=parts))
    mesh = first_mesh(gltf.load(tmp_path))
    assert mesh.positions[mesh.faces].tolist() == points[faces].tolist()


def test_a_primitive_without_joints_follows_its_node_beside_a_skinned_one(tmp_path):
    gltf = Gltf()
    skinning = {
        "JOINTS_0": gltf.accessor(np.zeros((4, 4)), "uint8"),
        "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 4),
    }
    parts = [gltf.primitive(**shapes.quad(), attributes=each) for each in (skinning, None)]
    skin = gltf.add("skins", joints=[gltf.node(translation=[0, 5, 0])])
    gltf.node(mesh=gltf.add("meshes", primitives=parts), skin=skin, translation=[7, 0, 0])
    (points,) = posed_points(gltf.load(tmp_path).pose())
    assert points.reshape(2, 4, 3).mean(axis=1).tolist() == [[0, 5, 0], [7, 0, 0]]


def test_a_pickled_scene_still_plays_its_clips(tmp_path):
    scene = pickle.loads(pickle.dumps(samples.animated().load(tmp_path)))
    assert scene.pose("Blink", 1).morph_weights[0].tolist() == [1]


def test_a_hidden_node_keeps_its_camera_but_not_its_light(tmp_path):
    gltf = Gltf()
    samples.quad(gltf)
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    camera = gltf.add("cameras", type="perspective", perspective={"yfov": 0.7})
    light = {"KHR_lights_punctual": {"light": 0}}
    child = gltf.node(name="Eye", camera=camera, translation=[0, 0, 5], extensions=light)
    gltf.node(children=[child], extensions={"KHR_node_visibility": {"visible": False}})
    scene = wt.load(gltf.save(tmp_path))
    assert (scene.cameras["Eye"].position, scene.lights) == ((0, 0, 5), [wt.Sun()])
