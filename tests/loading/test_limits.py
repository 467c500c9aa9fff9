"""Small files that ask for a great deal, loaded under a cap on memory and processor time."""

import json
import os
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest

from loading import samples
from loading.fuzzing import READERS, fuzz
from loading.samples import quad, zeros
from support.gltf import Gltf

CAPPED_LOAD = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1536 * 1024**2,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import wgtoon as wt
for path in sys.argv[1:]:
    try:
        scene = wt.load(path)
        for clip in scene.clips:
            scene.pose(clip, 0.5)
        print(json.dumps(f"{scene.triangle_count} triangles"))
    except wt.WgtoonError as error:
        print(json.dumps(str(error)))
"""


def with_primitives(gltf, *primitives):
    gltf.node(mesh=gltf.add("meshes", primitives=list(primitives)))
    return gltf


def zero_filled(gltf):
    return with_primitives(gltf, {"attributes": {"POSITION": zeros(gltf, 30_000_000)}})


def zero_filled_without_normals(gltf):
    return with_primitives(gltf, {"attributes": {"POSITION": zeros(gltf, 6_000_000)}})


def shared_accessor(gltf):
    return with_primitives(gltf, *[{"attributes": {"POSITION": zeros(gltf, 300_000)}}] * 5000)


def a_little_of_a_long_accessor(gltf):
    long, few = zeros(gltf, 30_000_000), gltf.accessor([0, 1, 2], "uint8")
    return with_primitives(gltf, *[{"attributes": {"POSITION": long}, "indices": few}] * 1000)


def morph_targets(gltf):
    """Only the small primitive has them, but joining gives them to the large one."""
    small = {"attributes": {"POSITION": zeros(gltf, 3)}, "targets": [{}] * 5000}
    with_primitives(gltf, small, {"attributes": {"POSITION": zeros(gltf, 300_000)}})
    gltf.json["nodes"][0]["weights"] = [1]
    return gltf


def instances(gltf, count=900_000, nodes=1000):
    quad(gltf)
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros(gltf, count)}}}
    gltf.json["nodes"] = [{"mesh": 0, "extensions": instancing}] * nodes
    return gltf


def repeated_mesh(gltf):
    with_primitives(gltf, {"attributes": {"POSITION": zeros(gltf, 90_000)}})
    gltf.json["nodes"] *= 7000
    return gltf


def shared_skin(gltf):
    gltf = samples.animated()
    gltf.json["skins"] = [{"joints": [1] * 20_000}]
    gltf.json["nodes"] += gltf.json["nodes"][:1] * 5000
    return gltf


def shared_keys(gltf):
    quad(gltf).channel(0, "scale", [0], [(1, 1, 1)])
    clip = gltf.json["animations"][0]
    clip["samplers"] = [{"input": zeros(gltf, 10**6, "SCALAR"), "output": zeros(gltf, 10**6)}]
    clip["channels"] *= 5000
    return gltf


def deep_tree(gltf):
    quad(gltf).json["nodes"] += [{"children": [index]} for index in range(20_000)]
    return gltf


def doubling_tree(gltf):
    quad(gltf).json["nodes"] += [{"children": [index, index]} for index in range(64)]
    return gltf


def many_nodes(gltf):
    gltf.json |= {"nodes": [{}] * 1_000_001, "scenes": []}
    return gltf


def with_images(gltf, side, count):
    """PNG headers with no pixels behind them: the refusal must come before any decoding."""
    for index in range(count):
        header = b"IHDR" + struct.pack(">IIBBBBB", side - index, side, 8, 6, 0, 0, 0)
        png = b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header))
        image = gltf.add("images", bufferView=gltf.view(png + b"\0\0\0\0IDAT"))
        quad(gltf, material=gltf.material(texture={"index": gltf.add("textures", source=image)}))
    return gltf


def huge_ktx2(gltf):
    with_images(gltf, 1, 1)
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<4I", 0, 1, 60_000, 60_000)
    gltf.json["images"] = [{"bufferView": gltf.view(header)}]
    return gltf


def meshopt_stream(gltf):
    gltf = samples.packed_quad()
    gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 10**9
    return gltf


def draco_stream(gltf):
    ten_million = b"\x80\xad\xe2\x04"
    data = b"DRACO\x02\x02\x01\x01\0\0\0" + 2 * ten_million + bytes(40)
    return samples.add_draco(gltf, data, 3, 1, {"POSITION": 0})


def tangled_polygon():
    points = np.random.default_rng(0).random((20_000, 3))
    return samples.ply("ascii", points, [range(len(points))])


PLY = samples.ply("binary_little_endian", np.eye(3), [(0, 1, 2)])
UNPACKS = "would unpack to more than"
CASES = {
    "zero_filled.glb": (zero_filled, UNPACKS),
    "without_normals.glb": (zero_filled_without_normals, UNPACKS),
    "shared_accessor.glb": (shared_accessor, UNPACKS),
    "long_accessor.glb": (a_little_of_a_long_accessor, "1000 triangles"),
    "morph_targets.glb": (morph_targets, UNPACKS),
    "instances.glb": (instances, UNPACKS),
    "too_many_instances.glb": (lambda gltf: instances(gltf, 2_000_000, 1), "Too many nodes"),
    "repeated_mesh.glb": (repeated_mesh, "Too many triangles in one scene"),
    "shared_skin.glb": (shared_skin, UNPACKS),
    "shared_keys.glb": (shared_keys, UNPACKS),
    "deep_tree.glb": (deep_tree, "2 triangles"),
    "doubling_tree.glb": (doubling_tree, "two parents"),
    "many_nodes.glb": (many_nodes, "Too many nodes"),
    "huge_image.glb": (lambda gltf: with_images(gltf, 60_000, 1), "imit"),
    "many_images.glb": (lambda gltf: with_images(gltf, 8000, 40), UNPACKS),
    "huge_ktx2.glb": (huge_ktx2, "The limit is 16384"),
    "meshopt.glb": (meshopt_stream, UNPACKS),
    "draco.glb": (draco_stream, UNPACKS),
    "nested.gltf": (b"[" * 10**6, "not valid glTF"),
    "count.stl": (bytes(80) + struct.pack("<I", 2**32 - 1) + b"\1" * 50, "cut short"),
    "count.ply": (PLY.replace(b"face 1", b"face 4000000000"), "cut short"),
    "tangle.ply": (tangled_polygon(), "Too many corners"),
    "vast.stl": (None, "the limit is 4,294,967,296"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (content, _) in CASES.items():
        (folder / name).write_bytes(
            content(Gltf()).to_bytes() if callable(content) else content or b""
        )
    os.truncate(folder / "vast.stl", 5 * 1024**3)  # Sparse: it takes no room.
    run = subprocess.run(
        [sys.executable, "-c", CAPPED_LOAD, *CASES],
        cwd=folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (0, ""), run.stdout
    return dict(zip(CASES, map(json.loads, run.stdout.splitlines()), strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_or_cheap(outcomes, name):
    assert CASES[name][1] in outcomes[name]


@pytest.mark.parametrize("kind", READERS)
def test_mutated_files_are_read_or_refused(tmp_path, kind):
    assert fuzz(kind, 100 if kind == "characters" else 500, 0, tmp_path).keys() == {
        "read",
        "refused",
    }
