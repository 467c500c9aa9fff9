"""The live viewer. `state.py` holds its state, and knows nothing of windows or widgets."""
