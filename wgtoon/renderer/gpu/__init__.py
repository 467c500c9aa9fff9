"""The device, and getting commands to it and pixels back. Nothing here knows of scenes."""

from wgtoon.renderer.gpu.header import import_wgpu

import_wgpu()
