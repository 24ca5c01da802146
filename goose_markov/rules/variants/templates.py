"""The boards to start from, laid out by rule on a track of any length.

A pattern is stretched or shrunk to fit, and a long track repeats it. A short track takes only its first features.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal

from goose_markov.rules.language.patch import Table

Template = Literal["plain", "goose", "snakes"]

_GOOSE_LENGTH = 63
_GOOSE_PATTERN: dict[int, Table] = {
    6: {"name": "Bridge", "goto": 12},
    19: {"name": "Inn", "wait": 1},
    42: {"name": "Maze", "goto": 30},
    31: {"name": "Well", "wait": 2},
    58: {"name": "Death", "goto": 0},
    52: {"name": "Prison", "wait": 3},
}
"""The customary squares. The well and the prison cost turns, since holding a player until relief would allow jams."""
_GOOSE_PERIOD, _GOOSE_OFFSETS = 9, (0, 5)
_AFTER_OPENING_NINE = 26

_SNAKES_LENGTH = 100
_LADDERS = {10: 38, 33: 62, 57: 86, 4: 24, 71: 91, 20: 41, 45: 60, 81: 99}
_SNAKES = {47: 17, 93: 68, 76: 52, 29: 8, 65: 43, 97: 79, 55: 35, 88: 73}
_SNAKES_PATTERN: dict[int, Table] = {
    square: {"name": name, "goto": target}
    for pair in zip(_LADDERS.items(), _SNAKES.items(), strict=True)
    for name, (square, target) in zip(("Ladder", "Snake"), pair, strict=True)
}


def _plain(start: int, goal: int) -> Table:
    return {}


def _goose(start: int, goal: int) -> Table:
    geese = [square for square in range(start + 1, goal - 1) if (square - start) % _GOOSE_PERIOD in _GOOSE_OFFSETS]
    layout = _Layout(start, goal, set(geese))
    for first, last in _stretches(start, goal, _GOOSE_LENGTH):
        layout.add(_GOOSE_PATTERN, _GOOSE_LENGTH, first, last, count=(last - first) // 6)
    board: Table = {"geese": {"squares": geese}, "squares": layout.squares}
    if start + 2 * _GOOSE_PERIOD in geese:  # an opening nine would fly from goose to goose over the whole board
        first, last = next(_stretches(start, goal, _GOOSE_LENGTH))
        target = layout.take(_scaled(_AFTER_OPENING_NINE, _GOOSE_LENGTH, first, last))
        board["throws"] = [{"from": start, "total": _GOOSE_PERIOD, "goto": target}] if target else []
    return board


def _snakes(start: int, goal: int) -> Table:
    layout = _Layout(start, goal, set())
    for first, last in _stretches(start, goal, _SNAKES_LENGTH):
        layout.add(_SNAKES_PATTERN, _SNAKES_LENGTH, first, last, count=2 * ((last - first + 4) // 10))
    return {"squares": layout.squares}


TEMPLATES: dict[str, Callable[[int, int], Table]] = {"plain": _plain, "goose": _goose, "snakes": _snakes}
"""Each takes the start and the goal, and gives the keys of a ruleset, with its squares by their numbers."""


class _Layout:
    """The squares that have been laid out. No two features share a square, and no jump ends on one."""

    def __init__(self, start: int, goal: int, taken: set[int]) -> None:
        self._start, self._goal, self._taken = start, goal, taken
        self.squares: dict[int, Table] = {}

    def add(self, pattern: dict[int, Table], length: int, first: int, last: int, count: int) -> None:
        """Lay the first `count` features of a pattern of this `length` on the squares from `first` to `last`."""
        for number, feature in list(pattern.items())[:count]:
            square = self.take(_scaled(number, length, first, last))
            if square is None:
                continue
            if "goto" not in feature:
                self.squares[square] = feature
                continue
            wanted = _scaled(feature["goto"], length, first, last)
            target = wanted if wanted == self._start else self.take(wanted)
            if target is not None and (target > square) == (feature["goto"] > number):
                self.squares[square] = feature | {"goto": target}

    def take(self, wanted: int) -> int | None:
        """The nearest free square, if there is one close by."""
        for square in (wanted, wanted + 1, wanted - 1, wanted + 2, wanted - 2):
            if self._start < square < self._goal and square not in self._taken:
                self._taken.add(square)
                return square
        return None


def _stretches(start: int, goal: int, length: int) -> Iterator[tuple[int, int]]:
    """The track in equal parts, each as near to `length` as can be."""
    count = max(1, round((goal - start) / length))
    return pairwise(start + (goal - start) * index // count for index in range(count + 1))


def _scaled(square: int, length: int, first: int, last: int) -> int:
    return first + round(square * (last - first) / length)
