"""Options that pose a character, and say where the camera finds it."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from cyclopts import Parameter

from wgsl.support.errors import InvalidValueError
from wgtoon.cli.options import parse_numbers


@Parameter(name="*", group="Character")
@dataclass(kw_only=True)
class ActingOptions:
    expression: Annotated[list[str], Parameter(show_default=False)] = field(default_factory=list)
    """An expression or morph target and its weight, as in happy=1. Repeatable."""
    gaze: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    """Where the eyes look: camera, or LEFT,UP in degrees, or a point X,Y,Z."""

    def build(self) -> dict[str, Any]:
        """Keywords for a job."""
        given = [each if "=" in each else f"{each}=1" for each in self.expression]
        usage = "--expression NAME=WEIGHT"
        weights = {}
        for name, _, text in (each.rpartition("=") for each in given):
            if len(numbers := parse_numbers(text, usage)) != 1:
                raise InvalidValueError(f'{usage} takes one number, not "{text}".')
            weights[name.strip()] = numbers[0]
        gaze: object = self.gaze
        if self.gaze is not None:
            is_camera = self.gaze.strip().lower() == "camera"
            gaze = "camera" if is_camera else parse_numbers(self.gaze, "Besides camera, --gaze")
        return {"expression": weights, "gaze": gaze}


@Parameter(name="*", group="Camera")
@dataclass(kw_only=True)
class FrameOptions:
    frame: str | None = None
    """What fills the picture: face, bust, full, or a glob of nodes or materials."""
    camera: str | None = None
    """One of the file's own cameras, animated if it is."""

    def build(self) -> dict[str, Any]:
        return {"frame": self.frame, "camera": self.camera}
