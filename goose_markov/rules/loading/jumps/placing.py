"""Putting a list's jumps on a board, or refusing the list with the row of each fault."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from goose_markov.errors import GooseError
from goose_markov.rules.language.patch import as_toml
from goose_markov.rules.loading.jumps.reading import MAX_FAULTS, Jump, read_jumps
from goose_markov.rules.loading.jumps.rows import Row
from goose_markov.support.text import listing

MAX_CHARACTERS = 2**20
_MOST_NAMED = 5


class JumpListError(GooseError):
    """A list of jumps is refused. Each of `faults` begins with its row."""

    def __init__(self, label: str, faults: list[str]) -> None:
        super().__init__(label, faults)
        self.label, self.faults = label, faults

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return f"{self.label}: {self.faults[0]}"
        return "\n  ".join([f"{self.label} has these faults:", *self.faults])


class Track(NamedTuple):
    start: int
    goal: int
    end: int


class PlacedJumps(NamedTuple):
    targets: dict[int, int]
    """By the square on which each jump begins."""
    warnings: list[str]


def place_jumps(text: str, label: str, track: Track) -> PlacedJumps:
    if len(text) > MAX_CHARACTERS:
        raise JumpListError(label, ["this is past the limit of 1 MB for a list of jumps."])
    if all(re.search(rf"^{key} *=", text, re.MULTILINE) for key in ("goal", "dice")) and "[squares" in text:
        raise JumpListError(label, ["this is a whole board already, not a list of jumps. Open it as it is."])
    found = read_jumps(text)
    faults, placed = list(found.faults), dict[int, Jump]()
    for jump in found.jumps:
        if problem := _misplaced(jump, track):
            faults.append((jump.row, problem))
        elif (first := placed.setdefault(jump.origin, jump)) is not jump:
            faults.append((jump.row, f"square {jump.origin} already has a jump, in {first.row}. Keep one."))
    if faults:
        told = [f"{row}: {problem}" for row, problem in sorted(faults, key=lambda fault: fault[0].line)]
        more = [f"Checking stops at the limit of {MAX_FAULTS} faults."] if len(told) >= MAX_FAULTS else []
        raise JumpListError(label, [*told[:MAX_FAULTS], *more])
    if not placed:
        remedy = "Give each a row, with the square where it begins and the one where it ends, as in 3 12."
        raise JumpListError(label, [f"there is no jump in this list. {remedy}"])
    warnings: list[str] = []
    if found.left_out:
        warnings.append(f"no jump was found in {_named(found.left_out)}, which the board leaves out.")
    if found.read_in_part:
        warnings.append(f"only jumps are read, so add any other rule of {_named(found.read_in_part)} yourself.")
    return PlacedJumps({origin: placed[origin].target for origin in sorted(placed)}, warnings)


def as_rows(jumps: Mapping[Any, Any] | Iterable[Any]) -> str:
    """A program's dict or pairs as a list's text, with a row for each item."""

    def spelt(value: Any) -> str:
        return json.dumps(as_toml(value), default=float, ensure_ascii=False)

    try:
        if isinstance(jumps, Mapping):
            return "{" + ",\n".join(f"{spelt(key)}: {spelt(value)}" for key, value in jumps.items()) + "}"
        return "[" + ",\n".join(map(spelt, jumps)) + "]"
    except (TypeError, ValueError):
        raise GooseError("jumps: give a path, a dict such as {3: 12}, or pairs such as [(3, 12)].") from None


def _named(rows: list[Row]) -> str:
    more = [f"{len(rows) - _MOST_NAMED:,} more"] if len(rows) > _MOST_NAMED else []
    return listing([*map(str, rows[:_MOST_NAMED]), *more])


def _misplaced(jump: Jump, track: Track) -> str | None:
    for square in (jump.origin, jump.target):
        if not track.start <= square <= track.end:
            return (
                f"square {square} is off the board, which runs from {track.start} to {track.end}. "
                f"Correct the number{', or make the board longer' if square > track.end else ''}."
            )
    if jump.origin == jump.target:
        return f"this jump leads from {jump.origin} to itself. Correct it, or remove it."
    if jump.origin == track.goal:
        return f"square {jump.origin} is the goal, where the game ends. Remove this jump, or make the board longer."
    if jump.origin == track.start:
        return f"square {jump.origin} is the start, where no jump can begin. Correct it, or remove it."
    return None
