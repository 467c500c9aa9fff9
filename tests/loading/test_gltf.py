import base64
import json

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.gltf import NEAREST, Gltf
from support.pixels import centre, colors_in

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]


def drawn(scene, material=None, size=4, height=2):
    return wt.render(
        scene,
        material or wt.TwoBand(shadow_tint="black"),
        shapes.front_camera(height),
        size=(size, size),
        antialias=False,
    )


def with_quad(gltf, **changes):
    gltf.node(mesh=gltf.mesh(**shapes.quad() | changes))
    return gltf


def test_nested_nodes_compose_trs_and_matrices(tmp_path):
    gltf = Gltf()
    leaf = gltf.node(
        mesh=gltf.mesh(**shapes.quad(0.25)),
        matrix=shapes.translation(0.75, 0.25).T.ravel().tolist(),
    )
    gltf.node(
        children=[leaf],
        translation=[1, -1, 0],
        rotation=[0, 0, 0.5**0.5, 0.5**0.5],
        scale=[2, 2, 2],
    )
    # Scaled to (1.5, 0.5), turned to (-0.5, 1.5), moved to (0.5, 0.5).
    assert np.argwhere(drawn(gltf.load(tmp_path), height=4)[..., 3]).tolist() == [[1, 2]]


def test_uv_zero_is_the_top_left(tmp_path):
    gltf = Gltf()
    with_quad(gltf, material=gltf.material(texture=gltf.texture(QUARTERS, **NEAREST)))
    assert drawn(gltf.load(tmp_path), size=2)[..., :3].tolist() == QUARTERS


@pytest.mark.parametrize(
    ("wrap", "row"),
    [
        (10497, [RED, GREEN, RED, GREEN]),
        (33071, [RED, GREEN, GREEN, GREEN]),
        (33648, [RED, GREEN, GREEN, RED]),
    ],
)
def test_wrap_modes(tmp_path, wrap, row):
    gltf = Gltf()
    texture = gltf.texture(QUARTERS, wrapS=wrap, **NEAREST)
    with_quad(gltf, uvs=2 * shapes.quad()["uvs"], material=gltf.material(texture=texture))
    assert drawn(gltf.load(tmp_path))[0, :, :3].tolist() == row


def test_a_second_uv_set_and_a_texture_transform(tmp_path):
    gltf = Gltf()
    transform = {"offset": [0, 1], "rotation": np.pi / 2}
    texture = gltf.texture(QUARTERS, **NEAREST) | {
        "texCoord": 1,
        "extensions": {"KHR_texture_transform": transform},
    }
    second = {"TEXCOORD_1": gltf.accessor(shapes.quad()["uvs"])}
    with_quad(
        gltf, uvs=np.zeros((4, 2)), attributes=second, material=gltf.material(texture=texture)
    )
    # (u, v) reads (v, 1 - u).
    assert drawn(gltf.load(tmp_path), size=2)[..., :3].tolist() == [[BLUE, RED], [WHITE, GREEN]]


def test_factor_texture_and_vertex_colour_multiply(tmp_path):
    gltf = Gltf()
    colors = {"COLOR_0": gltf.accessor([(255, 255, 0, 255)] * 4, "uint8", normalized=True)}
    with_quad(
        gltf,
        attributes=colors,
        material=gltf.material((0, 1, 1, 1), gltf.texture([[(255, 99, 255)]])),
    )
    assert centre(drawn(gltf.load(tmp_path))) == [0, 99, 0, 255]


def test_a_file_with_no_colours_is_peach(tmp_path):
    assert centre(drawn(with_quad(Gltf()).load(tmp_path))) == pytest.approx(
        [245, 158, 107, 255], abs=0.5
    )


@pytest.mark.parametrize(("double_sided", "pixel"), [(False, [0] * 4), (True, [255] * 4)])
def test_the_back_of_a_face_is_culled_or_lit_as_its_own_side(tmp_path, double_sided, pixel):
    gltf = Gltf()
    with_quad(gltf, material=gltf.material(doubleSided=double_sided)).json["nodes"][0][
        "rotation"
    ] = [0, 1, 0, 0]
    assert centre(drawn(gltf.load(tmp_path))) == pixel


@pytest.mark.parametrize("stored_tangents", [False, True])
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_normal_map_tilts_right_for_red_and_up_for_green(tmp_path, stored_tangents, mirror):
    gltf = Gltf()
    tilts = [[(218, 128, 218), (37, 128, 218)], [(128, 218, 218), (128, 37, 218)]]
    tangents = {"TANGENT": gltf.accessor([(1, 0, 0, 1)] * 4)} if stored_tangents else {}
    with_quad(
        gltf,
        attributes=tangents,
        material=gltf.material(normalTexture=gltf.texture(tilts, **NEAREST)),
    )
    gltf.json["nodes"][0]["scale"] = [mirror, 1, 1]
    for sun, lit in [((mirror, 0, 0), [[255, 0], [0, 0]]), ((0, 1, 0), [[0, 0], [255, 0]])]:
        assert drawn(gltf.load(tmp_path, sun), size=2)[:, ::mirror, 0].tolist() == lit


