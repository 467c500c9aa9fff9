"""[BACKEND] OUTPUT: one triangle through wgtoon's Python interface, with its default look."""

import sys

import wgtoon as wt

scene = wt.Scene()
scene.add(wt.Mesh([(-1, -1, 0), (1, -1, 0), (0, 1, 0)], [(0, 1, 2)], colors="orange"))
backend = sys.argv[1] if len(sys.argv) > 2 else None
wt.save(wt.render(scene, size=(256, 256), backend=backend), sys.argv[-1])
