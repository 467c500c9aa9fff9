"""The routes by which pictures are drawn here. `scripts/test --all` adds the heavy ones."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from wgsl.support.cache import cache_folder

ALL_ROUTES = bool(os.environ.get("WGTOON_ALL_ROUTES"))
CACHE = cache_folder()
WORKER = Path(__file__).with_name("route_worker.py")


class Route(NamedTuple):
    backend: str
    rasteriser: str | None = None
    """None for whichever the machine has."""
    environment: dict[str, str] = {}  # noqa: RUF012
    command: tuple[object, ...] = (sys.executable,)


LIGHT = {
    "linux": {"vulkan": Route("vulkan"), "gl": Route("gl")},
    "darwin": {"metal": Route("metal")},
    "win32": {"dx12": Route("dx12")},
}[sys.platform]

HEAVY = {
    "swiftshader": Route(
        "vulkan",
        "SwiftShader",
        {"VK_ICD_FILENAMES": f"{CACHE}/swiftshader/vk_swiftshader_icd.json"},
    ),
    # Wine gives its adapter the name of a graphics card; the driver file decides what it is.
    "wine": Route(
        "dx12",
        "llvmpipe",
        {
            "VK_ICD_FILENAMES": f"{CACHE}/mesa/share/vulkan/icd.d/lvp_icd.x86_64.json",
            "LD_LIBRARY_PATH": f"{CACHE}/mesa/lib",
            "WINEPREFIX": f"{CACHE}/wine",
            "WINEDEBUG": "-all",
            "VKD3D_DEBUG": "none",
            # Wine's own ucrtbase lacks functions that NumPy calls.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b",
            "PYTHONPATH": f"Z:{WORKER.parents[2]}",
            "PYTHONPYCACHEPREFIX": f"Z:{CACHE}/pycache-wine",
            "WGTOON_UNDER_WINE": "1",
        },
        ("xvfb-run", "-a", "wine", CACHE / "windows-python/python.exe"),
    ),
}
ROUTES = LIGHT | HEAVY if ALL_ROUTES else LIGHT


def pytest_generate_tests(metafunc):
    if "route_name" in metafunc.fixturenames:
        metafunc.parametrize("route_name", ROUTES)
    if "other_route_name" in metafunc.fixturenames:
        metafunc.parametrize("other_route_name", list(ROUTES)[1:])


@pytest.fixture(autouse=True)
def _opengl_where_it_is_the_route(request):
    chosen = request.node.callspec.params if hasattr(request.node, "callspec") else {}
    if "gl" in (chosen.get("route_name"), chosen.get("other_route_name")):
        request.getfixturevalue("opengl")


class Drawings:
    """Each route draws once, in a process of its own, and all of them at the same time."""

    routes = ROUTES

    def __init__(self, folder):
        self._folder, self._results = folder, {}
        self._running = {
            name: subprocess.Popen(
                [*route.command, WORKER, route.backend, folder / name],
                env=os.environ | route.environment,
                # Python under Wine cannot start with its output in a file.
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            for name, route in ROUTES.items()
        }

    def __getitem__(self, name):
        if name not in self._results:
            output = self._running[name].communicate(timeout=1200)[0].decode(errors="replace")
            failed = self._running[name].returncode
            self._results[name] = output if failed else self._load(self._folder / name)
        assert not isinstance(self._results[name], str), self._results[name]
        return self._results[name]

    @property
    def first(self):
        return self[next(iter(ROUTES))]

    def rasteriser(self, name):
        return ROUTES[name].rasteriser or self[name].adapter.split(" (")[0]

    def close(self):
        for name in self._running.keys() - self._results.keys():
            self._running[name].communicate(timeout=1200)

    @staticmethod
    def _load(path):
        drawn = pickle.loads(path.read_bytes())
        path.unlink()
        return drawn


@pytest.fixture(scope="session")
def drawings(tmp_path_factory):
    started = Drawings(tmp_path_factory.mktemp("routes"))
    yield started
    started.close()


@pytest.fixture(scope="session", autouse=True)
def _draw_in_the_background(request):
    if any("drawings" in item.fixturenames for item in request.session.items):
        request.getfixturevalue("drawings")


def pytest_collection_modifyitems(items):
    """Tests that wait for the routes go last, so that the rest run meanwhile."""
    items.sort(key=lambda item: "drawings" in item.fixturenames)


def pytest_terminal_summary(terminalreporter):
    """The figures in docs/backends.md."""
    reports = [*terminalreporter.getreports("passed"), *terminalreporter.getreports("failed")]
    rows = [dict(getattr(each, "user_properties", ())).get("agreement") for each in reports]
    for name in ROUTES:
        if own := [row[1:] for row in rows if row and row[0] == name]:
            one, two = map(min, zip(*own, strict=True))
            terminalreporter.line(
                f"{name}: at worst {one:.3%} within 1/255, {two:.3%} within 2/255"
            )


@pytest.fixture
def heavy():
    """With the switch, a missing tool fails the test that needs it."""
    if not ALL_ROUTES:
        pytest.skip("needs scripts/test --all")
