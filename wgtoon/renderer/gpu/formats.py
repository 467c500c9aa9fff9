"""The texture formats that the renderer draws in."""

COLOR = "rgba8unorm-srgb"
PLAIN = "rgba8unorm"
LIGHT = "rgba16float"
DEPTH = "depth32float"
GEOMETRY = "rgba32uint"
"""Holds floats by their bits, since OpenGL may refuse to draw into 32-bit floats."""
