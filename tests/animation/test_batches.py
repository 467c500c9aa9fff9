import os
import time
from pathlib import Path

import numpy as np
import pytest
from distributed import LocalCluster
from PIL import Image

import wgtoon as wt
from support import rigs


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

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=100,
    ) as cluster:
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
