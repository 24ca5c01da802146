"""The rules of the boards side by side, with those that differ first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from goose_markov.report.comparison.games import ComparedGame, with_rules
from goose_markov.report.comparison.tables import LONG_TABLE, MOST_SQUARES
from goose_markov.report.document import Block, Paragraph, Table, grouped
from goose_markov.rules.wording.contrasts import NO_RULE, square_statement
from goose_markov.rules.wording.describe import general_rules, special_squares
from goose_markov.rules.wording.differences import differing_topics, square_differs
from goose_markov.support.text import listing, plural

_MOST_COLUMNS = 3


def rules_side_by_side(games: Sequence[ComparedGame]) -> Iterator[Block]:
    names, rulesets = [game.name for game, _ in with_rules(games)], [rules for _, rules in with_rules(games)]
    general, differing = [general_rules(rules) for rules in rulesets], differing_topics(rulesets)
    squares = sorted({number for rules in rulesets for number in special_squares(rules)})
    topics = dict.fromkeys(topic for each in general for topic in each)
    rows = [(topic in differing, [topic, *(each.get(topic, NO_RULE) for each in general)]) for topic in topics]
    rows += [
        (square_differs(rulesets, at), [f"Square {at}", *(square_statement(rules, at).cell for rules in rulesets)])
        for at in squares[:MOST_SQUARES]
    ]
    if different := [row for differs, row in rows if differs]:
        table = _rules("Where the rules differ.", names, different)
        # For a pair, the section on why they differ has just given the gist of this table.
        yield replace(table, folded=len(games) == 2 or len(table.rows) > LONG_TABLE)
    elif len(rulesets) > 1 and len(squares) <= MOST_SQUARES:
        yield Paragraph("The rules do not differ in anything that affects play.")
    if same := [row for differs, row in rows if not differs]:
        caption = "What they have in common." if len(rulesets) > 1 else "The rules."
        if len(rulesets) > 1 and all(len(set(row[1:])) == 1 for row in same):
            names, same = ["In both" if len(rulesets) == 2 else "In all"], [row[:2] for row in same]
        yield replace(_rules(caption, names, same), folded=bool(different) or len(same) > 2 * LONG_TABLE)
    if left := len(squares[MOST_SQUARES:]):
        yield Paragraph(f"Left out: {plural(left, 'further square')} with an effect.")


def _rules(caption: str, names: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    """A table of rules with a column for each board. For many, it lists each wording once, with its boards."""
    if len(names) <= _MOST_COLUMNS:
        return Table(["Rule", *names], rows, "l", caption, kind="rules")

    def variants(cells: Sequence[str]) -> list[list[str]]:
        games: dict[str, list[str]] = {}
        for name, cell in zip(names, cells, strict=True):
            games.setdefault(cell, []).append(name)
        commonest = max(games, key=lambda cell: len(games[cell]))
        if len(games[commonest]) > 2:
            del games[commonest]
            games[commonest] = ["The others" if games else "All"]
        return [[listing(which), cell] for cell, which in games.items()]

    groups = grouped((topic, variants(cells)) for topic, *cells in rows)
    return Table(["Board", "Rule"], groups, "l", caption, kind="variants")
