"""Writes a look for other engines."""
