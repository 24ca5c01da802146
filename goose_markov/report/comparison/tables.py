"""The tables of rules, odds, length and stakes. Each has a column for every ruleset that can be played."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from goose_markov.report import numbers
from goose_markov.report.comparison.games import BASIS, NOTHING, ComparedGame, table_sizes, with_results, with_rules
from goose_markov.report.document import Block, Fold, Paragraph, Table, Terms, grouped
from goose_markov.report.views.analysis import cause_name
from goose_markov.results.analysis import Analysis, any_received, has_stakes
from goose_markov.results.distributions import Feel
from goose_markov.results.quantity import Quantity
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.wording.describe import general_rules, special_squares, square_effect
from goose_markov.rules.wording.differences import differing_topics, square_differs
from goose_markov.study.evidence import Evidence, Spread
from goose_markov.support.text import listing, plural, shorten

MOST_SQUARES = 120
_MOST_COLUMNS = 3

_TERMS = [
    ("Seat", "A player's place in the order of play. Seat 1 throws first."),
    ("Turn", "One player's go, even if it is missed. A round is one turn for every player."),
    ("Jam", "Every player is held, as in a well or a prison, or is out of the game. Also called a deadlock."),
    ("Pot", "All that the players pay, less what they receive in play, in the ruleset's units. The winner takes it."),
]
_BASES = {
    "exact": "Calculated as a true fraction, and rounded only for print.",
    "bounded": "Calculated, with a proven limit on its error. The limits are folded away below the tables.",
    "simulated": "Estimated by playing many games. The range that ± marks holds the true value with 99% confidence.",
}
_QUANTILES = {10: "1 game in 10", 25: "A quarter", 50: "Half", 75: "Three quarters", 90: "9 in 10", 99: "99 in 100"}
_FEELS: dict[str, tuple[str, Callable[[Quantity], str]]] = {
    "idle": ("Turns that are missed", numbers.share),
    "lead_changes": ("Changes of the lead", numbers.length),
    "comeback": ("Comebacks", numbers.share),
}

Results = Sequence[Analysis]


class MeasureRow(NamedTuple):
    """A row with a quantity, or words in its place, for each game. `show` rounds a quantity for reading."""

    label: str
    cells: Sequence[Quantity | str]
    show: Callable[[Quantity], str] = str

    def written(self, with_bounds: bool) -> list[str]:
        show = partial(numbers.with_bound, percent=self.show is numbers.share) if with_bounds else self.show
        return [self.label, *(cell if isinstance(cell, str) else show(cell) for cell in self.cells)]


RowsBySize = Mapping[int, Sequence[MeasureRow]]


def rules_side_by_side(games: Sequence[ComparedGame]) -> Iterator[Block]:
    names, rulesets = [game.name for game, _ in with_rules(games)], [rules for _, rules in with_rules(games)]
    general, differing = [general_rules(rules) for rules in rulesets], differing_topics(rulesets)
    squares = sorted({number for rules in rulesets for number in special_squares(rules)})
    topics = dict.fromkeys(topic for each in general for topic in each)
    rows = [(topic in differing, [topic, *(each.get(topic, "No such rule.") for each in general)]) for topic in topics]
    rows += [
        (square_differs(rulesets, at), [f"Square {at}", *(_square(rules, at) for rules in rulesets)])
        for at in squares[:MOST_SQUARES]
    ]
    if different := [row for differs, row in rows if differs]:
        yield _rules("Where the rules differ.", names, different)
    elif len(rulesets) > 1 and len(squares) <= MOST_SQUARES:
        yield Paragraph("The rules do not differ in anything that affects play.")
    if same := [row for differs, row in rows if not differs]:
        caption = "What they have in common." if len(rulesets) > 1 else "The rules."
        if len(rulesets) > 1 and all(len(set(row[1:])) == 1 for row in same):
            names, same = ["In both" if len(rulesets) == 2 else "In all"], [row[:2] for row in same]
        yield replace(_rules(caption, names, same), folded=bool(different))
    if left := len(squares[MOST_SQUARES:]):
        yield Paragraph(f"Left out: {plural(left, 'further square')} with an effect. The command show lists them all.")


def section(games: Sequence[ComparedGame], sizes: Sequence[int], evidence: Evidence) -> Iterator[Block]:
    """The tables of odds, length, feel and stakes, after the meanings of the words in them."""
    results = {players: [result for _, result in with_results(games, players)] for players in sizes}
    bases = {players: [BASIS[result.method] for result in found] for players, found in results.items()}

    def by_size(rows: Callable[[Results], Iterable[MeasureRow]]) -> dict[int, list[MeasureRow]]:
        return {players: [*rows(found), MeasureRow("Basis", bases[players])] for players, found in results.items()}

    used = {"bounded"}.union(*bases.values(), ["simulated"] if evidence.played else [])
    meanings = [(basis.capitalize(), meaning) for basis, meaning in _BASES.items() if basis in used]
    yield Fold("The words in the tables", [Terms([*_TERMS, *meanings])])
    yield from _tables("How the games end, as a share of all games.", games, by_size(_odds))
    yield from _tables("The average length of a game. A game that jams counts up to the jam.", games, by_size(_lengths))
    yield _quantiles(games, sizes, evidence.spreads)
    if evidence.feels:
        yield from _feel(games, sizes, evidence.feels)
    if not any(has_stakes(result) for found in results.values() for result in found):
        yield Paragraph("No stakes are paid.")
        return
    note = "The winner takes the pot, and nobody does after a jam. A seat nets what it gets less what it pays."
    yield from _tables("Stakes by seat, on average over all games.", games, by_size(_stakes_by_seat), note)
    causes = by_size(_stakes_by_cause)
    has_dashes = any(NOTHING in row.cells for rows in causes.values() for row in rows)
    caption = "Stakes by square: what all the players together pay in a game, on average."
    yield from _tables(caption, games, causes, "A dash means that nothing is paid there." if has_dashes else "")


def _odds(results: Results) -> list[MeasureRow]:
    names = _by_seat(results, "wins", "win") | {"Jam (deadlock)": "deadlock"}
    if any(result.endless.value for result in results):
        names["Endless play"] = "endless"
    return _rows(results, names, numbers.share)


def _lengths(results: Results) -> list[MeasureRow]:
    names = {"Turns": "turns", "Rounds": "rounds", "Throws of the dice": "throws"}
    if seconds := results[0].turn_seconds:
        names[f"Minutes, at {seconds:g} seconds a turn that is not missed"] = "minutes"
    if any(result.deadlock.value or result.endless.value for result in results):
        names["Turns, in games that are won"] = "turns_given_win"
    return _rows(results, names, numbers.length)


def _quantiles(games: Sequence[ComparedGame], sizes: Sequence[int], spreads: Mapping[str, Spread]) -> Table:
    def turn(spread: Spread, percent: int) -> str:
        low, high = spread.quantiles[percent]
        if low is None:
            return "never" if spread.never(percent) else f"after {spread.last_turn}"
        return str(low) if low == high else f"{low} or later" if high is None else f"{low} to {high}"

    def rows(players: int) -> Iterator[MeasureRow]:
        found = [spreads.get(game.rows[players].label) for game, _ in with_rules(games)]
        for percent, share in _QUANTILES.items():
            yield MeasureRow(share, [turn(spread, percent) if spread else NOTHING for spread in found])
        yield MeasureRow("Basis", [BASIS[spread.method] if spread else "out of reach" for spread in found])

    caption = "Short games and long ones: the turn by which a given share of games is over."
    return replace(_table(games, {players: list(rows(players)) for players in sizes}), caption=caption)


def _feel(games: Sequence[ComparedGame], sizes: Sequence[int], feels: Mapping[str, Feel]) -> Iterator[Block]:
    """The table of how the games feel. It leaves out the table sizes at which that is known for no game."""
    groups = {}
    for players in sizes:
        found = [feels.get(game.rows[players].label) for game, _ in with_rules(games)]
        if any(found):
            groups[players] = [
                MeasureRow(label, [getattr(each, name, None) or NOTHING for each in found], show)
                for name, (label, show) in _FEELS.items()
            ]
            groups[players].append(MeasureRow("Basis", [_feel_basis(each) for each in found]))
    note = (
        "The lead changes with each throw that leaves a sole leader, or a winner, who was not the sole leader just "
        "before it. A comeback is a game won by someone other than the first player to pass the middle of the board."
    )
    if left_out := [players for players in sizes if players not in groups]:
        note += f" These figures are not computed for {table_sizes(left_out)}."
    return _tables("How the game feels.", games, groups, note)


def _feel_basis(feel: Feel | None) -> str:
    if feel is None:
        return "not computed"
    return BASIS["simulation" if any(q and q.kind == "ci99" for q in vars(feel).values()) else "numeric"]


def _stakes_by_seat(results: Results) -> Iterator[MeasureRow]:
    received = _by_seat(results, "receives in play", "received") if any(map(any_received, results)) else {}
    amounts = _by_seat(results, "pays", "paid") | received | _by_seat(results, "takes", "won")
    yield from _rows(results, amounts, numbers.stake)
    yield from _rows(results, _by_seat(results, "nets", "net"), partial(numbers.stake, signed=True))
    if any(result.stakes.unclaimed.value for result in results):
        yield from _rows(results, {"Left in the pot by jams": "unclaimed"}, numbers.stake)


def _stakes_by_cause(results: Results) -> Iterator[MeasureRow]:
    pot = "Pot: all this, less receipts" if any(map(any_received, results)) else "Whole pot"
    found = {cause for result in results for cause in result.stakes.by_cause}
    causes = sorted(found, key=lambda cause: (int(cause) if cause.isdecimal() else 0, cause))
    names = {_cause(cause, results): f"by_cause_{cause}" for cause in causes[:MOST_SQUARES]}
    yield from _rows(results, names, numbers.stake)
    if left := len(causes[MOST_SQUARES:]):
        yield MeasureRow(plural(left, "further square"), ["not shown"] * len(results))
    yield from _rows(results, {pot: "pot"}, numbers.stake)


def _rules(caption: str, names: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    """A table of rules with a column for each game. For many games, it lists each wording once, with its games."""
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
    return Table(["Game", "Rule"], groups, "l", caption, kind="variants")


def _tables(caption: str, games: Sequence[ComparedGame], rows: RowsBySize, note: str = "") -> Iterator[Block]:
    """Yield a table rounded for reading, and then the same table with its error bounds, folded away."""
    yield replace(_table(games, rows), caption=caption, note=note)
    yield Fold("The same figures, with their bounds", [_table(games, rows, with_bounds=True)])


def _table(games: Sequence[ComparedGame], rows: RowsBySize, with_bounds: bool = False) -> Table:
    """Assemble a table. A single table size stands in the header, and each of several heads a group of rows."""
    groups = [
        (plural(players, "player"), [row.written(with_bounds) for row in group]) for players, group in rows.items()
    ]
    corner, body = groups[0] if len(groups) == 1 else ("Measure", grouped(groups))
    return Table([corner, *(game.name for game, _ in with_rules(games))], body)


def _rows(results: Results, names: Mapping[str, str], show: Callable[[Quantity], str]) -> list[MeasureRow]:
    """A row for each item of `names`, which maps the row's label to a name in `Analysis.quantities`."""
    found = [result.quantities() for result in results]
    return [MeasureRow(label, [each.get(name, NOTHING) for each in found], show) for label, name in names.items()]


def _by_seat(results: Results, verb: str, measure: str) -> dict[str, str]:
    return {f"Seat {seat} {verb}": f"{measure}_{seat}" for seat in range(1, results[0].players + 1)}


def _cause(cause: str, results: Results) -> str:
    if not cause.isdecimal():
        return cause_name(results[0], cause)
    names = list(dict.fromkeys(shorten(r.square_names[cause], 30) for r in results if cause in r.square_names))
    shown = names if len(names) <= 2 else [*names[:2], "…"]
    return f"Square {cause} ({' / '.join(shown)})" if shown else f"Square {cause}"


def _square(rules: Ruleset, at: int) -> str:
    name, effect = rules.square(at).name, square_effect(rules, at)
    effect = "no effect" if effect == "none" else effect
    return f"{name}: {effect}." if name else f"{effect[0].upper()}{effect[1:]}."
