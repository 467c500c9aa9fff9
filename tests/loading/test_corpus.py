import csv
import warnings

import wgtoon as wt


def test_every_public_model_has_its_triangles_and_draws(corpus):
    with (corpus / "index.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    assert len(rows) > 70
    for row in rows:
        with warnings.catch_warnings(action="ignore", category=wt.WgtoonWarning):
            scene = wt.load(corpus / row["path"])
        assert scene.triangle_count == int(row["triangles"]), row["path"]
        views = (
            wt.render(scene, None, wt.Camera.fit(scene, yaw), size=(48, 48)) for yaw in (20, 200)
        )
        assert any(view.any() for view in views) == bool(scene.triangle_count), row["path"]
