"""Holding a board against the original: is it harsher on its players, and has it a rule that can never fire?"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from goose_markov.designing.brief import Brief
from goose_markov.designing.measures import SETBACK
from goose_markov.errors import RulesetError, TooLargeError
from goose_markov.linting.dead_rules import dead_rules
from goose_markov.linting.findings import Finding
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.play.coverage import Coverage
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.play.reachability import Reachability
from goose_markov.rules.variants.hazards import densest, hazard_squares, longest_setback, setbacks
from goose_markov.support.text import listing, plural

DEAD_RULE = "rule-never-fires"
APPRAISED_TABLE = 2
"""The tables of two have every place that those of more players have."""
_WIDEST = 12
"""Hazards are counted in stretches up to the length of the longest throw, and at most so long."""


class Appraisal(NamedTuple):
    setbacks: Sequence[int]
    """The longest from each hazard."""
    harshness: float
    """0 for a kind board. Each hazard too many in a stretch adds 1, and so does a setback of twice the original's."""
    complaints: tuple[str, ...]
    """How it is harsher, in words."""


class Kindness:
    """Appraises boards near `original` from their tables alone. A want on the setback overrules the original's."""

    def __init__(self, original: Ruleset, brief: Brief) -> None:
        program = lower(original)
        longest_throw = max(throw.total for dice in program.dice_sets.values() for throw in dice.throws)
        widths = range(2, min(max(longest_throw, 2), _WIDEST) + 1)
        self._most_hazards = {width: len(densest(hazard_squares(program), width)) for width in widths}
        self._setback, self._dead = program.track_end, list[Finding]()
        with suppress(RulesetError, TooLargeError):  # the search may yet mend such a board
            reachable = Reachability(original, APPRAISED_TABLE)
            self._dead = dead_rules_of(reachable)
            if SETBACK not in brief.measures:
                self._setback = longest_setback(reachable)

    def appraise(self, reachable: Reachability) -> Appraisal:
        found, hazards = dict[int, int](), hazard_squares(reachable.program)
        for squares, origin, _ in setbacks(reachable):
            found[origin] = max(found.get(origin, 0), squares)
        excesses = dict([*self._further_back(found), *self._bunching(hazards)])
        return Appraisal([found.get(square, 0) for square in hazards], sum(excesses.values()), tuple(excesses))

    def has_new_dead_rule(self, reachable: Reachability, moves: Mapping[int, int]) -> bool:
        """By the board's tables, which may allow a little more than any game does. The final check is exact."""
        return has_new_dead_rule(self._dead, dead_rules_of(reachable), moves)

    def _further_back(self, found: Mapping[int, int]) -> Iterator[tuple[str, float]]:
        if too_far := {at: far for at, far in found.items() if far > self._setback}:
            square = max(too_far, key=too_far.__getitem__)
            words = (
                f"It can send a player back {plural(too_far[square], 'square')}, from {square}. "
                f"The longest setback of the original is {self._setback}."
            )
            yield words, sum(far - self._setback for far in too_far.values()) / max(self._setback, 1)

    def _bunching(self, hazards: Sequence[int]) -> Iterator[tuple[str, float]]:
        extra = {width: len(densest(hazards, width)) - most for width, most in self._most_hazards.items()}
        width = max(extra, key=extra.__getitem__)
        if extra[width] > 0:
            bunch = densest(hazards, width)
            words = (
                f"It has {plural(len(bunch), 'hazard')} within {width} squares, on {listing(bunch)}. "
                f"The original has at most {self._most_hazards[width]} so close together."
            )
            yield words, extra[width]


def has_new_dead_rule(before: Iterable[Finding], after: Iterable[Finding], moves: Mapping[int, int]) -> bool:
    """Whether `after` finds a rule that never fires, and `before` does not. `moves` has where its squares went."""
    return not _dead(after, {}) <= _dead(before, moves)


def dead_rules_of(reachable: Reachability) -> list[Finding]:
    return list(dead_rules(Coverage.of_board(reachable), None, with_meetings=True))


def _dead(findings: Iterable[Finding], moves: Mapping[int, int]) -> set[tuple[str, int | None]]:
    """Each key that never takes effect, without a square's number in it, and that square."""
    return {
        (re.sub(r"^squares\.[0-9]+", "", key), square and moves.get(square, square))
        for finding in findings
        if finding.code == DEAD_RULE
        for key in finding.keys
        for square in finding.squares or (None,)
    }
