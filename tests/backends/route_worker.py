"""Run as `route_worker.py BACKEND OUTPUT`: draws the built-in cases in a route's own process."""

import os
import pickle
import sys
from pathlib import Path

from wgpu.backends.wgpu_native.extras import set_instance_extras

from wgtoon.renderer.gpu.adapters import choose_adapter
from wgtoon.validation.cases import built_in_cases, built_in_materials
from wgtoon.validation.drawing import draw

if __name__ == "__main__":
    backend, output = sys.argv[1:]
    if os.environ.get("WGTOON_UNDER_WINE"):
        # Wine draws nothing for the indirect commands that wgpu's own argument check makes.
        set_instance_extras(backends=["DX12"], flags=["Empty"])
    drawn = draw(choose_adapter(backend), built_in_cases(), built_in_materials())
    Path(output).write_bytes(pickle.dumps(drawn))
