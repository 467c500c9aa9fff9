"""FBX, Collada and STEP, through libraries that run in another process."""

import base64

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from wgtoon.loaders.named_files import named_files
from wgtoon.scene.points import posed_points

SECOND = 46186158000
# A quad of 2 m in centimetres, with a texture, and a blend shape that a clip raises in one second.
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
GlobalSettings: {
Properties70: {
P: "UnitScaleFactor", "double", "Number", "",1
}
}
Objects: {
Geometry: 1, "Geometry::Quad", "Mesh" {
Vertices: *12 {
a: -100,-100,0,100,-100,0,100,100,0,-100,100,0
}
PolygonVertexIndex: *4 {
a: 0,1,2,-4
}
LayerElementUV: 0 {
MappingInformationType: "ByPolygonVertex"
ReferenceInformationType: "Direct"
UV: *8 {
a: 0,0,1,0,1,1,0,1
}
}
LayerElementMaterial: 0 {
MappingInformationType: "AllSame"
ReferenceInformationType: "IndexToDirect"
Materials: *1 {
a: 0
}
}
Layer: 0 {
LayerElement: {
Type: "LayerElementMaterial"
TypedIndex: 0
}
LayerElement: {
Type: "LayerElementUV"
TypedIndex: 0
}
}
}
Model: 2, "Model::Card", "Mesh" {
}
Material: 3, "Material::Paper", "" {
ShadingModel: "lambert"
Properties70: {
P: "DiffuseColor", "Color", "", "A",0,0.5,0
}
}
Texture: 4, "Texture::Print", "" {
RelativeFilename: "IMAGE"
}
Video: 5, "Video::Print", "Clip" {
RelativeFilename: "IMAGE"
CONTENT
}
Deformer: 6, "Deformer::Shapes", "BlendShape" {
}
Deformer: 7, "SubDeformer::Rise", "BlendShapeChannel" {
}
Geometry: 8, "Geometry::Rise", "Shape" {
Indexes: *1 {
a: 2
}
Vertices: *3 {
a: 0,50,0
}
}
AnimationStack: 9, "AnimStack::Take", "" {
Properties70: {
P: "LocalStop", "KTime", "Time", "",SECOND
}
}
AnimationLayer: 10, "AnimLayer::Base", "" {
}
AnimationCurveNode: 11, "AnimCurveNode::DeformPercent", "" {
}
AnimationCurve: 12, "AnimCurve::", "" {
KeyTime: *2 {
a: 0,SECOND
}
KeyValueFloat: *2 {
a: 0,100
}
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
C: "OO",3,2
C: "OP",4,3, "DiffuseColor"
C: "OO",5,4
C: "OO",6,1
C: "OO",7,6
C: "OO",8,7
C: "OO",10,9
C: "OO",11,10
C: "OP",11,7, "DeformPercent"
C: "OP",12,11, "d|DeformPercent"
}
""".replace("SECOND", str(SECOND))
COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 2 0 0 0 0 6</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n" name="Sail"><instance_geometry url="#g"/>
</node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>
</COLLADA>"""


def points(pose):
    return np.concatenate(list(posed_points(pose)))


def card(folder, image="tex\\100% print.png", embedded=False):
    """The texture is red above and blue below."""
    (file := folder / "tex" / "100% print.png").parent.mkdir(parents=True)
    Image.fromarray(np.uint8([[(255, 0, 0)], [(0, 0, 255)]]).repeat(8, 0)).save(file)
    content = f'Content: ,\n"{base64.b64encode(file.read_bytes()).decode()}"' * embedded
    if embedded:
        file.unlink()
    (folder / "card.fbx").write_text(FBX.replace("IMAGE", image).replace("CONTENT", content))
    return folder / "card.fbx"


@pytest.mark.parametrize("embedded", [False, True])
def test_an_fbx_has_its_units_texture_morph_target_and_clip(tmp_path, embedded):
    scene = wt.load(card(tmp_path, embedded=embedded))
    assert (scene.clips, scene.expressions) == ({"Take": 1}, ("Rise",))
    assert points(scene.pose("Take", 0.5)).max(axis=0) == pytest.approx((1, 1.25, 0))
    assert points(scene.pose(expression="Rise"))[:, 1].max() == pytest.approx(1.5)
    scene.lights = [wt.Sun((0, 0, 1), shadows=False)]
    image = wt.render(
        scene, wt.TwoBand(), wt.Camera.orthographic((0, 0, 5), (0, 0, 0), 2), size=(16, 16)
    )
    assert image[[4, 12], 8, :3].tolist() == [[255, 0, 0], [0, 0, 255]]


@pytest.mark.parametrize(
    ("image", "message"), [("C:\\art\\lost.png", "missing"), ("..\\..\\private.png", "outside")]
)
def test_a_texture_that_cannot_be_had_gives_way_to_the_colour(tmp_path, image, message):
    Image.new("RGB", (1, 1)).save(tmp_path / "private.png")
    with pytest.warns(wt.WgtoonWarning, match=message):
        scene = wt.load(card(tmp_path / "a" / "b", image))
    paint = scene.find("Card")[0].mesh.parts[0].paint
    assert (paint.texture, paint.color) == (None, (0, 0.5, 0, 1))


def test_a_batch_never_replaces_an_fbx_texture(tmp_path):
    model = card(tmp_path)
    other = tmp_path / "100% print.dae"
    other.write_text(COLLADA)
    outcomes = wt.batch(wt.still, [other, model], tmp_path / "tex", size=(8, 8))
    assert [each.status for each in outcomes] == ["failed", "done"]


@pytest.mark.parametrize("ending", ["fbx", "dae"])
def test_no_output_replaces_an_image_that_is_named_but_not_drawn(tmp_path, ending):
    Image.new("RGB", (1, 1)).save(image := tmp_path / "R&D shine.png")
    fbx = FBX.replace('3, "DiffuseColor"', '3, "SpecularColor"').replace("CONTENT", "")
    unused = '<image id="i"><init_from>\n R&amp;D%20shine.png\n</init_from></image>'
    texts = {
        "fbx": fbx.replace("IMAGE", "C:\\art\\R&D shine.PNG"),
        "dae": COLLADA.replace("</asset>", f"</asset><library_images>{unused}</library_images>"),
    }
    (model := tmp_path / f"a.{ending}").write_text(texts[ending])
    with pytest.raises(wt.InvalidValueError, match="part of the model"):
        wt.still(wt.load(model), image, size=(8, 8))


@pytest.mark.parametrize(("ending", "encoding"), [("fbx", "utf-8"), ("pmx", "utf-16-le")])
@pytest.mark.parametrize("offset", [0, 1])
def test_names_that_follow_their_lengths_are_found(tmp_path, ending, encoding, offset):
    images = [tmp_path / "髪 1.tiff", tmp_path / "toon.png"]
    data = b"\xff" * offset
    for image in images:
        image.touch()
        data += len(name := image.name.encode(encoding)).to_bytes(4, "little") + name
    (model := tmp_path / f"a.{ending}").write_bytes(data)
    assert set(named_files([model], None)) == {model, *images}


def test_collada_stands_upright_in_metres(tmp_path):
    (tmp_path / "a.dae").write_text(COLLADA)
    scene = wt.load(tmp_path / "a.dae")
    assert scene.find("Sail")
    assert np.ptp(points(scene.pose()), axis=0) == pytest.approx((1, 3, 0), abs=1e-6)


@pytest.mark.parametrize("ending", ["fbx", "dae", "pmx", "step"])
def test_nonsense_is_refused(tmp_path, ending):
    (tmp_path / f"a.{ending}").write_text("Nothing of the kind.\n" * 9)
    with pytest.raises(wt.InvalidValueError, match=rf"a\.{ending}: It is not \w+ that we can read"):
        wt.load(tmp_path / f"a.{ending}")


@pytest.mark.parametrize(
    ("library", "error", "message"),
    [
        ("import os; os.abort()", wt.InvalidValueError, "crashed"),
        ("raise ImportError", ImportError, r"wgtoon\[step\]"),
    ],
)
def test_a_library_that_crashes_or_is_absent_gives_a_message(
    tmp_path, monkeypatch, library, error, message
):
    (tmp_path / "cascadio.py").write_text(library)
    (tmp_path / "a.step").write_text("ISO-10303-21;")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        wt.load(tmp_path / "a.step")


@pytest.mark.parametrize("frame", [4, 9])
def test_a_skinned_fbx_matches_mayas_own_poses(corpus, frame):
    ours = 100 * points(wt.load(corpus / "formats/kenney.fbx").pose("Take 001", frame / 24))
    mayas = points(wt.load(corpus / f"formats/maya_kenney_character_{frame}.obj").pose())
    gaps = np.linalg.norm(ours[:, None] - mayas, axis=2)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-5 * np.ptp(mayas)


def test_step_keeps_its_colours(corpus):
    scene = wt.load(corpus / "formats/colored.step")
    [color] = {part.paint.color for node in scene.nodes if node.mesh for part in node.mesh.parts}
    assert color[2] > color[0]
    assert scene.triangle_count > 100
