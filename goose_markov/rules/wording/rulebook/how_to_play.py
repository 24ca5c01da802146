"""The sentences on setting up, on a turn, and on the throws that have rules of their own."""

import math
from collections.abc import Iterator

from goose_markov.rules.language import phrases
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import Hop
from goose_markov.rules.wording.counters import purse, worth
from goose_markov.rules.wording.decks import decks
from goose_markov.rules.wording.describe import said
from goose_markov.rules.wording.dice_words import has_several_dice
from goose_markov.rules.wording.rulebook.situations import Situations


def setting_up(rules: Ruleset, can: Situations) -> Iterator[str]:
    if can.jams_alone and not can.jams_in_company:  # and so the rules need not speak of a jam
        yield "You need two or more players."
    yield from said(rules, "start", "track_end")
    yield "Choose who goes first, and take turns."
    if packs := len(decks(rules)):
        shuffle = "Shuffle them" if packs == 1 else "Keep the packs apart. Shuffle"
        yield f"Cut out the cards. {shuffle} before each draw, and put the card back after it."
    if can.payments or rules.ante:
        yield from _counters(rules, can)


def _counters(rules: Ruleset, can: Situations) -> Iterator[str]:
    payments = can.payments
    yield f"Give each player counters worth {worth(purse(rules))} in all; borrow if you run out."
    if (parts := math.lcm(rules.ante.denominator, *(pay.amount.denominator for pay in payments))) > 1:
        yield f"You need small change worth 1/{parts}."
    if rules.ante:
        yield from said(rules, "ante")
    if any(pay.payee == "pot" for pay in payments):
        between_players = any("pot" not in (pay.payer, pay.payee) for pay in payments)
        yield f"Payments go into the pot{' unless they are to another player' if between_players else ''}."
    if can.takes_from_the_pot:
        yield "If the pot has too little for you, take the rest from spare counters: that is the pot's debt."


def turn(rules: Ruleset, can: Situations) -> Iterator[str]:
    yield from said(rules, "dice", "dice_from")
    if can.is_sent_by_a_throw_of_zero:
        yield "Even then, go where a rule for that throw sends you."
    if can.squares_act:
        yield "Do what the square you land on says."
    if (can.is_sent or can.acts(Hop)) and (can.meetings or can.returns or can.goose_after_counting_back):
        yield "A move lasts until your piece comes to rest."


def opening_throws(rules: Ruleset) -> Iterator[str]:
    if rules.opening.throws:
        yield from said(rules, "opening.when", "opening.throws")


def special_throws(rules: Ruleset, can: Situations) -> Iterator[str]:
    yield from said(rules, "throws")
    several = has_several_dice(rules)
    if throws := [phrases.thrown(faces, several_dice=several) for faces in can.openings_that_fit_a_special_throw]:
        yield f"An opening throw of {', or of '.join(throws)} follows only its own rule."


def past_the_end(rules: Ruleset, can: Situations) -> Iterator[str]:
    if not can.passes_the_end:
        return
    yield from said(rules, "overshoot", "overshoot_pay")
    if rules.overshoot == "wrap":
        yield f"The first extra step is onto {rules.start + 1}."
    if can.is_sent_past_the_end:
        if rules.overshoot in ("bounce", "wrap"):
            yield "This applies if you are sent too; the square then counts as one that you were sent to."
        elif isinstance(rules.overshoot, int):
            obey = "do" if rules.target_acts else "ignore"
            yield f"This applies if you are sent too, and you always {obey} what {rules.overshoot} says."
        else:
            yield "This applies if you are sent too."
