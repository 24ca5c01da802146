"""How often each value came up in simulated games, and the distribution that this estimates.

By the Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant, the shares of n games up to each value are all
within sqrt(ln(2 / a) / 2n) of the true ones, except with a chance of a.
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from goose_markov.results.distributions import Distribution, as_value
from goose_markov.results.quantity import Quantity
from goose_markov.solvers.distribution import MOST_VALUES
from goose_markov.solvers.simulator.intervals import TAIL, mean_error
from goose_markov.support.arrays import Floats

_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True)
class Frequencies:
    """The games by their value of one count, which stands for `offset + count * unit`."""

    games: Counter[float]
    unit: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)

    def __add__(self, other: "Frequencies") -> "Frequencies":
        return Frequencies(self.games + other.games, self.unit, self.offset)

    def _arrays(self) -> tuple[Floats, Floats]:
        """The values in rising order, and their numbers of games. Whole counts are rounded only once."""
        counts, games = np.array(sorted(self.games.items()), dtype=np.float64).reshape(-1, 2).T
        scale = math.lcm(self.unit.denominator, self.offset.denominator)
        if scale >= 2**53:
            return float(self.offset) + float(self.unit) * counts, games
        return (float(self.offset * scale) + float(self.unit * scale) * counts) / scale, games

    def above(self, amount: Fraction) -> int:
        """The number of games with a higher value."""
        limit = (amount - self.offset) / self.unit
        return sum(games for count, games in self.games.items() if Fraction(repr(count)) > limit)

    def distribution(self, games: int, undecided: int, tail: float = 0, last: float = math.inf) -> Distribution:
        """The distribution among `games` games, of which `undecided` might have had any value. It has no moments yet.

        The list stops at the value `last`, or where the games that go further are rarer than `tail`.
        """
        values, seen = self._arrays()
        further = seen.sum() - np.cumsum(seen)
        kept = min(int((further > tail * games).sum()) + 1, int((values <= last).sum()), MOST_VALUES + 1)
        return Distribution(
            values=tuple(map(as_value, values[:kept].tolist())),
            probabilities=tuple((seen[:kept] / games).tolist()),
            beyond=float(games - seen[:kept].sum()) / games,
            error=min(math.sqrt(-math.log(TAIL) / (2 * games)) + undecided / games, 1.0),
            mean=None,
            sd=None,
            kind="ci99",
            games=games,
            undecided=undecided / games,
        )

    def widest_deviation(self) -> float:
        values, _ = self._arrays()
        return float(values[-1] - values[0])

    def deviation(self, reach: float) -> Quantity:
        """The standard deviation, if one rare event could take a game `reach` from the mean.

        The variance is the mean square about the sample's mean, less the square of that mean's error.
        """
        values, seen = self._arrays()
        games = int(seen.sum())
        size = max(reach, float(values[-1] - values[0])) or 1.0  # the unit here, so that no fourth power overflows
        squares = ((values - seen @ values / games) / size) ** 2
        total, most = float(seen @ squares), max((reach / size) ** 2, float(squares.max()))
        variance, error = total / games, mean_error(total, float(seen @ squares**2), games, most)
        low = math.sqrt(max(variance - error - mean_error(0, total, games, math.sqrt(most)) ** 2, 0))
        value, high = math.sqrt(variance), math.sqrt(variance + error)
        return Quantity("ci99", size * value, size * max(value - low, high - value))


class FrequencyTable:
    """Counts the values in each column of many small arrays, which it gathers first to save calls."""

    def __init__(self, columns: int) -> None:
        self._columns = [Counter[float]() for _ in range(columns)]
        self._waiting: list[Floats] = []
        self._cells = 0

    def add(self, values: Floats) -> None:
        """A row a game."""
        self._waiting.append(values)
        self._cells += values.size
        if self._cells > _CELLS_AT_ONCE:
            self._count()

    def column(self, at: int) -> Counter[float]:
        self._count()
        return self._columns[at]

    def _count(self) -> None:
        if self._cells:
            for counter, column in zip(self._columns, np.concatenate(self._waiting).T, strict=True):
                values, games = np.unique(column, return_counts=True)
                counter.update(dict(zip(values.tolist(), games.tolist(), strict=True)))
        self._waiting, self._cells = [], 0
