"""Checks that a look compiles and draws the same everywhere."""
