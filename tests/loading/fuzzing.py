"""Feeds damaged files to the readers. Anything but a WgtoonError is a fault. See scripts/fuzz."""

import argparse
import copy
import faulthandler
import json
import random
import re
import struct
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

import tomlkit
import trimesh

import wgtoon as wt
from loading import samples
from support import figures
from wgsl.params.material import MODELS
from wgtoon.looks.file import preset_names

SECONDS_PER_INPUT = 30
NUMBERS = [0, 1, 2, 3, -1, 255, 65535, 10**5, 2**31, 2**32, 2**64, 10**400]
NUMBERS += [0.5, -0.0, 1e-40, 1e-300, 1e17, -1e17, 1e38, 1e308, float("nan"), float("inf")]
ODDITIES = [None, True, "", "x", "\0", "\ud800", "../a", "data:,", [], {}, [[]], [0], [0, 0, 0]]
WORDS = [b"", b" ", b"\n", b"-", b"/", b"\\\n", b"#", b"nan", b"1e999", b"-1", b"0", b"9" * 12]


def places(value):
    """Each container, with one of its keys."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutate_tree(rng, tree):
    tree = copy.deepcopy(tree)
    for _ in range(rng.choice((1, 1, 2, 4))):
        if not (every := list(places(tree))):
            break
        (owner, key), (other, other_key), roll = rng.choice(every), rng.choice(every), rng.random()
        if roll < 0.15:
            del owner[key]
        elif roll < 0.3:
            owner[key] = copy.deepcopy(other[other_key])
        elif roll < 0.35 and isinstance(owner, list):
            owner += copy.deepcopy(owner)
        else:
            numeric = isinstance(owner[key], (int, float)) and roll < 0.85
            owner[key] = copy.deepcopy(rng.choice(NUMBERS if numeric else ODDITIES + NUMBERS))
    return tree


def mutate_bytes(rng, data, keep_length=False):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 8))):
        at, roll = rng.randrange(len(data) or 1), rng.random() * (0.6 if keep_length else 1)
        if roll < 0.4:
            data[at : at + 1] = rng.randbytes(1)
        elif roll < 0.6:
            value = rng.choice((float("nan"), float("inf"), 3e38, 1e17, -1e17, 1e-40, 0))
            data[at & ~3 : (at & ~3) + 4] = struct.pack("<f", value)
        elif roll < 0.65:
            del data[at:]
        else:
            word = re.compile(rb"\S*").match(bytes(data), at)
            data[at : word.end()] = rng.choice(WORDS)
    return bytes(data)


def gltf_inputs(rng):
    seeds = [samples.animated(), samples.furnished(), samples.old_avatar(), samples.packed_quad()]
    seeds += [samples.draco(), samples.draco(preserve_order=True, create_metadata=True)]
    while True:
        yield {"a.glb": mutate_gltf(rng, rng.choices(seeds, (4, 4, 2, 1, 1, 1))[0])}


def mutate_gltf(rng, seed):
    # What the writer would add is spelled out, so that it is mutated too.
    whole, roll = seed.to_bytes(), rng.random()
    tree = json.loads(whole[20 : 20 + struct.unpack_from("<I", whole, 12)[0]])
    tree = mutate_tree(rng, tree) if roll < 0.7 else tree
    binary = mutate_bytes(rng, seed.binary, True) if 0.6 < roll < 0.95 else seed.binary
    text = json.dumps(tree).encode()
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    data = struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
    return data if roll < 0.95 else mutate_bytes(rng, data)


def character_inputs(rng):
    """A model and then a clip's file, one of them damaged."""
    models = [samples.swinging_avatar(), figures.Figure("n"), figures.Figure("unreal", seed=1)]
    keys = {time: (figures.stride(40 * time), (0, 0, time)) for time in (0, 0.2)}
    clips = [figures.Figure(skin=False).animate(keys), figures.Figure().animate(keys)]
    clips[0].as_vrm("VRMC_vrm_animation", expressions={"preset": {"aa": {"node": 0}}})
    take = figures.bvh([((0, 0.95, 0), {})] * 2).encode()
    while True:
        model, clip, roll = rng.choices(models, (4, 1, 1))[0], rng.choice(clips), rng.random()
        if roll < 0.6:
            yield {"a.vrm": mutate_gltf(rng, model), "a.clip.glb": clip.to_bytes()}
        elif roll < 0.85:
            yield {"a.vrm": model.to_bytes(), "a.clip.glb": mutate_gltf(rng, clip)}
        else:
            yield {"b.vrm": model.to_bytes(), "b.clip.bvh": mutate_bytes(rng, take)}


