"""What moves a loaded model: its skeleton, expressions, gaze, constraints and spring bones."""
