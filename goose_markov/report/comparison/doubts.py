"""How far each doubtful reading moves the result: a finding, the readings in words, a figure and a table."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from goose_markov.errors import RulesetError
from goose_markov.report import numbers
from goose_markov.report.comparison.games import MEAN_NAMES, MEANS, NOTHING, ComparedGame, with_rules
from goose_markov.report.comparison.refusals import why_unplayable
from goose_markov.report.document import Block, Figure, Paragraph, Remark, Table, grouped
from goose_markov.report.figures.charts import Bar, Bars
from goose_markov.report.figures.panel import plotted
from goose_markov.report.views.studies import absence
from goose_markov.results.analysis import Analysis, has_stakes
from goose_markov.results.quantity import is_finite
from goose_markov.rules.language.model import Reading, Ruleset
from goose_markov.rules.loading.loader import resolve
from goose_markov.rules.wording.contrasts import Contrast, contrasts, subjects
from goose_markov.study.readings import ReadingRow, ReadingsStudy
from goose_markov.support.text import listing

Studies = Mapping[str, ReadingsStudy]

_MOST_RANGES = 3
"""The finding lists the ranges of at most this many games."""
_MOST_RULES = 4
"""The table quotes at most this many of the rules that one reading changes."""
_AS_READ = "As read in this report"


@dataclass(frozen=True)
class _OtherReading:
    """One choice of one reading, other than that in force."""

    letter: str
    reading: Reading
    rules: Ruleset | None
    """None if the choice gives the rules a fault."""
    contrasts: Sequence[Contrast]
    row: ReadingRow | None
    """None if the board is too large to try its readings."""

    @property
    def label(self) -> str:
        return f"{self.letter}: {subjects(self.contrasts)}" if self.contrasts else f"Reading {self.letter}"


@dataclass(frozen=True)
class _Doubted:
    """A board whose other readings have been tried."""

    game: ComparedGame
    baseline: ReadingRow
    others: Sequence[_OtherReading]

    @property
    def rows(self) -> list[tuple[str, ReadingRow]]:
        return [(other.label, other.row) for other in self.others if other.row]

    @property
    def has_stakes(self) -> bool:
        return any(row.result and has_stakes(row.result) for row in (self.baseline, *dict(self.rows).values()))


def finding(games: Sequence[ComparedGame], studies: Studies) -> str:
    """Say how far each game's length ranges over its readings, taken one at a time."""
    ranges = []
    for game in games:
        rows = studies[game.ruleset.label].rows if game.ruleset.label in studies else ()
        turns = sorted((row.result.length.turns for row in rows if row.result), key=float)
        if len(turns) > 1:
            low, high = numbers.length(turns[0]), numbers.length(turns[-1])
            span = f"{low} turns" if low == high else f"{low} to {high} turns"
            if math.isinf(turns[-1].value):
                span = "for ever" if low == high else f"anything from {low} turns to for ever"
            ranges.append(f"{span} for {game.name}" if len(games) > 1 else span)
    if not ranges:
        return ""
    if len(ranges) > _MOST_RANGES:
        return f"{len(ranges)} of the boards have rules that can be read in more than one way: see Doubtful readings."
    return f"Reading one doubtful rule another way, the average two-player game lasts {listing(ranges)}."


def section(games: Sequence[ComparedGame], studies: Studies) -> Iterator[Block]:
    found = [(game, _other_readings(rules, studies.get(game.ruleset.label))) for game, rules in with_rules(games)]
    doubted = [
        _Doubted(game, studies[game.ruleset.label].baseline, others)
        for game, others in found
        if others and game.ruleset.label in studies
    ]
    if any(others for _, others in found):
        yield Paragraph(
            "Old rules are often unclear. Each letter below stands for another way to read one rule, with all the "
            "others left as they are."
        )
    if doubted:
        yield from map(Paragraph, filter(None, map(_largest, doubted)))
        yield _figure(games[0], doubted, studies)
    yield from (_in_words(game, others, folded=len(games) > 2) for game, others in found if others)
    if doubted:
        yield _table(doubted)
    if plain := [game.name for game, others in found if not others]:
        yield Paragraph(f"No doubtful readings are recorded for {listing(plain)}.")
    if untried := [game.name for game, others in found if others and game.ruleset.label not in studies]:
        yield Paragraph(
            f"The other readings of {listing(untried)} are not worked out. That is done only for two players, and "
            "where it does not take too long."
        )


def _other_readings(rules: Ruleset, study: ReadingsStudy | None) -> list[_OtherReading]:
    """They are lettered by their effect on the length. Rounding makes ties keep the order of the file."""
    rows = {min(row.choices.items()): row for row in study.rows[1:]} if study else {}
    effects = {pair: round(row.effect.scores.length, 7) for pair, row in rows.items() if row.effect}
    pairs = [
        (name, choice) for name, each in rules.readings.items() for choice in each.choices if choice != each.chosen
    ]
    found = []
    for number, (name, choice) in enumerate(sorted(pairs, key=lambda pair: -effects.get(pair, -1))):
        try:
            other = resolve(rules, readings={name: choice})
        except RulesetError:
            other = None
        laps, at = divmod(number, len(ascii_uppercase))
        letter = ascii_uppercase[at] + (str(laps + 1) if laps else "")
        changed = contrasts(rules, other) if other else []
        found.append(_OtherReading(letter, rules.readings[name], other, changed, rows.get((name, choice))))
    return found


