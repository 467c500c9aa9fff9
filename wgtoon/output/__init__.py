"""Stills, layers, galleries, films, sprite sheets and batches."""
