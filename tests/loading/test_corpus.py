import csv
import warnings

import pytest

import wgtoon as wt


@pytest.mark.parametrize(("listing", "least"), [("index.tsv", 70), ("more.tsv", 50)])
def test_every_public_model_has_its_triangles_and_draws(corpus, listing, least):
    with (corpus / listing).open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    assert len(rows) > least
    for row in rows:
        with warnings.catch_warnings(action="ignore", category=wt.WgtoonWarning):
            scene = wt.load(corpus / row["path"])
        assert scene.triangle_count == int(row["triangles"]), row["path"]
        # From this size up, passes are cut down to the part of the picture that they can touch.
        views = (
            wt.render(scene, None, wt.Camera.fit(scene, yaw), size=(300, 300)) for yaw in (20, 200)
        )
        assert any(view.any() for view in views) == bool(scene.triangle_count), row["path"]


def test_the_gloss_mask_in_a_cars_texture_makes_no_holes(corpus):
    scene = wt.load(corpus / "scenes/prius/meshes/Hybrid.obj", up="z")
    paints = {part.paint for node in scene.nodes for part in node.mesh.parts}
    assert sorted((each.name, each.alpha_mode, bool(each.texture)) for each in paints) == [
        ("Hybrid", "opaque", True),
        ("Hybrid_Interior", "opaque", True),
        ("Wheels3", "opaque", True),
        ("Windows", "blend", False),
    ]
