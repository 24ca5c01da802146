"""What a report rests on: each board's source and assumptions, and how the figures were reached."""

from collections.abc import Iterator, Sequence

from goose_markov.report.comparison.games import ComparedGame, with_rules
from goose_markov.report.document import Block, Fold, Paragraph, Terms
from goose_markov.report.views.provenance import origin

_HOW = (
    "A game is worked out by listing every position that the table can be in, with the chance of going from each to "
    "each other in one throw. Odds and averages then follow by arithmetic, with no need to play, and are proven. "
    "Where that would take too long, a figure is estimated from many trial games, and says so. Dice are fair unless "
    "the rules weight them, and players make no choices."
)


def section(games: Sequence[ComparedGame]) -> Iterator[Block]:
    for game, rules in with_rules(games):
        facts = {
            "Title": game.title if game.title != game.name else None,
            "Source": "None is given.",
            **origin(rules),
            "Notes": rules.full_notes,
            "Assumed": " ".join(rules.assumed),
            "Left out": " ".join(rules.gaps),
        }
        terms = Terms([(term, text) for term, text in facts.items() if text])
        yield Fold(f"{game.name}: its source and assumptions", [terms])
    yield Paragraph(_HOW)