def test_normals_follow_an_uneven_scale(tmp_path):
    gltf = Gltf()
    slope = gltf.node(
        mesh=gltf.mesh(**shapes.quad(), material=gltf.material()),
        matrix=shapes.rotation(45, "y").T.ravel().tolist(),
    )
    gltf.node(children=[slope], scale=[4, 1, 1])
    # Stretching along x flattens the slope: its normal is (1, 0, 4) / sqrt(17), so N·L = 0.97.
    assert (
        centre(drawn(gltf.load(tmp_path), wt.TwoBand(shadow_tint="black", threshold=0.94)))[0]
        == 255
    )


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_face_forwards(tmp_path, mode, order):
    gltf = Gltf()
    with_quad(gltf, faces=order, mode=mode, material=gltf.material())
    assert colors_in(drawn(gltf.load(tmp_path))) == {(255, 255, 255, 255)}


def test_interleaved_quantised_and_sparse_accessors(tmp_path):
    gltf = with_quad(Gltf())
    rows = np.zeros((4, 6), np.int16)
    rows[:3, 2:5] = 32767 * shapes.quad()["positions"][:3]
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes([3])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.array([-32768, 32767, 0], np.int16).tobytes())},
    }
    gltf.json["accessors"][0] = {
        "bufferView": gltf.view(rows.tobytes(), byteStride=12),
        "byteOffset": 4,
        "componentType": 5122,
        "normalized": True,
        "count": 4,
        "type": "VEC3",
        "sparse": sparse,
    }
    assert (
        gltf.load(tmp_path).nodes[1].mesh.positions.tolist() == shapes.quad()["positions"].tolist()
    )


def test_instances_are_counted_and_only_the_default_scene_is_drawn(tmp_path):
    gltf = with_quad(Gltf())
    gltf.node(
        mesh=0,
        extensions={
            "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": gltf.accessor(np.eye(3))}}
        },
    )
    gltf.node(mesh=0)
    gltf.json |= {"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1, 2]}]}
    assert gltf.load(tmp_path).triangle_count == 8


def as_text(gltf, folder, image_uri):
    gltf.json["images"] = [{"uri": image_uri}]
    data = base64.b64encode(gltf.binary).decode()
    gltf.json["buffers"] = [
        {"byteLength": len(gltf.binary), "uri": f"data:application/octet-stream;base64,{data}"}
    ]
    (folder / "model.gltf").write_text(json.dumps(gltf.json), encoding="utf-8-sig")
    return folder / "model.gltf"


@pytest.fixture
def textured():
    gltf = Gltf()
    return with_quad(gltf, material=gltf.material(texture=gltf.texture([[RED]])))


@pytest.mark.parametrize("uri", ["my%20art/%E2%9D%A4.png", "MY ART\\\u2764.PNG"])
def test_files_beside_the_model_are_found_as_people_name_them(tmp_path, textured, uri):
    (tmp_path / "my art").mkdir()
    Image.new("RGB", (1, 1), "blue").save(tmp_path / "my art/\u2764.png")
    assert centre(drawn(wt.load(as_text(textured, tmp_path, uri)))) == [*BLUE, 255]


@pytest.mark.parametrize(
    ("uri", "named"),
    [
        ("gone.png", "gone.png"),
        ("model.gltf", "not an image"),
        ("https://example.invalid/a.png", "network"),
    ],
)
def test_a_texture_that_cannot_be_had_is_named(tmp_path, textured, uri, named):
    with pytest.raises(wt.WgtoonError, match=named):
        wt.load(as_text(textured, tmp_path, uri))


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda file: file["nodes"][0].update(children=[0]), "cycle"),
        (lambda file: file["nodes"][0].update(mesh=7), r"meshes\[7\]"),
        (lambda file: file["nodes"][0].update(scale=[1, 1]), "scale"),
        (lambda file: file["accessors"][0].update(count=5000), "does not fit"),
        (lambda file: file["accessors"][0].update(count=10**12), "limit"),
        (lambda file: file["accessors"][0].update(count=2), "2 positions"),
        (lambda file: file["accessors"][0].pop("type"), "'type' is missing"),
        (lambda file: file["bufferViews"][1].update(byteLength=10**6), "past the end"),
        (lambda file: file.update(extensionsRequired=["ACME_magic"]), "ACME_magic"),
        (lambda file: file.update(asset={"version": "1.0"}), "glTF 1.0"),
    ],
)
def test_damage_is_named_with_the_file(tmp_path, textured, damage, named):
    damage(textured.json)
    with pytest.raises(wt.InvalidValueError, match=f"model.glb: .*{named}"):
        textured.load(tmp_path)


def test_a_file_cut_short_anywhere_is_refused(tmp_path, textured):
    whole = textured.to_bytes()
    for length in range(0, len(whole), 13):
        (tmp_path / "cut.glb").write_bytes(whole[:length])
        with pytest.raises(wt.InvalidValueError, match=r"cut\.glb"):
            wt.load(tmp_path / "cut.glb")
