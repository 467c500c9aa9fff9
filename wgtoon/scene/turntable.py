"""Turns a model under lights that stay put."""

import math

import numpy as np

from wgtoon.core.arrays import Floats
from wgtoon.scene.scene import Scene


class Turntable:
    """Holds a copy of the scene's nodes, so the caller's are never moved."""

    def __init__(self, scene: Scene, center: Floats) -> None:
        self.scene = Scene(scene.lights)
        self.center = center
        self._table = self.scene.add(scene)

    def turn(self, degrees: float, travelled: Floats | float = 0.0) -> None:
        """Moves the model back by `travelled`, then turns it anticlockwise about `center`."""
        matrix = np.eye(4)
        matrix[:3, :3] = spin(degrees)
        matrix[:3, 3] = self.center - matrix[:3, :3] @ (self.center + travelled)
        self._table.transform = matrix


def spin(degrees: float) -> Floats:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
