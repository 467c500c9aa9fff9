"""The few colours that cover most of a model, for a user to pick one to recolour."""

import numpy as np

from wgsl.params.color import Color
from wgtoon.core.arrays import Floats, lengths
from wgtoon.core.clustering import cluster, means_of
from wgtoon.core.oklab import decoded, encoded, from_oklab, to_oklab
from wgtoon.scene.mesh import Mesh, Part
from wgtoon.scene.scene import Scene

_MOST_FACES = 4000
_MOST_PARTS = 200
# The lights and darks of one paint count as one colour.
_AXES, _LEAST_DIFFERENCE = np.array([0.35, 1, 1]), 0.05


def main_colors(scene: Scene, most: int = 10) -> list[tuple[Color, float]]:
    """Each with its share of the surface, the largest first."""
    pose = scene.rest_pose()
    parts = [
        (row, each.mesh, part)
        for row, each in enumerate(pose.layout.placed)
        for part in each.mesh.parts
    ]
    parts = parts[:: len(parts) // _MOST_PARTS + 1]
    found = [(*_faces_of(mesh, part), pose.scales[row] ** 2) for row, mesh, part in parts]
    areas = np.concatenate([[], *(each * scale for _, each, scale in found)])
    if not areas.any():
        return []
    lab = to_oklab(encoded(np.concatenate([each[0] for each in found])))[areas > 0]
    weights = areas[areas > 0] / areas.sum()
    means, shares = means_of(cluster(lab * _AXES, weights, most, _LEAST_DIFFERENCE), lab, weights)
    return [
        (Color(f"#{from_oklab(means[at]).tobytes().hex()}"), float(shares[at]))
        for at in np.argsort(-shares)
    ]


def _faces_of(mesh: Mesh, part: Part) -> tuple[Floats, Floats]:
    """The colour in the middle of some of a part's faces, and the area that each stands for."""
    geometry, paint, stride = mesh.geometry, part.paint, part.face_count // _MOST_FACES + 1
    faces = geometry.faces[part.first_face : part.first_face + part.face_count : stride]
    a, b, c = geometry.positions[faces].astype(np.float64).swapaxes(0, 1)
    light = np.tile(paint.color[:3], (len(faces), 1))
    if geometry.colors is not None and not paint.ignores_vertex_colors:
        light *= geometry.colors[faces].mean(axis=1)[:, :3]
    if geometry.uvs is not None and paint.texture:
        pixels = paint.texture.picture.pixels
        places = geometry.uvs[faces].mean(axis=1)[:, 1::-1] % 1 * pixels.shape[:2]
        rows, columns = np.minimum(places.astype(np.intp), np.subtract(pixels.shape[:2], 1)).T
        light *= decoded(pixels[rows, columns, :3])
    return light, stride * lengths(np.cross(b - a, c - a))
