"""The passes of a frame. `frame_pipeline.py` puts them in order."""
