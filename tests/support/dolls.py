"""A figure with a head of spheres and cards, whose every part lies at a known place."""

import numpy as np

import wgtoon as wt
from support import shapes
from support.figures import JOINTS, Figure
from support.pixels import to_linear

CHARACTER_CONTROLS = {
    "role": "none",
    "skin_tint": "teal",
    "face_smoothing": 0,
    "face_shift": 0.5,
    "hair_shadow": 0.2,
    "eye_brightness": 1,
    "eyes_through_hair": 1,
    "brows_through_hair": 1,
    "hair_smoothing": 1,
    "highlight_color": "red",
    "highlight_height": 0.3,
    "highlight_width": 0.3,
    "highlight_map": np.zeros((1, 1, 3), np.uint8),
    "accents": "characters",
    "file_shade_map": False,
}
"""The parameters of Anime that need a character to show, each with a value that is not its own."""

CENTER, RADIUS = np.array([0, 1.6, 0]), 0.1
COLORS = {
    "skin": (250, 215, 190),
    "eye": (40, 160, 90),
    "brow": (90, 20, 20),
    "hair": (60, 90, 200),
    "cloth": (245, 245, 245),
}
FRINGE_END = 0.3
"""The fringe is a sheet before the brow, which hangs down to this height. A lock hides one eye."""


def blob(place, radii, rings=12):
    ball = shapes.sphere(1, rings)
    return {"positions": place + radii * ball["positions"], "faces": ball["faces"]}


def card(left, right, bottom, top, radius):
    """A patch of the sphere of that radius, given by its x and y."""
    x, y = np.meshgrid(np.linspace(left, right, 13), np.linspace(bottom, top, 7))
    grid = np.arange(x.size).reshape(x.shape)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    positions = np.dstack([x, y, np.sqrt(radius**2 - x**2 - y**2)]).reshape(-1, 3)
    return {"positions": positions, "faces": np.dstack([a, b, c, a, c, d]).reshape(-1, 3)}


def bumpy_head():
    """With a nose and eye sockets, which blotch it under ordinary shading."""
    head = blob(0, 1, 40)
    points = head["positions"]
    for place, height in (((0, -0.3, 1), 0.25), ((0.4, 0, 0.9), -0.12), ((-0.4, 0, 0.9), -0.12)):
        points = points + (0, 0, height) * np.exp(-((points - place) ** 2).sum(1)[:, None] / 0.04)
    return head | {"positions": points}


def parts(hair=True):
    """Each one's name, colour, bone and shape. The head is the unit sphere."""
    yield "Face", "skin", "head", bumpy_head()
    for left in (0.25, -0.55):
        yield "Eye", "eye", "head", card(left, left + 0.3, -0.15, 0.15, 1.01)
        yield "Brow", "brow", "head", card(left, left + 0.3, 0.38, 0.46, 1.01)
    if hair:
        yield "Hair", "hair", "head", card(-0.6, 0.6, FRINGE_END, 0.87, 1.08)
        yield "Hair", "hair", "head", card(0.3, 0.4, -0.05, 0.88, 1.1)
        yield "Hair", "hair", "head", blob((0, 0.25, -0.35), 1.0)
    yield "Hand", "skin", "leftHand", blob((2.2, -2, 0), 0.5)
    yield "Glove", "cloth", "rightHand", blob((-2.2, -2, 0), 0.5)


class Doll(Figure):
    """With `named` false, no name says what a part is. `colors` replace some of COLORS."""

    def __init__(self, named=False, hair=True, colors=None, fields=None, **options):
        super().__init__(skin=False, **options)
        worlds, bones = self.worlds({}), list(JOINTS)
        binds = [np.linalg.inv(worlds[bone] @ self._axes[bone]).T.ravel() for bone in bones]
        joints = list(self.nodes.values())
        skin = self.add("skins", joints=joints, inverseBindMatrices=self.accessor(binds))
        for at, (name, color, bone, shape) in enumerate(parts(hair)):
            points = self.unit * (CENTER + RADIUS * shape["positions"]) @ self._turn[:3, :3].T
            attributes = {
                "JOINTS_0": self.accessor([(bones.index(bone), 0, 0, 0)] * len(points), "uint8"),
                "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * len(points)),
            }
            linear = to_linear(np.divide((COLORS | (colors or {}))[color], 255))
            label = name if named else f"m{at}"
            material = self.material((*linear, 1), name=label, **(fields or {}))
            mesh = self.mesh(
                positions=points, faces=shape["faces"], attributes=attributes, material=material
            )
            self.node(mesh=mesh, skin=skin)


def sun(bearing, elevation=30, **options):
    turn, rise = np.radians([bearing, elevation])
    return wt.Sun(
        (np.sin(turn) * np.cos(rise), np.sin(rise), np.cos(turn) * np.cos(rise)), **options
    )


class Portrait:
    """Looks at a doll from the front, and finds places on its head in the picture."""

    def __init__(self, scene, unit=1, side=180, to_world=None):
        to_world = np.eye(4) if to_world is None else to_world
        ahead, up = to_world[:3, 2], to_world[:3, 1]
        middle = unit * (to_world[:3, :3] @ CENTER) + to_world[:3, 3]
        self.scene, self.side = scene, side
        self.camera = wt.Camera.orthographic(
            middle + unit * ahead, middle, 6 * RADIUS * unit, up=up
        )

    def draw(self, look, *lights, **options):
        self.scene.lights = list(lights) or self.scene.lights
        size = (self.side, self.side)
        return wt.render(self.scene, look, self.camera, size=size, antialias=False, **options)

    def at(self, image, x, y):
        return image[int(self.side * (0.5 - y / 6)), int(self.side * (0.5 + x / 6)), :3].astype(int)
