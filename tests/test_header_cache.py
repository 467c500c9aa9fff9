import subprocess
import sys

import pytest

from wgtoon.renderer.gpu import header

HEADER = "typedef struct { int a; double b; } Pair;"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WGTOON_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def size_of_pair(text=HEADER):
    return header._ParsedFfi("test", **header.tables_of(text)).sizeof("Pair")


def test_a_header_is_parsed_once_and_again_when_it_changes(cache, monkeypatch):
    assert size_of_pair() == 16
    assert size_of_pair(HEADER.replace("double", "int")) == 8
    monkeypatch.delattr(header, "_parsed")
    assert size_of_pair() == 16


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda _: b""])
def test_a_damaged_file_is_written_again(cache, damage):
    size_of_pair()
    [file] = cache.iterdir()
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert size_of_pair() == 16
    assert len(file.read_bytes()) > len(damaged)


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file, not a folder")
    assert size_of_pair() == 16


def test_a_program_that_started_wgpu_first_still_draws():
    code = """import wgpu.backends.wgpu_native, wgtoon as wt
assert wt.render(wt.demo_scene(), size=(16, 16)).any()"""
    subprocess.run([sys.executable, "-c", code], check=True)
