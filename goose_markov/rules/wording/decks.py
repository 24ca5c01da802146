"""The cards to cut out, for the draws and dice whose chances no single die can give."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from goose_markov.rules.language import chances
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.wording import describe
from goose_markov.support.text import listing


class Card(NamedTuple):
    text: str
    copies: int


class Deck(NamedTuple):
    title: str
    cards: list[Card]


def decks(rules: Ruleset) -> list[Deck]:
    """Each pack that the rules in words ask for, once."""
    dice = [dict(weights) for weights in dict.fromkeys(tuple(sorted(die.items())) for die in describe.all_dice(rules))]
    draws: dict[tuple[tuple[str, Fraction], ...], list[int]] = {}
    for number, square in rules.squares.items():
        if square.draw:
            draws.setdefault(tuple(describe.drawn_results(rules, square).items()), []).append(number)

    uses: list[tuple[str, list[str], object]] = []  # a title, the results in words, and the way to choose among them
    for die in dice:
        sides = chances.sides_of(die)
        uses.append((f"Cards 1 to {sides}" if sides else "Special die", list(map(str, die)), chances.stand_in(die)))
    for results, squares in draws.items():
        way = chances.procedure([weight for _, weight in results], describe.common_dice(rules))
        title = f"{'Square' if len(squares) == 1 else 'Squares'} {listing(squares)}"
        uses.append((title, [words[0].upper() + words[1:] for words, _ in results], way))

    found = [
        Deck(title, list(map(Card, texts, way.copies))) for title, texts, way in uses if isinstance(way, chances.Cards)
    ]
    if any(chances.needs_digit_cards(way) for _, _, way in uses):
        found.append(Deck("Cards 0 to 9", [Card(digit, 1) for digit in chances.DIGIT_CARDS]))
    return list(_told_apart(found))


def _told_apart(found: list[Deck]) -> Iterator[Deck]:
    """Packs that would share a title get their size in it, by which the rules speak of them, and a number."""
    titles = [deck.title for deck in found]
    for at, (title, cards) in enumerate(found):
        if titles.count(title) > 1:
            title = f"{title} {titles[: at + 1].count(title)} ({sum(card.copies for card in cards)} cards)"
        yield Deck(title, cards)
