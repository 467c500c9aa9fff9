"""The imgui panel. It holds no state that matters: it reads a state and changes it."""
