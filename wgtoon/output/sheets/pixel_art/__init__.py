"""Turns large drawings into small ones that follow a pixel artist's rules."""
