"""Draws a scene with a change to every look in it, leaving the caller's scene as it is."""

from collections.abc import Callable

from wgtoon.looks.look import Look
from wgtoon.scene.own_look import fitted_to, own_look
from wgtoon.scene.scene import Scene


def explicit(scene: Scene, look: Look | None) -> Look:
    """The look, or for None the one that draws the scene as None does."""
    look = look or own_look(scene)
    return fitted_to(scene, look) or look


def changed(look: Look, change: Callable[[Look], Look]) -> Look:
    """Applies `change` to the look and to each of its overrides."""
    overrides = {glob: change(each) for glob, each in look.overrides.items()}
    return change(look.replace(overrides={})).replace(overrides=overrides)


def change_node_looks(scene: Scene, change: Callable[[Look], Look]) -> None:
    """For a copy of the caller's scene."""
    done: dict[int, tuple[Look, Look]] = {}
    for node in scene.nodes:
        if look := node.look:
            if id(look) not in done:
                done[id(look)] = look, changed(look, change)
            node.look = done[id(look)][1]
