"""Where spring bones are at any time of a clip, whatever was asked before.

The simulation takes fixed steps from a fixed start, and its results are kept. A long clip is cut
into stretches, each with a run-up of its own, so that no time needs all that came before it. The
end of a stretch is eased into the start of the next, and that of a loop into its own start.
"""

import math
from collections.abc import Sequence

import numpy as np

from wgtoon.core.arrays import Floats, dot, lengths, normalized
from wgtoon.scene.clips import Clip
from wgtoon.scene.rigs.constraints import Batch, constrain
from wgtoon.scene.rigs.skeleton import Skeleton
from wgtoon.scene.rigs.springs import Springs, State
from wgtoon.scene.rotations import between, rotations_of

STEPS_PER_SECOND = 60
# These are in steps.
_RUN_UP, _EASING, _STRETCH = 90, 60, 1800
_SETTLING_STEPS = 15
_SETTLED = 1e-5
# A clip is a loop if it ends with every node that matters within this many degrees of its start.
_LOOP_DEGREES = 15.0
_KEPT_STRETCHES = 8
_MATRICES_AT_ONCE = 50_000


class SpringMotion:
    def __init__(
        self,
        springs: Springs,
        skeleton: Skeleton,
        constraints: Sequence[Batch],
        clip: Clip | None,
        base: Floats,
    ) -> None:
        """`base` holds the local matrices of the rows that the clip leaves alone."""
        self._springs, self._skeleton, self._constraints = springs, skeleton, constraints
        self._clip, self._base = clip, base.copy()
        self._base[0] = np.eye(4)  # Placing, turning or scaling the whole model changes nothing.
        seconds = clip.seconds if clip else 0.0
        # The step is adjusted a little, so that a whole number of them makes the clip.
        self._count = round(seconds * STEPS_PER_SECOND)
        self._step = seconds / self._count if self._count else 1 / STEPS_PER_SECOND
        first, last = self._worlds_at(np.array([0.0, seconds]))
        self._travel = last[:, :3, 3] - first[:, :3, 3]
        turns = (rotations_of(each[springs.inputs]).reshape(-1, 9) for each in (first, last))
        cosines = (dot(*turns) - 1) / 2
        self._loops = bool(self._count and cosines.min() > math.cos(math.radians(_LOOP_DEGREES)))
        self._starts: dict[int, tuple[State, Floats]] = {}
        self._stretches: dict[int, Floats] = {}

    def rotations(self, time: float) -> Floats:
        """How far each joint has swung, in its own space, at a time within the clip."""
        if not self._count:
            return between(self._springs.tails, self._start(0)[1])
        place = min(max(time / self._step, 0.0), self._count)
        step = min(int(place), self._count - 1)
        directions = self._stretch(step // _STRETCH * _STRETCH)
        before, after = directions[step % _STRETCH : step % _STRETCH + 2]
        return between(self._springs.tails, before + (place - step) * (after - before))

    def _stretch(self, first: int) -> Floats:
        """The tails' directions at each step, both ends included."""
        if (directions := self._stretches.get(first)) is None:
            last = min(first + _STRETCH, self._count)
            state, opening = self._start(first)
            directions = np.concatenate([[opening], self._run(state, first + 1, last)[1]])
            if last < self._count or self._loops:
                shares = np.linspace(0, 1, min(_EASING, last - first) + 1)[:, None, None]
                gap = self._start(last % self._count)[1] - directions[-1]
                directions[-len(shares) :] += shares * shares * (3 - 2 * shares) * gap
            if len(self._stretches) >= _KEPT_STRETCHES:
                self._stretches, self._starts = {}, {}
            self._stretches[first] = directions = normalized(directions)
        return directions

    def _start(self, step: int) -> tuple[State, Floats]:
        if (start := self._starts.get(step)) is None:
            if step or self._loops:
                state = self._springs.at_rest(self._worlds(step - _RUN_UP, step - _RUN_UP)[0])
                state, directions = self._run(state, step - _RUN_UP + 1, step)
            else:
                state, directions = self._settled()
            start = self._starts[step] = state, directions[-1]
        return start

    def _settled(self) -> tuple[State, Floats]:
        """Holds the first pose until the springs have stopped, or for several run-ups."""
        held = np.repeat(self._worlds(0, 0), _SETTLING_STEPS, axis=0)
        state = self._springs.at_rest(held[0])
        for _ in range(3 * _RUN_UP // _SETTLING_STEPS):
            state, directions = self._springs.run(state, held, self._step)
            if lengths(directions - directions[-1]).max() < _SETTLED:
                break
        return state, directions

    def _run(self, state: State, first: int, last: int) -> tuple[State, Floats]:
        pieces, size = [], max(_MATRICES_AT_ONCE // len(self._base), 1)
        for start in range(first, last + 1, size):
            worlds = self._worlds(start, min(start + size - 1, last))
            state, directions = self._springs.run(state, worlds, self._step)
            pieces.append(directions)
        return state, np.concatenate(pieces)

    def _worlds(self, first: int, last: int) -> Floats:
        """Steps before 0 belong to earlier laps of a loop, which end where the next one starts."""
        steps = np.arange(first, last + 1)
        laps = np.minimum(steps // max(self._count, 1), 0)
        worlds = self._worlds_at((steps - laps * self._count) * self._step)
        worlds[..., :3, 3] += laps[:, None, None] * self._travel
        return worlds

    def _worlds_at(self, times: Floats) -> Floats:
        local = self._skeleton.posed(self._clip, times, self._base)
        constrain(self._constraints, self._skeleton, local)
        return self._skeleton.world(local)
