"""How far each doubtful reading moves the result: a finding, a figure and a table."""

import math
from collections.abc import Iterator, Mapping, Sequence

from goose_markov.report import numbers
from goose_markov.report.comparison.games import MEANS, NOTHING, ComparedGame, with_rules
from goose_markov.report.document import Block, Bullets, Figure, Paragraph, Table, grouped
from goose_markov.report.figures.charts import Bar, Bars
from goose_markov.report.figures.panel import plotted
from goose_markov.report.views.studies import absence
from goose_markov.results.analysis import Analysis, has_stakes
from goose_markov.results.quantity import is_finite
from goose_markov.study.readings import ReadingRow, ReadingsStudy
from goose_markov.support.text import listing

Studies = Mapping[str, ReadingsStudy]

_MOST_RANGES = 3
"""The finding lists the ranges of at most this many games."""


def finding(games: Sequence[ComparedGame], studies: Studies) -> str:
    """Say how far each game's length ranges over its readings, taken one at a time."""
    ranges = []
    for game, study in _doubted(games, studies):
        turns = sorted((row.result.length.turns for row in study.rows if row.result), key=float)
        if len(turns) > 1:
            low, high = numbers.length(turns[0]), numbers.length(turns[-1])
            span = f"{low} turns" if low == high else f"{low} to {high} turns"
            if math.isinf(turns[-1].value):
                span = "for ever" if low == high else f"anything from {low} turns to for ever"
            ranges.append(f"{span} for {game.name}" if len(games) > 1 else span)
    if not ranges:
        return ""
    if len(ranges) > _MOST_RANGES:
        return f"{len(ranges)} of the games have rules that can be read in more than one way: see Doubtful readings."
    return f"Reading one doubtful rule another way, the average two-player game lasts {listing(ranges)}."


def section(games: Sequence[ComparedGame], studies: Studies) -> Iterator[Block]:
    doubted = _doubted(games, studies)
    if doubted:
        yield Paragraph(
            "Old rules are often unclear. Each line below changes one reading, written as its name and the other "
            "choice, and leaves the rest as they are. The section on sources gives the question behind each name."
        )
        yield _figure(games[0], doubted, studies)
        yield _table(doubted)
    rows = [(game, row) for game, study in doubted for row in study.rows]
    if refused := [_refusal(game, row) for game, row in rows if row.reason]:
        yield Bullets(refused)
    playable = with_rules(games)
    if plain := [game.name for game, rules in playable if not any(r.choices[1:] for r in rules.readings.values())]:
        yield Paragraph(f"No doubtful readings are recorded for {listing(plain)}.")
    if large := [game.name for game, _ in playable if game.name not in plain and game.ruleset.label not in studies]:
        yield Paragraph(f"The readings of {listing(large)} take too long to solve here. Use the command readings.")


def _doubted(games: Sequence[ComparedGame], studies: Studies) -> list[tuple[ComparedGame, ReadingsStudy]]:
    found = [(game, studies.get(game.ruleset.label)) for game in games]
    return [(game, study) for game, study in found if study and study.rows[1:]]


def _refusal(game: ComparedGame, row: ReadingRow) -> str:
    reason = str(row.reason).removeprefix(f"{game.ruleset.name}: ")
    return f"{game.name} with {row.label} is {absence(row)}: {reason}"


def _others(study: ReadingsStudy) -> list[ReadingRow]:
    """The rows after the baseline, by their effect on the length. Rounding makes ties keep the file's order."""
    order = [(name, choice) for name, reading in study.rules.readings.items() for choice in reading.choices]

    def place(row: ReadingRow) -> tuple[float, int]:
        return -round(row.effect.scores.length, 7) if row.effect else 1, order.index(min(row.choices.items()))

    return sorted(study.rows[1:], key=place)


def _label(row: ReadingRow) -> str:
    label = "".join(f"{name}: {choice}" for name, choice in row.choices.items())
    return f"{label} (overridden)" if row.overwritten else label


def _figure(first: ComparedGame, doubted: Sequence[tuple[ComparedGame, ReadingsStudy]], studies: Studies) -> Figure:
    reference = studies[first.ruleset.label].baseline.result if first.ruleset.label in studies else None
    panels = [
        _panel(game, study, measure, None if game is first or not reference else (first.name, reference))
        for game, study in doubted
        for measure in MEANS
        if measure == "turns" or any(row.result and has_stakes(row.result) for row in study.rows)
    ]
    caption = (
        "How far each doubtful reading moves the result, with two players. An arrow runs from the game as it is read "
        "in this report to the game under the other reading."
    )
    if any(len(panel.marks) > 1 for panel in panels):
        caption += f" The dashed line is {first.name}: an arrow that crosses it reverses the order of the two games."
    return Figure(caption, panels)


def _panel(game: ComparedGame, study: ReadingsStudy, measure: str, against: tuple[str, Analysis] | None) -> Bars:
    def text(result: Analysis) -> str:
        return MEANS[measure](result.quantities().get(measure))

    def position(result: Analysis | None) -> float | None:
        return plotted(found.value) if result and is_finite(found := result.quantities().get(measure)) else None

    lines = [("As read in this report", study.baseline.result), *([against] if against else [])]
    marks = tuple((at, f"{name}: {text(r)}") for name, r in lines if r and (at := position(r)) is not None)
    start, bars = position(study.baseline.result), []
    for row in _others(study):
        end = position(row.result)
        shown = text(row.result) if row.result else absence(row)
        bars.append(Bar(_label(row), shown, (end or 0.0) if start is None else start, end))
    reach = [*(at for at, _ in marks), *(bar.end for bar in bars if bar.end is not None)] or [0.0]
    subtitle = f"Average {measure} under each other reading (2 players; bounded)"
    values = "; ".join([*(meaning for _, meaning in marks), *(f"{bar.label}, {bar.text}" for bar in bars)])
    alt = f"Arrow chart for {game.name}. {subtitle}. {values}."
    name = f"readings-{measure}-{game.position + 1}"
    return Bars(name, game.name, subtitle, alt, tuple(bars), (min(reach), max(reach)), marks, arrows=True)


def _table(doubted: Sequence[tuple[ComparedGame, ReadingsStudy]]) -> Table:
    seats = [1, 2] if any(row.result and has_stakes(row.result) for _, study in doubted for row in study.rows) else []

    def cells(label: str, row: ReadingRow) -> list[str]:
        if not (result := row.result):
            return [label, absence(row), *[NOTHING] * (4 + len(seats))]
        shares = map(numbers.share, (*result.win, result.deadlock))
        nets = [numbers.stake(result.stakes.net[seat - 1], signed=True) for seat in seats]
        return [label, numbers.length(result.length.turns), *shares, numbers.stake(result.stakes.pot), *nets]

    groups = [
        (game.name, [cells("As read in this report", study.baseline), *(cells(_label(r), r) for r in _others(study))])
        for game, study in doubted
    ]
    header = ["Reading", "Turns", "Seat 1 wins", "Seat 2 wins", "Jam", "Pot", *(f"Seat {seat} nets" for seat in seats)]
    caption = "The result under each reading, with two players. All figures are bounded."
    return Table(header, grouped(groups), caption=caption)
