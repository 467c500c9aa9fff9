"""Finds the human figure in a skeleton, poses it, and gives it the motion of another."""
