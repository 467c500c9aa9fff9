"""wgpu can kill or hang the whole process, so each case here runs in one of its own."""

import subprocess
import sys
import textwrap

import pytest

import wgtoon as wt

START = """
import wgtoon as wt
scene = wt.Scene()
scene.add(wt.Mesh([(-1, -1, 0), (1, -1, 0), (0, 1, 0)], [(0, 1, 2)]))
camera = wt.Camera.fit(scene)

def attempt(work):
    try:
        work()
        print("drew")
    except wt.WgtoonError as error:
        print(type(error).__name__)
"""


def output_of(script, *arguments):
    command = [sys.executable, "-c", START + textwrap.dedent(script), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_exiting_with_frames_in_flight():
    script = """
        frames = wt.Renderer((1500, 1500)).frames(scene, None, [camera] * 99)
        kept = next(frames)
        print(kept.any())
    """
    assert output_of(script) == ["True"]


def test_ctrl_c_at_any_line_of_the_hand_over_spares_the_next_picture_and_the_exit():
    script = """
        import itertools, sys
        WATCHED = ("workers.py", "readback.py", "recorder.py", "queue.py", "threading.py")
        renderer = wt.Renderer((8, 8))
        wanted = renderer.render(scene, None, camera)

        def trace(frame, event, _):
            if not frame.f_code.co_filename.endswith(WATCHED):
                return None
            # Python takes no signal between the body of a `with` and a lock's release.
            if event == "line" and frame.f_code.co_name != "wait" and next(lines) == stop:
                raise KeyboardInterrupt
            return trace

        for stop in itertools.count():
            lines = itertools.count()
            sys.settrace(trace)
            try:
                renderer.render(scene, None, camera)
                break
            except KeyboardInterrupt:
                assert (renderer.render(scene, None, camera) == wanted).all()
            finally:
                sys.settrace(None)
        print(stop > 40)
    """
    assert output_of(script) == ["True"]


def test_a_thread_that_outlives_the_main_one_still_draws():
    script = """
        import threading
        draw = lambda: wt.render(scene, size=(8, 8))
        attempt(draw)
        threading.Thread(target=lambda: (threading.main_thread().join(), attempt(draw))).start()
    """
    assert output_of(script) == ["drew"] * 2


def test_a_thread_that_outlives_the_main_one_still_loads_textures(corpus):
    script = f"""
        import threading
        load = lambda: print(len(wt.load({str(corpus / "scenes/LittlestTokyo.glb")!r}).nodes) > 1)
        threading.Thread(target=lambda: (threading.main_thread().join(), load())).start()
    """
    assert output_of(script) == ["True"]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_is_told_to_spawn():
    script = """
        import os, sys
        renderer = wt.Renderer((900, 900))
        frames = renderer.frames(scene, None, [camera] * 99)
        next(frames)
        if not os.fork():
            attempt(lambda: wt.render(scene))
            attempt(lambda: renderer.render(scene))
            attempt(lambda: list(frames))
            sys.stdout.flush()
            os._exit(0)
        os.wait()
        attempt(lambda: next(frames))
    """
    assert output_of(script) == ["GpuError"] * 3 + ["drew"]


def test_a_lost_device_is_an_error_and_the_next_picture_gets_a_new_one():
    script = """
        from wgtoon.renderer.gpu.device import shared_gpu
        wt.render(scene, size=(8, 8))
        shared_gpu(None).device.destroy()
        for _ in range(2):
            attempt(lambda: wt.render(scene, size=(8, 8)))
    """
    assert output_of(script) == ["GpuError", "drew"]


def shade(body):
    return f"fn shade(s: Surface) -> vec3f {{ var x = s.normal.x; {body} return vec3f(x); }}"


def test_shaders_at_the_limits_compile_or_fail_cleanly(tmp_path):
    chain = "let a0 = x;" + "".join(f"let a{at + 1} = -a{at};" for at in range(3000)) + "x = a3000;"
    bodies = [
        "x = " + "(" * 60 + "x" + ")" * 60 + ";",
        "x = x" + " + x" * 295 + ";",
        "if x > 0 { x = 1; }" + " else if x > 0 { x = 2; }" * 199,
        chain,
        "\0",
        "x = \u00e9\U0001f98a;",
    ]
    for index, body in enumerate(bodies):
        (tmp_path / f"{index}.wgsl").write_text(shade(body), encoding="utf-8")
    script = """
        import sys
        for path in sys.argv[1:]:
            model = type("Mine", (wt.Material,), {"shader": path})
            attempt(lambda: wt.render(scene, model(), size=(8, 8)))
    """
    results = output_of(script, *sorted(tmp_path.iterdir()))
    assert results[:2] == ["drew"] * 2
    assert results[4:] == ["ShaderError"] * 2


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("x = " + "(" * 3000 + "x" + ")" * 3000 + ";", "nested brackets"),
        ("x = x" + " + x" * 20_000 + ";", "one statement"),
        ("x = x" + " /* ; // */ + x" * 20_000 + ";", "one statement"),
        ("x += 1;" * 9000, "in the file"),
    ],
    ids=["deep", "long", "commented", "large"],
)
def test_shaders_past_the_limits_never_reach_the_compiler(tmp_path, body, named):
    (tmp_path / "mine.wgsl").write_text(shade(body))
    scene = wt.Scene()
    scene.add(wt.Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]))
    with pytest.raises(wt.ShaderError, match=f"mine.wgsl:1: .*{named}"):
        wt.render(scene, type("Mine", (wt.Material,), {"shader": tmp_path / "mine.wgsl"})())
