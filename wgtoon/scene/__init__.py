"""Geometry, the colours that came with it, lights and animation. Knows nothing of the GPU."""
