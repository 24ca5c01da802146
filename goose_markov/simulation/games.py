"""Simulated games: as arrays, as a data frame and as a games file."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from goose_markov.errors import GooseError
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.loading.loader import input_files
from goose_markov.rules.loading.outputs import require_output
from goose_markov.rules.play.board import NONE
from goose_markov.rules.play.endings import Endings
from goose_markov.simulation.batch import Batch, rounds_of
from goose_markov.simulation.run import Run
from goose_markov.support.arrays import Floats, Ints
from goose_markov.support.display import Tabular, pandas_module
from goose_markov.support.files import replacing
from goose_markov.support.text import plural, suggest

_ROWS_AT_ONCE = 50_000


class GameRows(NamedTuple):
    """Some games as a file has them, with the seats under their own numbers."""

    ending: Ints
    turns: Ints
    throws: Ints
    by_seat: dict[str, NDArray[Any]]
    """By the first word of their columns: a row a game, and a column a seat."""

    @classmethod
    def of(cls, batch: Batch, run: Run) -> "GameRows":
        board, position, ending = run.board, run.position, batch.ending
        received = {"received": batch.received} if board.ledger.has_receipts else {}
        by_seat: dict[str, NDArray[Any]] = {"paid": batch.paid, **received, "square": batch.squares}
        if position.turn > 1:
            ending = np.where(board.endings.are_wins(ending), (ending + position.turn - 1) % board.players, ending)
            by_seat = {name: values[:, position.by_seat(range(board.players))] for name, values in by_seat.items()}
        return cls(ending, batch.turns, batch.throws, by_seat)

    def write(self, stream: TextIO, *, with_header: bool) -> None:
        players = self.by_seat["paid"].shape[1]
        if with_header:
            stream.write(",".join(column_names(players, self.by_seat)) + "\n")
        winners = _spelt(_winners(np.arange(len(outcomes(players))), players), _blank("winner"))
        endings = np.array([*map(",".join, zip(outcomes(players), winners, strict=True))], dtype=object)
        lengths = self.turns, rounds_of(self.turns, players), self.throws
        columns = [endings[self.ending].tolist(), *map(_spelt, lengths)]
        columns += (_spelt(seat, _blank(name)) for name, values in self.by_seat.items() for seat in values.T)
        stream.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")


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
    _by_seat: dict[str, NDArray[Any]] = field(repr=False)
    _ending: Ints = field(repr=False)
    turn: int = 1
    """The seat that throws first."""
    start_pot: str | None = None
    """What the pot held at first, in place of the antes."""

    @property
    def paid(self) -> Floats:
        """A row a game and a column a seat, as in the next two."""
        return self._by_seat["paid"]

    @property
    def received(self) -> Floats:
        """What a seat got during play. The pot that the winner takes is not in it."""
        return self._by_seat.get("received", np.broadcast_to(0.0, self.paid.shape))

    @property
    def squares(self) -> Ints:
        """Each seat's last square. The winner's is the goal, and -1 stands for the empty cell of one who is out."""
        return self._by_seat["square"]

    @property
    def outcome(self) -> NDArray[np.str_]:
        """One of "win", "deadlock" and "truncated"."""
        return np.array(outcomes(self.players))[self._ending]

    @property
    def winner(self) -> Ints:
        """The seat, from 1; or 0 if nobody won. Rows, frames and files have an empty cell for that 0."""
        return _winners(self._ending, self.players)

    @property
    def rounds(self) -> Ints:
        return rounds_of(self.turns, self.players)

    @property
    def truncated(self) -> int:
        """How many games a cap cut off."""
        return int(np.count_nonzero(self._ending == Endings(self.players).unfinished))

    @property
    def columns(self) -> tuple[str, ...]:
        return column_names(self.players, self._by_seat)

    def __len__(self) -> int:
        return len(self.turns)

    def __getitem__(self, column: str) -> NDArray[Any]:
        if column not in self.columns:
            raise GooseError(f"games have no column {column!r}. {suggest(str(column), self.columns)}")
        name, _, seat = column.partition("_")
        values: NDArray[Any] = self._by_seat[name][:, int(seat) - 1] if seat else getattr(self, name)
        return values

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.to_rows())

    def __repr__(self) -> str:
        return f"<{plural(len(self), 'game')} of {self.rules.name}, {plural(self.players, 'player')}, seed {self.seed}>"

    def to_rows(self) -> list[dict[str, Any]]:
        """One row a game."""
        columns = {}
        for name in self.columns:
            values, blank = self[name].tolist(), _blank(name)
            columns[name] = values if blank is None else [None if value == blank else value for value in values]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def to_frame(self) -> Any:
        """The games as a pandas DataFrame."""
        pandas = pandas_module()

        def column(name: str) -> Any:
            values, blank = self[name], _blank(name)
            return values if blank is None else pandas.arrays.IntegerArray(values.astype(np.int64), values == blank)

        return pandas.DataFrame({name: column(name) for name in self.columns})

    def to_csv(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a games file. An existing file is replaced only by a complete one."""
        with replacing(require_output(path, input_files(self.rules), force)) as stream:
            for first in range(0, len(self), _ROWS_AT_ONCE):
                part = slice(first, first + _ROWS_AT_ONCE)
                by_seat = {name: values[part] for name, values in self._by_seat.items()}
                rows = GameRows(self._ending[part], self.turns[part], self.throws[part], by_seat)
                rows.write(stream, with_header=first == 0)


def _winners(ending: Ints, players: int) -> Ints:
    return np.where(Endings(players).are_wins(ending), ending + 1, 0)


def outcomes(players: int) -> list[str]:
    """The word in a games file for each number of an ending, and last for a game that has none."""
    return [*(ending.kind for ending in Endings(players)), "truncated"]


def column_names(players: int, measures: Iterable[str]) -> tuple[str, ...]:
    """`measures` are those that have a column for each seat."""
    by_seat = (f"{measure}_{seat}" for measure in measures for seat in range(1, players + 1))
    return ("outcome", "winner", "turns", "rounds", "throws", *by_seat)


def _spelt(numbers: Ints | Floats, blank: int | None = None) -> list[str]:
    """Each number in the fewest digits that give it back. Few are different, so each is spelt once."""
    values, codes = np.unique(numbers, return_inverse=True)
    spellings = ["" if value == blank else repr(value).removesuffix(".0") for value in values.tolist()]
    texts: list[str] = np.array(spellings, dtype=object)[codes].tolist()
    return texts


def _blank(column: str) -> int | None:
    """The number that stands in an array for the column's empty cell, if it can have one."""
    return {"winner": 0, "square": NONE}.get(column.partition("_")[0])
