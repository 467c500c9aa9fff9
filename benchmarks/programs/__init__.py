"""Scripts that are timed from start to exit. Each saves a picture to its last argument."""
