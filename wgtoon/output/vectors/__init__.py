"""Writes the ink as SVG paths."""
