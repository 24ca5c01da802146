"""Expected visits and absorption odds of an explicit absorbing chain, exactly or to a proven error.

Let N = (I - Q)^-1, whose entries are not negative, and let T bound its row sums, the expected steps to absorption.
If u has (I - Q) u >= d > 0 in every entry, then T <= max(u) / d. For approximations with exact residuals:

    visits x = e N:   the 1-norm of the error is at most T times the 1-norm of the residual;
    values w = N b:   the largest error is at most T times the largest residual.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from goose_markov.linalg import exact
from goose_markov.linalg.ball import Unsolved
from goose_markov.linalg.exact import Vector
from goose_markov.linalg.lifting import Lifting
from goose_markov.linalg.mirror import Mirror
from goose_markov.linalg.system import Approximation, System
from goose_markov.runtime.monitor import SILENT, Monitor
from goose_markov.support.arrays import BigInts

MAX_DIRECT_SIZE = 60_000
_QUICK_DIRECT_SIZE = 10_000


class AbsorbingChain:
    """A chain whose equations are `forward`, the transpose of D I - W. An `error` of 0 asks for the exact answer.

    Methods are tried from the quickest to the most robust, and one that has failed is not tried again. With a `mirror`,
    an exact solve is split into two halves.
    """

    def __init__(self, forward: System, mirror: Mirror | None = None) -> None:
        self.forward, self._mirror = forward, mirror
        # For each forward system, the common denominator of all its exact solutions so far.
        self._denominators: dict[System, int] = {}
        self.longest: Fraction | None = None
        """The bound T. It is None until an approximate solve has needed it."""
        self._approximations: dict[tuple[object, System], Approximation] = {}
        self._failed: dict[str, Unsolved] = {}

    def visits(self, start: int, error: Fraction, monitor: Monitor = SILENT) -> Vector:
        """The expected visits to each state. `error` bounds the 1-norm of their error."""
        right = np.zeros(self.forward.size, dtype=self.forward.weights.dtype)
        right[start] = self.forward.total
        return self._solve(self.forward, right, error, monitor)

    def values(self, rewards: BigInts, error: Fraction, monitor: Monitor = SILENT) -> Vector:
        """From each state, the expected sum of `rewards / total` over the states visited, each to within `error`.

        If the rewards are the weights of the steps into one ending, these are the odds of that ending.
        """
        return self._solve(self.forward.transposed, rewards, error, monitor)

    def _solve(self, system: System, right: BigInts, error: Fraction, monitor: Monitor) -> Vector:
        attempts: dict[str, Callable[[System, BigInts, Monitor], Vector]] = {}
        # A long wait is a line of states, which is slow to iterate along and costs a factorisation next to nothing.
        is_mostly_lines = self.forward.is_mostly_lines and self.forward.branching.sum() <= MAX_DIRECT_SIZE
        if error and system.size > _QUICK_DIRECT_SIZE and not is_mostly_lines:
            attempts["iterative"] = partial(self._refined, System.iterative, error)
        if system.size <= MAX_DIRECT_SIZE or is_mostly_lines:
            attempts["direct"] = partial(self._refined, System.direct, error) if error else self._lifted
        attempts["modular"] = partial(exact.by_modular_elimination, patient=not error)
        for name, attempt in attempts.items():
            if name not in self._failed:
                try:
                    return attempt(system, right, monitor)
                except Unsolved as failure:
                    self._failed[name] = failure
        raise self._failed["modular"]

    def _lifted(self, system: System, right: BigInts, monitor: Monitor) -> Vector:
        """The exact solution, by lifting and rational reconstruction."""

        def lift(forward: System, right: BigInts) -> Vector:
            known = self._denominators.get(forward, 1)
            found = exact.by_lifting(forward if system is self.forward else forward.transposed, right, known, monitor)
            self._denominators[forward] = math.lcm(known, found.denominator)
            return found

        if self._mirror is None:
            return exact.checked(system, lift(self.forward, right), right)
        return exact.checked(system, self._mirror.joined(*map(lift, self._halves, self._mirror.split(right))), right)

    @cached_property
    def _halves(self) -> tuple[System, ...]:
        return self._mirror.halves(self.forward) if self._mirror else ()

    def _refined(
        self,
        method: Callable[[System], Approximation],
        error: Fraction,
        system: System,
        right: BigInts,
        monitor: Monitor,
    ) -> Vector:
        """A solution to within `error`, by iterative refinement with the float solver that `method` makes."""

        def begin(system: System, right: BigInts) -> Lifting:
            if (method, system) not in self._approximations:
                self._approximations[method, system] = method(system)
            return Lifting(system, self._approximations[method, system], right)

        if self.longest is None:  # solve roughly for the expected steps u, until (I - Q) u >= 3/4
            steps = begin(self.forward.transposed, np.full(system.size, system.total, dtype=system.weights.dtype))
            while steps.residual_max() > Fraction(1, 4):
                steps.step(monitor)
            numerators, exponent = steps.solution()
            self.longest = Fraction(int(numerators.max()), 1 << exponent) / (1 - steps.residual_max())

        lifting = begin(system, right)
        residual = lifting.residual_sum if system is self.forward else lifting.residual_max
        with monitor.stage("Refining the figures") as stage:
            while self.longest * residual() > error:
                lifting.step(stage)
                stage.advance(lifting.exponent / (error.denominator.bit_length() + 60))
        numerators, exponent = lifting.solution()
        return Vector(numerators, 1 << exponent, self.longest * residual())