def mesh_inputs(rng):
    points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0.5, 0.2, 0), (0, 1, 0)]
    seeds = [{"a.obj": samples.OBJ.encode(), "a.mtl": samples.MTL.encode()}] * 3
    for encoding in ("ascii", "binary_little_endian"):
        seeds.append({"a.ply": samples.ply(encoding, points, [(0, 1, 2), range(5)])})
    seeds.append({"a.stl": trimesh.creation.box().export(file_type="stl")})
    seeds.append({"a.stl": trimesh.creation.box().export(file_type="stl_ascii").encode()})
    while True:
        files = rng.choice(seeds)
        name = rng.choice(list(files))
        yield files | {name: mutate_bytes(rng, files[name])}


def look_inputs(rng):
    looks = [wt.Look.load(name) for name in preset_names()]
    # Not the models that other tests define, or the inputs would depend on what ran before.
    built_in = [model for model in MODELS.values() if model.__module__.startswith("wgsl.")]
    looks += [wt.Look(model(), wt.Outline(), {"A*": wt.Toon()}) for model in built_in]
    with tempfile.TemporaryDirectory() as folder:
        texts = []
        for index, look in enumerate(looks):
            look.save(path := Path(folder, f"{index}.toml"))
            texts.append(path.read_bytes())
    tables = [tomlkit.parse(text).unwrap() for text in texts]
    while True:
        if rng.random() < 0.3:
            yield {"a.toml": mutate_bytes(rng, rng.choice(texts))}
        else:
            table = mutate_tree(rng, rng.choice(tables))
            lines = (f"{json.dumps(key)} = {as_toml(value)}\n" for key, value in table.items())
            yield {"a.toml": "".join(lines).encode()}


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    if value is None:
        return "1979-05-27"  # TOML has no null, but it has dates.
    return repr(value) if isinstance(value, float) else json.dumps(value)


def use_model(path):
    scene = wt.load(path)
    for clip, seconds in scene.clips.items():
        for moment in (0.4 * seconds, -1):
            scene.pose(clip, moment)
    wt.Camera.fit(scene)


def use_character(path):
    scene = wt.load(path)
    scene.pose(expression=dict.fromkeys(scene.expressions, 0.7), gaze=(1, 2, 3))
    scene.set_pose("relaxed")
    wt.Camera.fit(scene, frame="bust")
    scene.pose(scene.add_clip(next(path.parent.glob(f"{path.stem}.clip.*"))), 0.1)


READERS = {
    "characters": (character_inputs, use_character),
    "gltf": (gltf_inputs, use_model),
    "meshes": (mesh_inputs, use_model),
    "looks": (look_inputs, wt.Look.load),
}


def fuzz(kind, count, seed, folder, seconds=float("inf")):
    """Counts the outcomes. The first input of each kind of fault is kept in `folder`."""
    make_inputs, use = READERS[kind]
    outcomes, deadline = Counter(), time.monotonic() + seconds
    for number, files in enumerate(make_inputs(random.Random(seed))):
        if number == count or time.monotonic() > deadline:
            break
        for name, data in files.items():
            (folder / name).write_bytes(data)
        path = folder / next(iter(files))
        faulthandler.dump_traceback_later(SECONDS_PER_INPUT, exit=True, file=2)
        try:
            with warnings.catch_warnings(action="error"):
                warnings.simplefilter("ignore", wt.WgtoonWarning)
                use(path)
            outcomes["read"] += 1
        except wt.WgtoonError:
            outcomes["refused"] += 1
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {where.filename}:{where.lineno}"
            if fault not in outcomes:
                kept = path.rename(path.with_stem(f"fault-{number}"))
                print(f"{kept}\n{traceback.format_exc(-3)}", flush=True)
            outcomes[fault] += 1
        finally:
            faulthandler.cancel_dump_traceback_later()
    return outcomes


def main():
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("kind", choices=READERS)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=900, help="stop early after this long")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="wgtoon-fuzz-"))
    print(f"After a crash or a hang, its input is in {folder}", flush=True)
    faulthandler.enable()
    outcomes = fuzz(options.kind, options.count, options.seed, folder, options.seconds)
    for outcome, count in outcomes.most_common():
        print(f"{count:8,} {outcome}")
    raise SystemExit(bool(outcomes.keys() - {"read", "refused"}))


if __name__ == "__main__":
    main()