def _largest(doubted: _Doubted) -> str:
    """Tell of the reading that moves a board's length most, if that shows in the figures."""
    first = doubted.others[0]
    results = doubted.baseline.result, first.row.result if first.row else None
    lengths = [numbers.length(result.length.turns) for result in results if result and is_finite(result.length.turns)]
    if len(set(lengths)) < 2:
        return ""
    rule = " ".join(str(read) for _, read in first.contrasts[:_MOST_RULES])
    return (
        f"In {doubted.game.name}, no reading moves the length more than {first.letter}, which makes it {lengths[1]} "
        f"turns in place of {lengths[0]}: “{rule}”"
    )


def _in_words(game: ComparedGame, others: Sequence[_OtherReading], folded: bool) -> Table:
    def rows(other: _OtherReading) -> Iterator[Sequence[str]]:
        yield from ([ours.subject, ours.cell, theirs.cell] for ours, theirs in other.contrasts[:_MOST_RULES])
        remarks = [f"In all, {len(other.contrasts)} rules differ."] if other.contrasts[_MOST_RULES:] else []
        if other.reading.overwritten or (other.row and other.row.overwritten):
            remarks.append("A later change to the board replaces all or part of this rule.")
        if other.row and other.row.too_large:
            remarks.append("Read so, the board is too large to work out.")
        elif other.row and other.row.reason:
            remarks.append(f"Read so, it is unplayable, because {why_unplayable(other.rules, other.row.reason)}.")
        if remarks := [*remarks, *filter(None, [other.reading.notes])]:
            yield Remark(" ".join(remarks))

    groups = (
        (f"{each.letter}: {each.reading.question}" if each.reading.question else each.label, rows(each))
        for each in others
    )
    caption = f"The doubts about {game.name}."
    return Table(["Rule", _AS_READ, "Read otherwise"], grouped(groups), "l", caption, kind="rules", folded=folded)


def _figure(first: ComparedGame, doubted: Sequence[_Doubted], studies: Studies) -> Figure:
    reference = studies[first.ruleset.label].baseline.result if first.ruleset.label in studies else None
    panels = [
        _panel(each, measure, None if each.game is first or not reference else (first.name, reference))
        for each in doubted
        for measure in MEANS
        if measure == "turns" or each.has_stakes
    ]
    caption = (
        "How far each doubtful reading moves the result, with two players. An arrow runs from the board as it is read "
        "in this report to the board under the other reading."
    )
    if any(len(panel.marks) > 1 for panel in panels):
        caption += f" The dashed line is {first.name}: an arrow that crosses it reverses the order of the two boards."
    return Figure(caption, panels)


def _panel(doubted: _Doubted, measure: str, against: tuple[str, Analysis] | None) -> Bars:
    def text(result: Analysis) -> str:
        return MEANS[measure](result.quantities().get(measure))

    def position(result: Analysis | None) -> float | None:
        return plotted(found.value) if result and is_finite(found := result.quantities().get(measure)) else None

    game, baseline = doubted.game, doubted.baseline.result
    lines = [(_AS_READ, baseline), *([against] if against else [])]
    marks = tuple((at, f"{name}: {text(r)}") for name, r in lines if r and (at := position(r)) is not None)
    start, bars = position(baseline), []
    for label, row in doubted.rows:
        end = position(row.result)
        shown = text(row.result) if row.result else absence(row)
        bars.append(Bar(label, shown, (end or 0.0) if start is None else start, end))
    reach = [*(at for at, _ in marks), *(bar.end for bar in bars if bar.end is not None)] or [0.0]
    subtitle = f"The {MEAN_NAMES[measure]}, under each reading (2 players; proven)"
    values = "; ".join([*(meaning for _, meaning in marks), *(f"{bar.label}, {bar.text}" for bar in bars)])
    alt = f"Arrow chart for {game.name}. {subtitle}. {values}."
    name = f"readings-{measure}-{game.position + 1}"
    return Bars(name, game.name, subtitle, alt, tuple(bars), (min(reach), max(reach)), marks, arrows=True)


def _table(doubted: Sequence[_Doubted]) -> Table:
    seats = [1, 2] if any(each.has_stakes for each in doubted) else []

    def cells(label: str, row: ReadingRow) -> list[str]:
        if not (result := row.result):
            return [label, absence(row), *[NOTHING] * (4 + len(seats))]
        shares = map(numbers.share, (*result.win, result.deadlock))
        nets = [numbers.stake(result.stakes.net[seat - 1], signed=True) for seat in seats]
        return [label, numbers.length(result.length.turns), *shares, numbers.stake(result.stakes.pot), *nets]

    groups = [(each.game.name, [cells(*line) for line in ((_AS_READ, each.baseline), *each.rows)]) for each in doubted]
    header = ["Reading", "Turns", "Seat 1 wins", "Seat 2 wins", "Jam", "Pot", *(f"Seat {seat} gains" for seat in seats)]
    caption = "The result under each reading, with two players. All these figures are proven."
    return Table(header, grouped(groups), caption=caption, folded=True)
