"""The wants of a brief: reading them, refusing those that no board could meet, and judging a figure by them."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real

from goose_markov.errors import GooseError
from goose_markov.results.quantity import Quantity
from goose_markov.support.text import shorten, suggest

LENGTHS = ("turns", "rounds", "throws", "minutes")
SHARES = ("seat_gap", "deadlock", "endless", "idle", "comeback")
"""The measures that lie between 0 and 1."""
STAKES = ("pot", "net_gap")
LISTED = ("lead_changes", "comeback")
"""The measures that need every state of the table listed, which is slow past two players."""
FEEL = ("idle", *LISTED)
MEASURES = tuple(dict.fromkeys((*LENGTHS, "turns_p95", "rounds_p95", *SHARES, *STAKES, *LISTED)))

_QUANTILE = re.compile(r"(turns|rounds)_p([1-9][0-9]?(?:\.[0-9]{1,2})?)")
_NUMBER = r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]{1,15})?|\.[0-9]{1,15})(?:e[-+]?[0-9]{1,2})?%?"
_FORMS = 'Write a measure with =, <=, >= or a range, as in turns=60..80 or "seat_gap<=0.01". A shell needs the quotes.'

Limit = Fraction | float
"""One end of a want's range. A float is used only for an infinite end."""


@dataclass(frozen=True)
class Want:
    """A measure that must lie between two limits, both included."""

    text: str
    measure: str
    low: Limit
    high: Limit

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

    @property
    def measures(self) -> set[str]:
        return {want.measure for want in self.wants}


def quantile_of(measure: str) -> tuple[str, Fraction] | None:
    """The unit and the level of a measure such as `turns_p95`."""
    found = _QUANTILE.fullmatch(measure)
    return (found[1], Fraction(found[2]) / 100) if found else None


def possible_range(measure: str) -> tuple[Limit, Limit]:
    """The least and the greatest value that a measure can have. Only the pot can be negative."""
    return -math.inf if measure == "pot" else Fraction(0), Fraction(1) if measure in SHARES else math.inf


def read_wants(texts: object, tables: Sequence[int], turn_seconds: object) -> tuple[Want, ...]:
    """Refuse wants that cannot be read, and those that cannot all hold at each of these tables."""
    listed = [texts] if isinstance(texts, str) else list(texts) if isinstance(texts, Iterable) else []
    if not listed or not all(isinstance(text, str) for text in listed):
        raise GooseError(f'wants = {shorten(repr(texts))}: give at least one want, as in ["turns=60..80"].')
    if turn_seconds is not None and not is_positive(turn_seconds):
        raise GooseError(f"turn_seconds = {shorten(repr(turn_seconds))}: give a number of seconds above 0.")
    wants = tuple(dict.fromkeys(map(_read_want, listed)))
    for want in wants:
        _refuse_impossible(want)
        if want.measure == "minutes" and turn_seconds is None:
            raise GooseError(f"the want {want.text} needs the time that a turn takes. Give --turn-seconds, such as 10.")
    for (one, other), players in itertools.product(itertools.permutations(wants, 2), tables):
        for least, reason in _implied(one, other.measure, players, turn_seconds):
            if least > other.high:
                raise GooseError(f"the wants {one.text} and {other.text} contradict each other: {reason}. Loosen one.")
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


def _refuse_impossible(want: Want) -> None:
    least, most = possible_range(want.measure)
    if any(most < end < math.inf for end in (want.low, want.high)):
        raise GooseError(f"the want {want.text}: {want.measure} is a share, from 0 to 1. Write 5 in 100 as 0.05 or 5%.")
    if want.low > want.high:
        problem = "the range is empty. Write the lower end first"
    elif want.high < least:
        problem = f"{want.measure} is never negative"
    elif want.measure == "endless" and want.low > 0:
        problem = "endless play is an error of lint, and no board with one is offered. Leave this out"
    elif quantile_of(want.measure) and -math.inf < want.low and math.ceil(want.low) > want.high:
        problem = f"{want.measure} is a whole number. Widen the range"
    else:
        return
    raise GooseError(f"the want {want.text} cannot be met: {problem}.")


def _implied(want: Want, measure: str, players: int, turn_seconds: object) -> Iterator[tuple[Limit, str]]:
    """The least that `measure` can be on any board that meets `want`, with the reason."""
    low, table = want.low, f"at a table of {players}"
    unit, level = quantile_of(want.measure) or (want.measure, None)
    other_unit, other_level = quantile_of(measure) or (measure, None)
    if measure == want.measure:
        yield low, "no figure meets both"
    elif (unit, measure) == ("minutes", "turns") and isinstance(turn_seconds, Real):
        yield low * 60 / Fraction(float(turn_seconds)), f"a turn takes at most {turn_seconds} seconds"
    elif {unit, other_unit} <= {"turns", "rounds"}:
        if (unit, other_unit) == ("turns", "rounds"):
            low = low / players
        elif (unit, other_unit) == ("rounds", "turns"):
            low = (low - 1) * players + 1
        if level == other_level:
            yield low, f"{table}, a full round is {players} turns"
        elif level and other_level and level < other_level:
            yield low, "a higher quantile is never the shorter game"
        elif level and not other_level:  # Markov's inequality
            yield low * (1 - level), "the long games alone would raise the mean past its limit"
