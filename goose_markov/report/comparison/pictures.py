"""Making the figures of boards, lengths, seats and stakes from the analyses, each with its text alternative."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from goose_markov.report import numbers
from goose_markov.report.board.shaded import ShadedBoard, shaded_board
from goose_markov.report.comparison.games import CERTAINTY, ComparedGame, with_results, with_rules
from goose_markov.report.document import Block, Figure, Heading
from goose_markov.report.figures.charts import Bar, Bars, Curves, SeatColumns, Series
from goose_markov.report.figures.panel import Panel, plotted
from goose_markov.report.figures.scales import plain
from goose_markov.report.views.analysis import cause_name
from goose_markov.results.analysis import Analysis, has_stakes
from goose_markov.results.quantity import Quantity, is_finite
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.play.lowering import lower
from goose_markov.study.evidence import Landings, Spread
from goose_markov.support.arrays import Floats
from goose_markov.support.text import listing, plural

_MOST_POINTS = 300
_MOST_BARS = 12
_SHOWN = 0.95
"""The curves run until this share of the games that end have ended."""


def lead(board: Figure, length: Figure) -> list[Figure]:
    """The one picture on the first screen: a single game's board, or for several, how many are over by each turn."""
    if len(board.panels) > 1 and length.panels:
        panel, caption = length.panels[1], "The lower a curve, the longer the game. A jam counts as an ending."
    elif board.panels:
        panel, caption = board.panels[0], "The darker a square, the more often a move ends on it."
    else:
        return []
    return [Figure(caption, [replace(panel, name="lead-1")])]


def boards(games: Sequence[ComparedGame], landings: Mapping[str, Landings]) -> Figure:
    panels = [_board(game, rules, landings.get(game.ruleset.label)) for game, rules in with_rules(games)]
    caption = (
        "The darker a square, the more often a move ends on it in a game, before any jump that it causes; each board "
        "has its own scale. A goose that sends the player on does not count as the end of a move."
    )
    return Figure(caption, panels)


def lengths(games: Sequence[ComparedGame], sizes: Sequence[int], spreads: Mapping[str, Spread]) -> Figure:
    panels: list[Panel] = []
    for players in sizes:
        found = [(game, spreads[label]) for game in games if (label := game.rows[players].label) in spreads]
        if found := [(game, spread) for game, spread in found if spread.ended.any()]:
            panels += _curves(found, players)
    caption = (
        "How long games last. The first curve of a pair gives the chance of ending at each turn, evened out over a "
        "round; the second adds those chances up. A jam counts as an ending, and the longest games lie off the "
        "right edge."
    )
    if errors := [spread.error for spread in spreads.values() if spread.method == "simulation"]:
        points = math.ceil(1000 * max(errors)) / 10
        caption += f" 99 times in 100, an estimated second curve is nowhere off by more than {points} in 100 games."
    return Figure(caption, panels)


def section(games: Sequence[ComparedGame], sizes: Sequence[int], boards: Figure, lengths: Figure) -> Iterator[Block]:
    figures = {
        "The boards" if len(boards.panels) > 1 else "The board": boards,
        "Length": lengths,
        "Seats": _seats(games, sizes),
        "Stakes": _stakes(games, sizes[0]),
    }
    for title, figure in figures.items():
        if figure.panels:
            yield from (Heading(title, 3), figure)


def _seats(games: Sequence[ComparedGame], sizes: Sequence[int]) -> Figure:
    panels = [panel for players in sizes if players > 1 for panel in _columns(with_results(games, players), players)]
    caption = (
        "Each seat's advantage. A seat above the line wins more often than the average seat of the same board, or "
        "takes more than it pays. Mind the scale, which is stretched to fit."
    )
    if any(result.method == "simulation" for n in sizes for _, result in with_results(games, n)):
        caption += " Whiskers or bands show how far an estimate may be off. About 1 in 100 is off by more."
    return Figure(caption, panels)


def _stakes(games: Sequence[ComparedGame], players: int) -> Figure:
    results = [(game, result) for game, result in with_results(games, players) if result.stakes.by_cause]
    amounts = [q.value for _, result in results for q in result.stakes.by_cause.values() if math.isfinite(q.value)]
    panels = []
    for game, result in results:
        causes = sorted(result.stakes.by_cause.items(), key=lambda cause: -plotted(cause[1].value))
        bars = tuple(
            Bar(cause_name(result, cause), numbers.stake(q), end=plotted(q.value) if math.isfinite(q.value) else None)
            for cause, q in causes[:_MOST_BARS]
        )
        which = f", the {_MOST_BARS} largest of {len(causes):,}" if len(causes) > _MOST_BARS else ""
        subtitle = f"Counters paid in a game{which} {_about(players, [result.method])}"
        alt = f"Bar chart of the stakes in {game.name}. {subtitle}: {'; '.join(f'{b.label} {b.text}' for b in bars)}."
        span = (0.0, plotted(max(amounts, default=1)))
        panels.append(Bars(f"stakes-{game.position + 1}", game.name, subtitle, alt, bars, span))
    caption = "Where the stakes go: what all the players together pay, on average, by cause."
    if any(result.method == "simulation" for _, result in results):
        caption += " Estimated amounts whose margins overlap may belong in either order."
    return Figure(caption, panels)


def _about(players: int, methods: Sequence[str]) -> str:
    return f"({plural(players, 'player')}; {listing(dict.fromkeys(CERTAINTY[method] for method in methods))})"


