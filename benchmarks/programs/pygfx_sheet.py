"""MODEL CLIP OUTPUT: an outlined sheet of 8 directions by 8 frames, with pygfx."""

import sys
from pathlib import Path

import numpy as np
import pygfx as gfx
from PIL import Image

from benchmarks.contenders import pygfx_toon as toon

DIRECTIONS, FRAMES, CELL = 8, 8, 128

model, set_time, seconds = toon.load_character(Path(sys.argv[1]), sys.argv[2], outlined=True)
turntable = gfx.Group().add(model)
scene = toon.lit_scene().add(turntable)

# pygfx's own bounds for a skinned mesh are far too loose, so frame the bind pose's height.
skinned = model.iter(lambda each: isinstance(each, gfx.SkinnedMesh))
heights = np.concatenate([mesh.geometry.positions.data[:, 1] for mesh in skinned])
middle, span = (heights.min() + heights.max()) / 2, 1.7 * np.ptp(heights)
camera = gfx.OrthographicCamera(span, span, depth_range=(0, 4 * span))
camera.local.position = (0, middle + span, 3**0.5 * span)
camera.look_at((0, middle, 0))

snapshots = toon.Snapshots((CELL, CELL), antialias=True)
sheet = np.empty((DIRECTIONS, CELL, FRAMES, CELL, 4), np.uint8)
for frame in range(FRAMES):
    set_time(seconds * frame / FRAMES)
    for direction in range(DIRECTIONS):
        turntable.local.euler = (0, 2 * np.pi * direction / DIRECTIONS, 0)
        sheet[direction, :, frame] = snapshots.take(scene, camera)
Image.fromarray(sheet.reshape(DIRECTIONS * CELL, FRAMES * CELL, 4)).save(sys.argv[-1])
