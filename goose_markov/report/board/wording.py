"""The words that go with a board, in print and in the game's page."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from goose_markov.report.document import Paragraph
from goose_markov.report.views.provenance import in_force
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.wording import narration


class RuleText(NamedTuple):
    lead: str
    words: str


class Card(NamedTuple):
    text: str
    copies: int


class Deck(NamedTuple):
    """Cards to cut out, for a draw or a die whose chances no ordinary die can give."""

    title: str
    cards: list[Card]


@dataclass(frozen=True)
class Wording:
    title: str
    subtitle: str
    rules: list[RuleText]
    squares: list[RuleText]
    gaps: tuple[str, ...]
    notes: list[RuleText]
    small_print: list[str]
    cards: list[Deck]


def wording_of(rules: Ruleset) -> Wording:
    # "Game of the Goose (London, 1848)" is set as a title and a subtitle.
    parts = re.fullmatch(r"([^()]+) \(([^()]+)\)", rules.title)
    title, subtitle = parts.groups() if parts else (rules.title, "")
    general = [RuleText(f"{topic}.", words) for topic, words in narration.rules_of_play(rules).items()]
    names = narration.names(rules)
    squares = [
        RuleText(f"{_named(numbers, names)}:", f"{effect}.")
        for effect, numbers in narration.squares_by_effect(rules).items()
    ]
    small_print = [f"Source: {rules.source}"] if rules.source else []
    if rules.based_on:
        small_print.append(f"Based on: {rules.based_on}")
    choices = in_force(replace(rules, gaps=()))  # the gaps have a heading of their own
    small_print += [block.text for block in choices if isinstance(block, Paragraph)]
    notes = [RuleText("", rules.full_notes)] if rules.full_notes else []
    if rules.assumed:
        notes.append(RuleText("Assumed.", " ".join(rules.assumed)))
    return Wording(title, subtitle, general, squares, rules.gaps, notes, small_print, cards=[])


def _named(squares: list[int], names: dict[int, str]) -> str:
    """List squares as in `2 Piety, 68, 69 Past the Mansion`. Neighbours in the list that share a name give it once."""
    runs = groupby(squares, key=lambda square: names.get(square, ""))
    return ", ".join(f"{', '.join(map(str, run))} {name}".strip() for name, run in runs)
