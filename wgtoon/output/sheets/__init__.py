"""Sprite sheets."""
