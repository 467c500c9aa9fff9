"""Writes a look as a Bevy crate, and checks its shaders with naga."""
