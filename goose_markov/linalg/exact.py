"""Solves A x = b in exact fractions, by lifting and rational reconstruction.

The method is Wan's (2006). `lifting.py` finds more and more bits of x, until a continued fraction reveals its
denominator d. Then d x is rounded to a vector X of integers, and what remains is to prove that A X = d b.

If the lifted x has A x = b - r, then A X - d b = A (X - d x) - d r. That is a vector of integers, so it is 0 once the
right side is below 1.
"""

import math
import random
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpz, fmpz_mat

from goose_markov.linalg.ball import Unsolved
from goose_markov.linalg.lifting import Lifting
from goose_markov.linalg.system import System
from goose_markov.runtime import machine
from goose_markov.runtime.monitor import SILENT, Monitor
from goose_markov.support.arrays import BigInts

_MODULAR_WORK, _PATIENT_MODULAR_WORK = 3e10, 3.1e12
"""Limits on the unknowns cubed times the bits of a weight: about ten seconds' work, and more for exact requests."""
_MARGIN = 40
"""Spare bits, which make a false reconstruction rare. The proof makes one harmless."""
_PRIME = 2**31 - 1
_STEPS_A_TRY = 4
"""A reconstruction is tried once in so many steps of lifting."""


@dataclass(frozen=True)
class Vector:
    """The vector `numerators / denominator`. The function that makes it says in which norm `error` is a bound."""

    numerators: BigInts
    denominator: int
    error: Fraction = Fraction(0)


def by_lifting(system: System, right: BigInts, likely_factor: int = 1, monitor: Monitor = SILENT) -> Vector:
    """The exact solution. A `likely_factor` of its denominator, from a related solve, can halve the work."""
    lifting = Lifting(system, system.direct(), right)
    # The denominator of a random combination of the unknowns is nearly always their common one.
    mixer = np.array(random.Random(0).choices(range(1, 2**12), k=system.size))
    mixture, slack = fmpz(0), 0  # that combination, and how far off it may be, both times 2^exponent
    next_try = likely_factor.bit_length() + 2 * _MARGIN
    expansion = _ContinuedFraction()
    # A limb takes 8 bytes an unknown, and twice that again when the limbs are put together.
    most_limbs = machine.free_memory() // (24 * system.size) if system.size > 1000 else None
    with monitor.stage("Finding the fractions") as stage:
        while not lifting.finished:
            before = lifting.exponent
            lifting.step(stage)
            limb, shift = lifting.limbs[-1]
            # The limb is mixed in two halves, so that neither product overflows int64.
            combined = (int(mixer @ (limb >> 25)) << 25) + int(mixer @ (limb & (2**25 - 1)))
            mixture = (mixture << (lifting.exponent - before)) + (combined << (lifting.exponent - shift))
            # The bits that are still to come add up to less than the last limb.
            slack = int(mixer.sum()) * int(np.abs(limb).max()) << (lifting.exponent - shift)
            if lifting.exponent >= next_try and len(lifting.limbs) % _STEPS_A_TRY == 0:
                factor = expansion.denominator(mixture * likely_factor, lifting.exponent, slack * likely_factor)
                if factor:
                    found = _reconstruct(lifting, factor * likely_factor, slack)
                    if found:
                        return found
                    # A failed reconstruction is costly, so wait for a twelfth more bits.
                    next_try, expansion = lifting.exponent + lifting.exponent // 12, _ContinuedFraction()
                stage.advance(label=f"Finding the fractions, at {lifting.exponent * 3 // 10:,} digits")
            if most_limbs is not None and len(lifting.limbs) > most_limbs:
                raise Unsolved("its fractions are too long for the free memory")
    numerators, exponent = lifting.solution()
    return Vector(numerators, 1 << exponent)


