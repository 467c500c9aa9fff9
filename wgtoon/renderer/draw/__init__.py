"""Shaders, pipelines and the lists of draws that passes replay."""
