"""Looks, their TOML files and the presets."""
