"""The layout of `impact`: the rules in order of their effect."""

from collections.abc import Iterator

from goose_markov.report.document import Heading, Paragraph, PlainBlock, Table
from goose_markov.report.numbers import figure
from goose_markov.report.views.analysis import length_notes
from goose_markov.report.views.provenance import in_force
from goose_markov.report.views.seats import SeatLine, net_tables, odds_tables, summary_note
from goose_markov.report.views.studies import RANKINGS, absence, methods, order_note, score_text, unplayable
from goose_markov.results.analysis import Analysis
from goose_markov.results.differences import difference
from goose_markov.results.quantity import Quantity
from goose_markov.study.impact import Impact
from goose_markov.study.rows import Row
from goose_markov.support.text import plural

_MEASURES = {
    "turns": ("Turns", 2),
    "minutes": ("Minutes", 2),
    "win_1": ("Seat 1 wins", 4),
    "deadlock": ("Deadlock", 4),
    "endless": ("Endless", 4),
    "pot": ("Pot", 2),
}
"""The measures shown, each with its heading and its number of decimals."""
_BASELINE, _CORNER = "With all rules", "Board, and then each change"


def blocks(study: Impact) -> list[PlainBlock]:
    return [Heading(title(study), 1), *body(study)]


def title(study: Impact) -> str:
    return f"{study.rules.title}: what each rule does, {plural(study.players, 'player')}"


def body(study: Impact) -> Iterator[PlainBlock]:
    yield from methods([Row("all rules", study.baseline), *study.rows])
    yield from in_force(study.rules)
    if not study.rows:
        yield Paragraph("This board has no special square, goose, opening, throw rule or other rule to take out.")
        yield from length_notes(study.baseline.minutes, study.baseline.turn_seconds, 1)
        return
    yield _table(study)
    yield from (Paragraph(row.note) for row in study.rows if row.note)
    yield Paragraph(
        "Below the first row of a table, each figure is the change if that rule alone is taken out or made mild. Rules "
        f"are ranked by their score: {RANKINGS[study.rank_by]}. Fires is how often the rule comes into play in a game "
        "with all the rules: landings on a square, hops from geese, throws that fit, moves past the goal, or players "
        "met under the general meeting rule."
    )
    yield from order_note([row.effect for row in study.rows if row.effect], study.rank_by)
    lines = [SeatLine([_BASELINE], study.baseline)]
    lines += [SeatLine([_label(row)], row.effect) for row in study.rows if row.effect]
    if study.players > 2:
        yield from odds_tables([_CORNER], lines)
    yield from net_tables([_CORNER], lines)
    yield from summary_note(study.players)
    yield from unplayable(study.rows)


def _label(row: Row) -> str:
    return row.label[0].upper() + row.label[1:]


def _table(study: Impact) -> Table:
    """The table of the rules. A measure that is 0 in every row is left out."""
    baseline = study.baseline.quantities()
    found = [baseline, *(row.result.quantities() for row in study.rows if row.result)]
    shown = {name: how for name, how in _MEASURES.items() if any(name in each and each[name].value for each in found)}
    if study.players > 2:  # the odds then have a table of their own
        shown.pop("win_1", None)
    lines = [[_BASELINE, "", *(figure(baseline.get(name), places) for name, (_, places) in shown.items()), ""]]
    for row in study.rows:
        if row.result and row.effect:
            cells = [_change(row.result, baseline.get(name), name, places) for name, (_, places) in shown.items()]
            cells.append(score_text(row.effect, study.rank_by))
        else:
            cells = [absence(row), *[""] * len(shown)]
        lines.append([_label(row), figure(row.fires, 3), *cells])
    return Table(["Board", "Fires", *(heading for heading, _ in shown.values()), "Score"], lines)


def _change(result: Analysis, before: Quantity | None, name: str, places: int) -> str:
    """The change in a measure. If the baseline's value is infinite or undefined, the new value is given instead."""
    after = result.quantities().get(name)
    if before is None or before.kind == "infinite":
        return f"to {figure(after, places)}" if after != before else "the same"
    return figure(difference(after, before), places, signed=True)
