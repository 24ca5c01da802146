"""The figures of each print at each size of table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import goose_markov as gm
from goose_markov.report.comparison.games import title_forms
from goose_markov.results.differences import minus, widened
from goose_markov.results.distributions import PurseNeeded

SIZES = range(2, 13)
MOST_SOLVED = 4
"""Five players can be solved too, but that takes 13 GB."""
GAMES = 200_000
PURSE = 10


@dataclass(frozen=True)
class Sitting:
    """One print at one size of table."""

    means: gm.Analysis
    spread: gm.Distributions

    @property
    def players(self) -> int:
        return self.means.players

    @cached_property
    def edges(self) -> list[gm.Quantity]:
        """Each seat's chance of winning, less that of the average seat."""
        average = (1 - self.means.deadlock - self.means.endless) / self.players
        return [minus(win, average) for win in self.means.win]

    @property
    def nets(self) -> list[gm.Quantity]:
        return [net for net in self.means.stakes.net if net is not None]

    @property
    def pot(self) -> gm.Quantity:
        assert self.means.stakes.pot is not None
        return self.means.stakes.pot

    @property
    def purse(self) -> PurseNeeded:
        """What each player must bring for nobody to run short."""
        assert self.spread.purse and self.spread.purse.table
        return self.spread.purse.table


@dataclass(frozen=True)
class Print:
    rules: gm.Ruleset
    name: str
    sittings: Sequence[Sitting]
    """In rising order of players."""


def sure_sign(quantity: gm.Quantity, among: int) -> int:
    """1 or -1 if the quantity is surely on that side of 0, and else 0. All of `among` such claims hold together."""
    wide = widened(quantity, among)
    return (wide.low > 0) - (wide.high < 0)


def studied(name: str, sizes: Sequence[int] = SIZES) -> Print:
    rules, sittings = gm.load(name), []
    for players in sizes:
        if players <= MOST_SOLVED:
            means = gm.analyze(rules, players, method="numeric")
        else:
            means = gm.analyze(rules, players, method="guided", games=GAMES)
        spread = gm.distributions(rules, players, purse=PURSE, method="simulation", games=GAMES)
        sittings.append(Sitting(means, spread))
    return Print(rules, title_forms(rules.title)[0], sittings)
