"""Finds a character's face, eyes, brows, hair and skin."""
