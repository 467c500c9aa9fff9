"""Translates WGSL into Godot's shading language, by way of naga's GLSL.

The two are close. Godot has no global variables, non-square matrices or arrays of arrays, lacks a
few overloads, reserves more words, and rounds literals to 14 decimals.
"""
