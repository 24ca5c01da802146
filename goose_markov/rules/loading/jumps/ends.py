"""From a jump's two numbers, and what the list calls them, to where it begins and where it ends."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from goose_markov.rules.loading.jumps.vocabulary import Kind, Role
from goose_markov.support.text import shorten

EITHER_WAY = "the columns could be read either way."
NO_JUMP = "this is not one jump. Write where it begins and where it ends, as in 3 12, or put # before a remark."
_MOST_DIGITS = 9


class UnclearError(Exception):
    """Why a row gives no jump, and the remedy."""


class End(NamedTuple):
    role: Role
    number: str
    """As it was written."""


def origin_and_target(ends: Iterable[End], kind: Kind | None) -> tuple[int, int]:
    origin, target = _directed({end.role: _square(end.number) for end in ends}, kind)
    if (kind == "snake" and target > origin) or (kind == "ladder" and target < origin):
        way = "up" if target > origin else "down"
        remedy = "Exchange the two squares, or correct its kind."
        raise UnclearError(f"a {kind} cannot go {way}, from {origin} to {target}. {remedy}")
    return origin, target


def _directed(squares: dict[Role, int], kind: Kind | None) -> tuple[int, int]:
    if "from" in squares:
        return squares["from"], squares["to"]
    if "head" in squares:
        head, tail = squares["head"], squares["tail"]
        if kind is None and head < tail:
            raise UnclearError(f"{EITHER_WAY} Say if this is a ladder, or head the columns From and To.")
        # People call either end of a ladder its head, and it goes up all the same.
        return (min(head, tail), max(head, tail)) if kind == "ladder" else (head, tail)
    top, bottom = squares["top"], squares["bottom"]
    if kind is None:
        raise UnclearError(f"{EITHER_WAY} Say if this is a snake or a ladder, or head the columns From and To.")
    if top < bottom:
        raise UnclearError(f"the top, {top}, is below the bottom, {bottom}. Exchange the two squares.")
    return (top, bottom) if kind == "snake" else (bottom, top)


def _square(number: str) -> int:
    """A whole number, perhaps as 3.0 or 3.0e+00. In 1.000 the point could stand for thousands, so that is none."""
    shown = shorten(number, 20)
    if number.startswith("+"):
        raise UnclearError(f"{shown} looks like a distance. Give the square on which the jump ends.")
    spelt = number.replace("−", "-").replace(",", ".")
    value = Decimal(spelt)
    if value.adjusted() >= _MOST_DIGITS or value != int(value) or re.search(r"\.\d{3}$", spelt):
        raise UnclearError(f"{shown} is not a square. Write its number, with no point or comma in it.")
    return int(value)
