"""Extra outputs for compositing, for a still or for each frame of a film."""
