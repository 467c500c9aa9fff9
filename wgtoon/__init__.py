"""Toon shading written once in WGSL: rendered from Python, exported to Bevy."""

import lazy_loader

# __init__.pyi lists the public names. Each loads on first use, so that `wgtoon --help` waits for
# neither NumPy nor wgpu.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
