"""The sentences on how a game ends, and on what becomes of the pot."""

from collections.abc import Iterator

from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import Hold, Out
from goose_markov.rules.wording.describe import said
from goose_markov.rules.wording.rulebook.endless import may_be_endless
from goose_markov.rules.wording.rulebook.situations import Situations


def winning(rules: Ruleset, can: Situations) -> Iterator[str]:
    yield from said(rules, "goal")
    if can.is_sent_to_the_goal:
        yield "Being sent there counts."
    if can.takes_from_the_pot:
        yield "The winner takes the pot, and pays the pot's debt, if any."
    elif can.has_a_pot:
        yield "The winner takes the pot."


def jam(can: Situations) -> Iterator[str]:
    if can.jams_in_company:
        stuck = []
        if can.acts(Hold) or can.company:
            stuck.append("held")
        if can.acts(Out):
            stuck.append("out")
        yield f"If every player is {' or '.join(stuck)}, the game ends: {_nobody_wins(can)}."


def endless_play(can: Situations) -> Iterator[str]:
    if may_be_endless(can):
        or_jam = " or a jam" if can.jams_in_company else ""
        yield f"If play can no longer end in a win{or_jam}, stop: {_nobody_wins(can)}."


def _nobody_wins(can: Situations) -> str:
    return "nobody wins, and nobody gets the pot" if can.has_a_pot else "nobody wins"
