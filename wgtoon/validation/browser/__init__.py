"""Draws in Chromium, whose WebGPU and WebGL2 have neither naga nor wgpu in them."""
