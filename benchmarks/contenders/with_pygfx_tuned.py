"""pygfx without its copy to a canvas, which its users do not normally skip."""

from functools import partial

from benchmarks.contenders import pygfx_toon, with_pygfx

prepare = partial(with_pygfx.prepare, reader=pygfx_toon.Snapshots)