def most_modular_unknowns(total: int, *, patient: bool) -> int:
    """The most unknowns that `by_modular_elimination` takes, for weights out of `total`."""
    work = _PATIENT_MODULAR_WORK if patient else _MODULAR_WORK
    return int(math.cbrt(work / max(total.bit_length(), 6)) // 100 * 100)


def by_modular_elimination(
    system: System, right: BigInts, monitor: Monitor = SILENT, *, patient: bool = True
) -> Vector:
    """The exact solution by FLINT's dense solver, which no conditioning can upset.

    For more than 15 unknowns, its `fmpz_mat_solve` uses the p-adic lifting of Dixon (1982).
    """
    limit = min(most_modular_unknowns(system.total, patient=patient), math.isqrt(machine.free_memory() // 40))
    if system.size > limit:
        raise Unsolved(f"floating point fails on it, and exact elimination is limited to {limit:,} states")
    matrix = fmpz_mat(system.size, system.size)
    for at in range(system.size):
        matrix[at, at] = system.total
    for row, column, weight in zip(system.rows.tolist(), system.columns.tolist(), system.weights.tolist(), strict=True):
        matrix[row, column] -= weight
    with monitor.stage("Calculating in fractions"):
        fractions: Any = matrix.solve(fmpz_mat(system.size, 1, right.tolist()))
    solution, denominator = fractions.numer_denom()
    numerators = np.empty(system.size, dtype=object)
    numerators[:] = solution.entries()
    return checked(system, Vector(numerators, int(denominator)), right)


def checked(system: System, vector: Vector, right: BigInts) -> Vector:
    """Return `vector` if it solves the equations modulo a prime. This guards against slips in the code."""
    remainders = np.array([int(numerator % _PRIME) for numerator in vector.numerators])
    if system.norm >= _PRIME:  # the products would overflow
        remainders = remainders.astype(object)
    if ((system.times(remainders) - right.astype(object) * (vector.denominator % _PRIME)) % _PRIME).any():
        raise ArithmeticError("an exact solution failed its residual check")
    return vector


class _ContinuedFraction:
    """The continued fraction of one number, which is given with more bits at each call.

    Euclid's algorithm goes on from where it stopped in the last call.
    """

    def __init__(self) -> None:
        # The last two convergents, each as a numerator and a denominator.
        self._previous, self._current = (fmpz(0), fmpz(1)), (fmpz(1), fmpz(0))

    def denominator(self, numerator: fmpz, exponent: int, slack: int) -> int | None:
        """The small denominator of a fraction within `slack / 2^exponent` of `numerator / 2^exponent`, if any."""
        limit = (exponent - slack.bit_length() - _MARGIN) // 2
        previous, current = self._previous, self._current
        # How far each convergent p / q is off, as q numerator - p 2^exponent. The signs alternate.
        above, below = (bottom * numerator - (top << exponent) for top, bottom in (previous, current))
        while current[1].bit_length() <= limit:
            if current[1] and below.bit_length() <= current[1].bit_length() + slack.bit_length():
                return abs(int(current[1]))
            self._previous, self._current = previous, current  # only what more bits cannot change is kept
            if not below:
                break
            quotient = -above // below
            above, below = below, above + quotient * below
            previous, current = current, (previous[0] + quotient * current[0], previous[1] + quotient * current[1])
        return None


def _reconstruct(lifting: Lifting, denominator: int, slack: int) -> Vector | None:
    """Round each unknown to a multiple of 1 / `denominator`, and return the result if it is proven, or else None.

    The denominator is multiplied by any further factor that an unknown turns out to need.
    """
    spare = slack.bit_length() + lifting.system.norm.bit_length() + 8 * _MARGIN
    kept = lifting.limbs_for(denominator.bit_length() + spare)
    approximations, exponent = lifting.solution(kept)
    half, scale = fmpz(1) << exponent >> 1, fmpz(denominator)
    numerators = np.empty_like(approximations)
    worst = 0  # the most bits of |X - d x|, times 2^exponent
    for at, approximation in enumerate(approximations):
        scaled = approximation * scale
        numerators[at] = (scaled + half) >> exponent
        miss = (scaled - (numerators[at] << exponent)).bit_length()
        if miss > scale.bit_length() + slack.bit_length():  # a factor that the mixture happened to lose
            factor = _ContinuedFraction().denominator(scaled, exponent, slack * int(scale))
            if factor is None:
                return None
            scale *= factor
            numerators[:at] *= factor
            numerators[at] = (scaled * factor + half) >> exponent
            miss = (scaled * factor - (numerators[at] << exponent)).bit_length()
            worst += factor.bit_length()
        worst = max(worst, miss)
    gap = Fraction(lifting.system.norm << worst, 1 << exponent) + int(scale) * lifting.largest_residual(kept)
    return Vector(numerators, int(scale)) if gap < 1 else None
