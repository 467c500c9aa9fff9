import os
import time
import warnings
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from distributed import LocalCluster
from PIL import Image

import wgtoon as wt
from support import rigs


def cluster_of(workers, threads=1, processes=True):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=threads,
        processes=processes,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=100,
    )


@pytest.fixture
def models(tmp_path):
    (tmp_path / "bad.glb").write_text("not a model")
    return [
        rigs.bar().save(tmp_path, "bar.glb"),
        tmp_path / "bad.glb",
        rigs.growing_cube().save(tmp_path, "cube.glb"),
    ]


@pytest.mark.parametrize(
    ("command", "written"),
    [
        (["render", "--size", "16"], ["bar.png", "cube.png"]),
        (
            ["sheet", "--cell", "16", "--frames", "2"],
            ["bar.json", "bar.png", "cube.json", "cube.png"],
        ),
        (["animate", "--size", "16", "--fps", "2"], ["bar.gif", "cube.gif"]),
        (["animate", "--size", "16", "--fps", "2", "--format", "png"], ["bar", "cube"]),
    ],
)
def test_one_bad_file_is_reported_and_the_rest_go_on(
    cli_error, capsys, models, tmp_path, command, written
):
    assert "2 done, 0 skipped, 1 failed" in cli_error(
        *command, *models, "--clip", "Move", "-o", tmp_path / "out"
    )
    assert "bad.glb" in capsys.readouterr().err
    assert sorted(each.name for each in (tmp_path / "out").iterdir()) == written


def test_finished_outputs_can_be_skipped(models, tmp_path):
    (tmp_path / "bar.png").write_text("finished")
    outcomes = wt.batch(wt.still, models, tmp_path, skip_existing=True, size=(8, 8))
    assert [each.status for each in outcomes] == ["skipped", "failed", "done"]
    assert (tmp_path / "bar.png").read_text() == "finished"


def test_models_with_one_name_get_outputs_of_their_own(tmp_path):
    for folder in ("fox", "owl"):
        (tmp_path / folder).mkdir()
    models = [rigs.bar().save(tmp_path / folder, "scene.glb") for folder in ("fox", "owl")]
    outcomes = wt.batch(wt.still, models, tmp_path / "out", size=(8, 8))
    assert [each.output.name for each in outcomes] == ["fox_scene_glb.png", "owl_scene_glb.png"]


def test_a_cluster_finishes_although_it_loses_a_worker(cli, tmp_path):
    models = [rigs.bar().save(tmp_path, f"{index}.glb") for index in range(8)]

    def job(scene, output):
        Path(f"{output}.worker-{os.getpid()}").touch()
        while len({each.suffix for each in tmp_path.glob("*.worker-*")}) < 2:
            time.sleep(0.05)
        if output.stem == "4" and not (tmp_path / "lost").exists():
            (tmp_path / "lost").touch()
            os._exit(1)
        wt.still(scene, output, size=(32, 32))

    with cluster_of(2) as cluster:
        outcomes = wt.batch(job, models, tmp_path, scheduler=cluster.scheduler_address)
        report = cli(
            "sheet",
            *models[:2],
            "--cell",
            "16",
            "-o",
            tmp_path / "sheets",
            "--scheduler",
            cluster.scheduler_address,
        )
    assert (tmp_path / "lost").exists()
    assert [each.status for each in outcomes] == ["done"] * 8
    expected = wt.render(wt.load(models[0]), size=(32, 32))
    assert all(np.array_equal(Image.open(each.output), expected) for each in outcomes)
    assert "2 done" in report.out


def test_a_bad_scheduler_address_is_named(models, tmp_path):
    with pytest.raises(wt.WgtoonError, match="No Dask scheduler answers"):
        wt.batch(wt.still, models, tmp_path, scheduler="nonsense://")


def test_an_output_never_replaces_the_models_own_texture(cli_error, capsys, tmp_path):
    (tmp_path / "crate.obj").write_text(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl A\nf 1/1 2/1 3/1\n"
    )
    (tmp_path / "a.mtl").write_text("newmtl A\nmap_Kd crate.png\n")
    Image.new("RGB", (2, 2), "red").save(tmp_path / "crate.png")
    assert "1 failed" in cli_error("render", tmp_path / "crate.obj", "-o", tmp_path)
    assert "part of the model" in capsys.readouterr().err
    assert "part of the model" in cli_error(
        "sheet", tmp_path / "crate.obj", "-o", tmp_path / "crate.png"
    )
    assert Image.open(tmp_path / "crate.png").size == (2, 2)


def test_an_empty_folder_is_not_a_finished_film(cli, models, tmp_path):
    (tmp_path / "frames").mkdir()
    command = (
        "animate",
        models[0],
        "--fps",
        "1",
        "--size",
        "16",
        "--skip-existing",
        "-o",
        tmp_path / "frames",
    )
    assert ["Skipped" in cli(*command).out for _ in range(2)] == [False, True]


def test_a_batch_of_films_is_gifs_and_a_hidden_node_need_not_be_in_every_model(
    cli, models, tmp_path
):
    [outcome] = wt.batch(wt.animate, models[:1], tmp_path, fps=1, size=(16, 16))
    assert Image.open(outcome.output).format == "GIF"
    report = cli("render", *models[::2], "--size", "16", "--hide", "Shield", "-o", tmp_path / "out")
    assert "2 done" in report.out
    assert "no node matches" in report.err


@pytest.mark.parametrize("on_cluster", [False, True])
def test_the_strict_filter_fails_the_models_that_cause_a_notice(tmp_path, on_cluster):
    models = [tmp_path / f"{at}.obj" for at in range(6)]
    for at, model in enumerate(models):
        model.write_text("mtllib gone.mtl\n" * (at % 2) + "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with cluster_of(1, threads=3) if on_cluster else nullcontext() as cluster:
        options = {"scheduler": cluster and cluster.scheduler_address, "size": (8, 8)}
        with warnings.catch_warnings(action="error", category=wt.WgtoonWarning):
            strict = wt.batch(wt.still, models, tmp_path / "strict", **options)
            warnings.filterwarnings("ignore", message=".*gone")
            lenient = wt.batch(wt.still, models, tmp_path / "lenient", **options)
    assert [(x.status, x.output.exists()) for x in strict] == [
        ("done", True),
        ("failed", False),
    ] * 3
    assert "gone.mtl" in strict[1].error
    assert [(each.status, len(each.notes)) for each in lenient] == [("done", 0), ("done", 1)] * 3


def test_a_batch_says_that_it_waits_for_a_worker(models, tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr("wgtoon.output.cluster._QUIET_SECONDS", 0.1)
    with cluster_of(0, processes=False) as cluster:

        def hear(message, *_):
            said.append(str(message))
            cluster.scale(1)

        monkeypatch.setattr(warnings, "showwarning", hear)
        address = cluster.scheduler_address
        [outcome] = wt.batch(wt.still, models[:1], tmp_path, scheduler=address, size=(8, 8))
    assert outcome.status == "done"
    assert said.count(f"The scheduler at {address} has no workers. Waiting for one.") == 1
