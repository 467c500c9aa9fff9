"""Two-bone inverse kinematics for a leg."""

import numpy as np

from wgtoon.core.arrays import Floats, dot, lengths, normalized
from wgtoon.scene.humanoid.bones import LEG
from wgtoon.scene.humanoid.figure import Figure
from wgtoon.scene.rotations import X, Y, between, cross, turned


def with_ankle_raised(figure: Figure, side: str, rise: Floats) -> Figure:
    """Bends the knee to move the ankle up or down, as far as it can. The foot keeps its angle."""
    thigh, shin, foot, toes = (side + part for part in LEG)
    if foot not in figure.places or not rise.any():
        return figure
    hip, knee, ankle = (figure.places[bone] for bone in (thigh, shin, foot))
    upper, lower = lengths(knee - hip), lengths(ankle - knee)
    reach = ankle + rise[:, None] * Y - hip
    span = np.clip(lengths(reach), np.abs(upper - lower) + 1e-9, upper + lower)
    old_way, way = normalized(ankle - hip), normalized(reach)

    # The knee keeps to its side of the leg. That of a straight leg goes forwards.
    forwards = cross(old_way, turned(figure.turns[thigh], X))
    bend = knee - hip - old_way * dot(knee - hip, old_way)[:, None]
    outwards = turned(between(old_way, way), normalized(bend + 1e-3 * upper[:, None] * forwards))
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    aside = np.sqrt(np.maximum(upper**2 - along**2, 0))
    is_moved = (rise != 0)[:, None]
    new_knee = np.where(is_moved, hip + way * along[:, None] + outwards * aside[:, None], knee)
    new_ankle = np.where(is_moved, hip + way * span[:, None], ankle)

    turns = {
        thigh: between(knee - hip, new_knee - hip) @ figure.turns[thigh],
        shin: between(ankle - knee, new_ankle - new_knee) @ figure.turns[shin],
    }
    places = {shin: new_knee, foot: new_ankle}
    if toes in figure.places:
        places[toes] = figure.places[toes] + new_ankle - ankle
    return Figure(figure.turns | turns, figure.places | places)
