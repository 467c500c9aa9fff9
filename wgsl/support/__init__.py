"""Errors and file handling, which all three packages share."""
