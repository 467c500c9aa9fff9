"""Finds limbs and the head in a skeleton whose names say nothing, from how it branches."""

from itertools import combinations, pairwise

import numpy as np

from wgtoon.core.arrays import Flags, Floats, lengths, normalized
from wgtoon.scene.humanoid.bones import ARM, FINGERS, LEG, SIDES
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rotations import Y, Z, cross

_MOST_TIPS = 24
_NEAR_THE_GROUND = 0.2
# The thighs and the back must each rise at least this steeply, as a sine.
_UPRIGHT = 0.7


class Shape:
    def __init__(self, skeleton: Skeleton, joints: Flags, points: Floats) -> None:
        """`joints` marks the rows to consider, and `points` says where each stands, with y up."""
        self._skeleton, self._joints, self._points = skeleton, joints, points

    def bones(self) -> dict[str, int]:
        """Empty unless there are two legs, two arms and a head, and it stands upright."""
        points, skeleton = self._points, self._skeleton
        tips = [row for row in np.flatnonzero(self._joints).tolist() if not self._children(row)]
        if len(tips) < 5:
            return {}
        heights = points[tips, 1]
        low = heights.min() + _NEAR_THE_GROUND * np.ptp(heights)
        lowest = sorted((row for row in tips if points[row, 1] < low), key=lambda r: points[r, 1])
        if not (legs := self._best_pair(lowest[:_MOST_TIPS])):
            return {}
        across = (points[legs[0][1]] - points[legs[1][1]]) * (1, 0, 1)
        # Toes point forwards. Without any, the figure faces +Z as models do.
        ahead = sum(points[leg[-1]] - points[leg[min(3, len(leg) - 1)]] for leg in legs)
        left = normalized(across) * (1 if cross(across, Y) @ (ahead + 1e-9 * Z) >= 0 else -1)

        upper = [row for row in tips if not any(skeleton.is_above(leg[1], row) for leg in legs)]
        upper.sort(key=lambda row: float(points[row] @ left))
        if not (arms := self._best_pair([*upper[: _MOST_TIPS // 2], *upper[-_MOST_TIPS // 2 :]])):
            return {}
        chest = skeleton.common_ancestor(arms[0][1], arms[1][1])
        crowns = [row for row in upper if not any(skeleton.is_above(a[1], row) for a in arms)]
        if not (crowns := [row for row in crowns if skeleton.is_above(chest, row)]):
            return {}
        found = self._neck_and_head(chest, max(crowns, key=lambda row: points[row, 1]))
        knee, hip, shoulder = points[[legs[0][2], legs[0][1], arms[0][1]]]
        rises = (normalized(each)[1] for each in (hip - knee, points[found["head"]] - hip))
        if min(rises) < _UPRIGHT or shoulder[1] <= hip[1]:
            return {}
        for limbs, parts in ((legs, ("", *LEG)), (arms, ARM)):
            limbs.sort(key=lambda limb: -float(points[limb[2]] @ left))
            for side, limb in zip(SIDES, limbs, strict=True):
                pairs = zip(parts, limb, strict=False)
                found |= {side + part: row for part, row in pairs if part and row != chest}
        return found

    def fingers(self, side: str, hand: int) -> dict[str, int]:
        """Of a hand with five chains. The thumb starts nearest the wrist, or reaches least far."""
        chains = [self._chain_from(row) for row in self._children(hand)]
        if len(chains := [chain for chain in chains if len(chain) > 1]) != len(FINGERS):
            return {}
        points = self._points
        thumb = min(chains, key=lambda chain: float(lengths(points[chain[1]] - points[hand])))
        chains.sort(key=lambda chain: float(lengths(points[chain[1]] - points[thumb[1]])))
        return {
            side + bone: row
            for bones, chain in zip(FINGERS.values(), chains, strict=True)
            for bone, row in zip(bones, chain, strict=False)
        }

    def _children(self, row: int) -> list[int]:
        return [child for child in self._skeleton.children[row] if self._joints[child]]

    def _chain_from(self, row: int) -> list[int]:
        """Down to the first fork or tip."""
        chain = [row]
        while len(children := self._children(chain[-1])) == 1:
            chain += children
        return chain

    def _neck_and_head(self, chest: int, crown: int) -> dict[str, int]:
        path = self._skeleton.path_to(crown)
        chain = self._chain_from(path[path.index(chest) + 1])
        # Eyes and hair fork from the head. Without them, a third bone marks the top of the head.
        if len(chain) > 2 and not self._children(chain[-1]):
            chain.pop()
        return {"head": chain[-1]} | ({"neck": chain[0]} if len(chain) > 1 else {})

    def _best_pair(self, tips: list[int]) -> list[list[int]]:
        """The two longest limbs that mirror each other and end in these tips.

        Each runs from the joint above the shoulder or hip down to its tip.
        """
        best, limbs = 0.0, []
        for pair in combinations(dict.fromkeys(tips), 2):
            fork = self._skeleton.common_ancestor(*pair)
            paths = [path[path.index(fork) :] for path in map(self._skeleton.path_to, pair)]
            if len(paths[0]) != len(paths[1]) or len(paths[0]) < 4:
                continue
            first, second = (lengths(np.diff(self._points[path], axis=0)) for path in paths)
            # The two neighbouring bones that are longest together are the limb's own.
            scores = [a * b for a, b in pairwise(np.minimum(first, second)[1:].tolist())]
            is_mirrored = np.abs(first - second).sum() < 0.15 * first.sum()
            if is_mirrored and (score := max(scores) * (1 + 1e-3 * len(first))) > best:
                best, limbs = score, [path[scores.index(max(scores)) :] for path in paths]
        return limbs
