"""The wants of a brief: reading them, refusing those that no board could meet, and judging a figure by them."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Real

from goose_markov.designing.measures import (
    MEASURES,
    SHARES,
    Limit,
    mean_of,
    possible_range,
    quantile_of,
    statement,
    step_of,
)
from goose_markov.errors import GooseError
from goose_markov.results.quantity import Quantity
from goose_markov.solvers.minutes import check_turn_seconds, minutes_a_turn
from goose_markov.support.explanation import reworded
from goose_markov.support.text import shorten, suggest

_NUMBER = r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]{1,15})?|\.[0-9]{1,15})(?:e[-+]?[0-9]{1,2})?%?"
_FORMS = 'Write a measure with =, <=, >= or a range, as in turns=60..80 or "seat_gap<=0.01". A shell needs the quotes.'


def refusal(message: str, statement: str) -> GooseError:
    return GooseError(reworded(message, statement))


@dataclass(frozen=True)
class Want:
    """A measure that must lie between two limits, both included."""

    text: str
    measure: str
    low: Limit
    high: Limit

    @property
    def range_in_words(self) -> str:
        """Such as `5 to 10` or `at most 2%`."""
        scale, unit = (100, "%") if self.measure in SHARES else (1, "")
        low, high = (f"{Decimal(repr(float(scale * end))).normalize():f}{unit}" for end in (self.low, self.high))
        if self.low == self.high:
            return low
        if self.low == -math.inf:
            return f"at most {high}"
        return f"at least {low}" if self.high == math.inf else f"{low} to {high}"

    @property
    def in_words(self) -> str:
        return f"“{statement(self.measure, self.range_in_words)}”"

    @property
    def room(self) -> float:
        """The largest error that a figure can have and still meet the want."""
        least, most = possible_range(self.measure)
        if self.low <= least or self.high >= most:  # an interval is cut off where the measure ends
            return (
                math.inf
                if self.low <= least and self.high >= most
                else float(min(self.high, most) - max(self.low, least))
            )
        return float(self.high - self.low) / 2

    def is_met_by(self, figure: Quantity | None) -> bool:
        """Whether the figure's whole error bound, or its whole interval, lies within the limits."""
        if figure is None or figure.kind == "infinite" or figure.censored:
            return False
        least, most = possible_range(self.measure)
        value, error = Fraction(figure.value) if figure.exact is None else figure.exact, Fraction(figure.error)
        return self.low <= max(value - error, least) and min(value + error, most) <= self.high


@dataclass(frozen=True)
class Brief:
    wants: tuple[Want, ...]
    players: tuple[int, ...]
    """The numbers of players that the search covers, in rising order."""
    turn_seconds: float | None = None
    allow_harsher: bool = False
    """Whether a board that is harsher than the original is as good as a kind one."""

    @property
    def measures(self) -> set[str]:
        return {want.measure for want in self.wants}


def read_wants(texts: object, tables: Sequence[int], turn_seconds: object) -> tuple[Want, ...]:
    """Refuse wants that cannot be read, and those that cannot all hold at each of these tables."""
    listed = [texts] if isinstance(texts, str) else list(texts) if isinstance(texts, Iterable) else []
    if not listed or not all(isinstance(text, str) for text in listed):
        raise GooseError(f'wants = {shorten(repr(texts))}: give at least one want, as in ["turns=60..80"].')
    seconds = check_turn_seconds(turn_seconds)
    wants = tuple(dict.fromkeys(map(_read_want, listed)))
    for want in wants:
        if mean_of(want.measure) == "minutes" and seconds is None:
            raise GooseError(f"the want {want.text} needs the time that a turn takes. Give --turn-seconds, such as 10.")
        _refuse_impossible(want, seconds)
    for (one, other), players in itertools.product(itertools.permutations(wants, 2), tables):
        for least, reason in _implied(one, other.measure, players, seconds):
            if least > other.high:
                remedy = f"contradict each other: {reason}. Loosen one."
                raise refusal(
                    f"the wants {one.text} and {other.text} {remedy}",
                    f"the wants {one.in_words} and {other.in_words} {remedy}",
                )
    return wants


def is_positive(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < math.inf


def _read_want(typed: str) -> Want:
    text = re.sub(r"\s*([<>=]+|\.\.)\s*", r"\1", typed.strip())
    measure, rest = re.split(r"(?=[<>=]|\Z)", text, maxsplit=1)
    if measure not in MEASURES and not quantile_of(measure):
        raise GooseError(
            f"the want {shorten(text)}: no such measure. {suggest(measure, MEASURES)} "
            "Any other percentage may stand in place of 95."
        )
    if "%" in rest and measure not in SHARES:
        raise GooseError(f"the want {shorten(text)}: {measure} is no share, so it takes no %. Give a plain number.")
    if ends := re.fullmatch(rf"=({_NUMBER})\.\.({_NUMBER})", rest):
        return Want(text, measure, _number(ends[1]), _number(ends[2]))
    if one := re.fullmatch(rf"(<=|>=|=)({_NUMBER})", rest):
        limit = _number(one[2])
        return Want(text, measure, -math.inf if one[1] == "<=" else limit, math.inf if one[1] == ">=" else limit)
    raise GooseError(f"the want {shorten(text)} cannot be read. {_FORMS}")


def _number(text: str) -> Fraction:
    return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)


def _refuse_impossible(want: Want, turn_seconds: float | None) -> None:
    (least, most), step = possible_range(want.measure), step_of(want.measure, turn_seconds)
    if any(most < end < math.inf for end in (want.low, want.high)):
        raise refusal(
            f"the want {want.text}: {want.measure} is a share, from 0 to 1. Write 5 in 100 as 0.05 or 5%.",
            f"the want {want.in_words} cannot be met: a share is at most 100%.",
        )
    if want.low > want.high:
        problem = "the range is empty. Write the lower end first"
    elif want.high < least:
        problem = "that figure is never negative"
    elif want.measure == "endless" and want.low > 0:
        problem = "no board with endless play is offered. Leave this out"
    elif step and -math.inf < want.low and math.ceil(want.low / step) * step > want.high:
        whole = "a whole number of turns" if mean_of(want.measure) == "minutes" else "a whole number"
        problem = f"that figure is {whole}. Widen the range"
    else:
        return
    raise refusal(*(f"the want {name} cannot be met: {problem}." for name in (want.text, want.in_words)))


def _implied(want: Want, measure: str, players: int, turn_seconds: float | None) -> Iterator[tuple[Limit, str]]:
    """The least that `measure` can be on any board that meets `want`, with the reason."""
    low, reason = want.low, "no figure meets both"
    unit, level = quantile_of(want.measure) or (want.measure, None)
    other_unit, other_level = quantile_of(measure) or (measure, None)
    full_round = f"at a table of {players}, a full round is {players} turns"
    if (unit, other_unit) == ("turns", "rounds"):
        low, reason = low / players, full_round
    elif (unit, other_unit) == ("rounds", "turns"):
        low, reason = (low - 1) * players + 1, full_round
    elif (unit, other_unit) == ("minutes", "turns") and turn_seconds:
        low, reason = low / minutes_a_turn(turn_seconds), f"a turn takes at most {turn_seconds:g} seconds"
    elif unit != other_unit:
        return
    if level == other_level:
        yield low, reason
    elif level and other_level and level < other_level:
        yield low, "a larger share of the games never ends sooner"
    elif level and not other_level:  # Markov's inequality
        yield low * (1 - level), "the long games alone would raise the average past its limit"