def _board(game: ComparedGame, rules: Ruleset, landings: Landings | None) -> ShadedBoard:
    program = lower(rules)
    counts, subtitle = None, "Not shaded: the landings could not be counted"
    if landings:
        counts = dict(enumerate(landings.counts))
        del counts[program.goal]
        subtitle = f"Shaded by landings {_about(landings.players, [landings.method])}"
    panel = shaded_board(f"board-{game.position + 1}", game.name, subtitle, rules, counts, "Landings in a game", sum)
    if not (landings and counts):
        return panel
    busiest = sorted(counts, key=lambda at: -plotted(counts[at]))[:3]
    about = "about " if landings.method == "simulation" else ""
    tops = [
        f"{'the start' if at == program.start else at} ({about}{plain(plotted(counts[at]))})"
        for at in busiest
        if counts[at]
    ]
    words = (
        f" Among the most landed on in a game of {plural(landings.players, 'player')}: {listing(tops)}." if tops else ""
    )
    return replace(panel, alt=panel.alt + words)


def _curves(found: Sequence[tuple[ComparedGame, Spread]], players: int) -> Iterator[Curves]:
    last = max(int(np.argmax(np.cumsum(s.ended).round(9) >= round(_SHOWN * s.ended.sum(), 9))) for _, s in found)
    width = players * math.ceil(max(last, 1) / players / _MOST_POINTS)
    edges = np.arange(0, last + 2 * width, width)
    rates, totals = [], []
    for game, spread in found:
        over = 100 * np.cumsum(spread.ended)[np.minimum(edges, spread.last_turn)]
        known = slice(None) if spread.complete else edges <= spread.last_turn
        x, over = edges[known], over[known]
        totals.append(Series(game.name, game.position, tuple(x.tolist()), _points(over)))
        middles = (x[1:] - (width - 1) / 2).tolist()
        rates.append(Series(game.name, game.position, (0, *middles), (0, *_points(np.diff(over) / width))))
    about = _about(players, [spread.method for _, spread in found])
    peaks = listing(f"near turn {s.x[s.y.index(max(s.y))]:.0f} for {s.name}" for s in rates)
    alt = f"Line chart of the chance that a game ends at each turn {about}. It is highest {peaks}."
    if any(spread.method == "simulation" for _, spread in found):
        alt += " Noise can move the peak of an estimated curve."
    yield Curves(f"length-{players}", "When games end", f"Share of games ending at a turn {about}", alt, tuple(rates))
    ends = listing(f"{s.y[-1]:.0f}% of games of {s.name} by turn {s.x[-1]}" for s in totals)
    alt = f"Line chart of the share of games that are over by each turn {about}. It reaches {ends}."
    subtitle = f"Share of games over by a turn {about}"
    yield Curves(f"over-{players}", "How many games are over", subtitle, alt, tuple(totals), top=100)


def _points(percentages: Floats) -> tuple[float, ...]:
    return tuple(plotted(round(value, 7)) for value in percentages.tolist())


def _columns(results: Sequence[tuple[ComparedGame, Analysis]], players: int) -> Iterator[SeatColumns]:
    def series(game: ComparedGame, values: Sequence[Quantity], scale: int) -> Series:
        y = tuple(plotted(scale * q.value) if abs(q.value) > q.error or q.kind == "ci99" else 0.0 for q in values)
        errors = tuple(plotted(scale * q.error) for q in values) if values[0].kind == "ci99" else None
        return Series(game.name, game.position, tuple(range(1, players + 1)), y, errors)

    def panel(
        name: str, title: str, what: str, shown: Sequence[tuple[ComparedGame, Sequence[Quantity]]], scale: int
    ) -> SeatColumns:
        def text(q: Quantity) -> str:
            return numbers.rounded(q, 4 if q.kind == "ci99" else 2, percent=scale > 1, signed=True).replace("%", "")

        subtitle = f"{what} {_about(players, [result.method for _, result in results])}"
        ends = "; ".join(f"{game.name}, {text(values[0])} and {text(values[-1])}" for game, values in shown)
        alt = f"Chart by seat. {subtitle}. For the first seat and the last: {ends}."
        return SeatColumns(f"{name}-{players}", title, subtitle, alt, tuple(series(*each, scale) for each in shown))

    leads = [(game, _leads(result)) for game, result in results]
    yield panel("seats", "Advantage in wins", "Wins per 100 games, above the average seat", leads, 100)
    finite = [(game, [*filter(is_finite, result.stakes.net)]) for game, result in results if has_stakes(result)]
    if nets := [(game, net) for game, net in finite if len(net) == players]:
        yield panel("nets", "Advantage in stakes", "Counters taken less paid, in a game", nets, 1)


def _leads(result: Analysis) -> list[Quantity]:
    """Each seat's chance of winning, minus the mean over all seats."""
    win = result.win
    if result.method == "simulation":  # the seats' errors cancel in their sum, which is the chance that anybody wins
        average = (1 - result.deadlock - result.endless) / len(win)
        return [q - average for q in win]
    mean, error = math.fsum(q.value for q in win) / len(win), sum(q.error for q in win) / len(win)
    leads = [Quantity("bound", q.value - mean, q.error + error + 1e-15) for q in win]
    return [lead if abs(lead.value) > lead.error else replace(lead, value=0.0) for lead in leads]
