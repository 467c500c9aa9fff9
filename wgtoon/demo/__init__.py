"""The scene that is drawn when no model is given, made by code so that no file ships with it."""

from wgtoon.demo.fox import demo_scene

__all__ = ["demo_scene"]
