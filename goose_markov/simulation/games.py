"""Simulated games: as arrays, as a data frame and as a games file."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from goose_markov.errors import GooseError
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.loading.loader import input_files
from goose_markov.rules.loading.outputs import require_output
from goose_markov.rules.play.endings import Endings
from goose_markov.simulation.batch import rounds_of
from goose_markov.support.arrays import Floats, Ints
from goose_markov.support.display import Tabular, pandas_module
from goose_markov.support.files import replacing
from goose_markov.support.text import plural, suggest

_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Games(Tabular):
    """One entry a game in each array. `games["paid_1"]` gives a column by its name in a games file."""

    rules: Ruleset
    players: int
    seed: int
    start: tuple[str, ...] | None
    max_turns: int
    max_throws: int
    turns: Ints
    throws: Ints
    paid: Floats
    """A row a game and a column a seat."""
    _ending: Ints = field(repr=False)
    turn: int = 1
    """The seat that throws first."""
    start_pot: str | None = None
    """What the pot held at first, in place of the antes."""

    @property
    def outcome(self) -> NDArray[np.str_]:
        """One of "win", "deadlock" and "truncated"."""
        return np.array(outcomes(self.players))[self._ending]

    @property
    def winner(self) -> Ints:
        """The seat, from 1; or 0 if nobody won. Rows, frames and files have an empty cell for that 0."""
        return np.where(Endings(self.players).are_wins(self._ending), self._ending + 1, 0)

    @property
    def rounds(self) -> Ints:
        return rounds_of(self.turns, self.players)

    @property
    def truncated(self) -> int:
        """How many games a cap cut off."""
        return int(np.count_nonzero(self._ending == Endings(self.players).unfinished))

    @property
    def columns(self) -> tuple[str, ...]:
        return column_names(self.players)

    def __len__(self) -> int:
        return len(self.turns)

    def __getitem__(self, column: str) -> NDArray[Any]:
        if column not in self.columns:
            raise GooseError(f"games have no column {column!r}. {suggest(str(column), self.columns)}")
        name, _, seat = column.partition("_")
        values: NDArray[Any] = getattr(self, name)
        return values[:, int(seat) - 1] if seat else values

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.to_rows())

    def __repr__(self) -> str:
        return f"<{plural(len(self), 'game')} of {self.rules.name}, {plural(self.players, 'player')}, seed {self.seed}>"

    def to_rows(self) -> list[dict[str, Any]]:
        """One row a game."""
        columns = {name: self[name].tolist() for name in self.columns}
        columns["winner"] = [seat or None for seat in columns["winner"]]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def to_frame(self) -> Any:
        """The games as a pandas DataFrame."""
        pandas = pandas_module()
        columns = {name: self[name] for name in self.columns}
        return pandas.DataFrame(columns | {"winner": pandas.arrays.IntegerArray(self.winner, self.winner == 0)})

    def to_csv(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a games file. An existing file is replaced only when the new one is complete."""
        with replacing(require_output(path, input_files(self.rules), force)) as stream:
            write_header(stream, self.players)
            for first in range(0, len(self), _ROWS_AT_ONCE):
                part = slice(first, first + _ROWS_AT_ONCE)
                write_rows(stream, self._ending[part], self.turns[part], self.throws[part], self.paid[part])


def outcomes(players: int) -> list[str]:
    """The word in a games file for each number of an ending, and last for a game that has none."""
    return [*(ending.kind for ending in Endings(players)), "truncated"]


def column_names(players: int) -> tuple[str, ...]:
    return ("outcome", "winner", "turns", "rounds", "throws", *(f"paid_{seat + 1}" for seat in range(players)))


def write_header(stream: TextIO, players: int) -> None:
    stream.write(",".join(column_names(players)) + "\n")


def write_rows(stream: TextIO, ending: Ints, turns: Ints, throws: Ints, paid: Floats) -> None:
    players = paid.shape[1]
    endings = np.array([*(f"win,{seat + 1}" for seat in range(players)), "deadlock,", "truncated,"], dtype=object)
    columns = [endings[ending].tolist(), *map(_spelt, (turns, rounds_of(turns, players), throws, *paid.T))]
    stream.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")


def _spelt(numbers: Ints | Floats) -> list[str]:
    """Each number in the fewest digits that give it back. Few are different, so each is spelt once."""
    values, codes = np.unique(numbers, return_inverse=True)
    texts: list[str] = np.array([repr(v).removesuffix(".0") for v in values.tolist()], dtype=object)[codes].tolist()
    return texts
