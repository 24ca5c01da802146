"""The shipped boards, as the cards of the catalogue."""

import math
import re
from typing import Any

from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import Jump
from goose_markov.rules.loading.documents import shipped_names
from goose_markov.rules.loading.loader import resolve
from goose_markov.rules.play.lowering import lower

_MOST_BEADS = 150


def cards() -> list[dict[str, Any]]:
    """List the boards from the oldest to the newest, and then those without a date."""
    return sorted(map(_card, shipped_names()), key=lambda card: _year(card["date"]))


def _year(date: str | None) -> float:
    found = re.search(r"\d{4}", date or "")
    return int(found[0]) if found else math.inf


def _card(name: str) -> dict[str, Any]:
    rules = resolve(name)
    return {
        "name": name,
        "title": rules.title,
        "tradition": rules.tradition,
        "date": rules.date,
        "source_kind": rules.source_kind,
        "goal": rules.goal,
        "marks": marks_of(rules),
    }


def marks_of(rules: Ruleset) -> list[str | None]:
    """What each bead of a board's thumbnail shows. A long board has a bead for only some of its squares."""
    program = lower(rules)
    marks = {
        square: "setback" if isinstance(action, Jump) and action.target < square else action.mark or "jump"
        for square, action in program.actions_on_squares()
    }
    squares = list(program.squares)
    return [marks.get(square) for square in squares[:: math.ceil(len(squares) / _MOST_BEADS)]]
