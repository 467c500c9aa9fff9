"""Inks outlines and smooths edges, from the edges of meshes and with one sample to a texel."""
