"""The imgui panel. It holds no state that matters: it reads a studio and changes it."""
