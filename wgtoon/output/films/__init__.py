"""Frames in time: video, GIF, animated WebP and numbered PNGs."""
