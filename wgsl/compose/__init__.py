"""Joins WGSL files and generated declarations into shaders, and checks them."""
