"""The report's pictures: figures against the size of the table, and a grid of every seat at every size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

import goose_markov as gm
from goose_markov.report.document import Figure
from goose_markov.report.figures.canvas import Canvas, Chart
from goose_markov.report.figures.charts import Series, legend, plot_area
from goose_markov.report.figures.panel import plotted
from goose_markov.report.figures.style import BLUE, GRID, QUIET, RED, TEXT, Ticks
from table_size.study import PURSE, Print, Sitting, sure_sign

_SMALL_TEXT: dict[str, Any] = TEXT | {"fontsize": 6.5}
_INTERVALS = "The margins of the estimates are about as wide as the lines, or narrower."


@dataclass(frozen=True)
class BySize(Chart):
    """A line chart against the number of players."""

    series: tuple[Series, ...]

    def draw(self, canvas: Canvas) -> None:
        axes = plot_area(canvas, "Players")
        for series in self.series:
            style: dict[str, Any] = series.line() | {"marker": "o", "markersize": 3, "markeredgewidth": 0}
            axes.plot(series.x, series.y, **style)
        axes.set_ylim(0, 1.08 * max(max(series.y) for series in self.series))
        axes.xaxis.set_major_locator(Ticks(12, integer=True))
        legend(canvas, self.series, filled=False)


@dataclass(frozen=True)
class SeatGrid(Chart):
    """A row for each size of table and a cell for each seat, with its text, and its shade from -1 to 1."""

    rows: tuple[tuple[tuple[str, float], ...], ...]

    def draw(self, canvas: Canvas) -> None:
        sizes = [len(row) for row in self.rows]
        axes = canvas.axes(0.5, 0.1, 0.21 * len(sizes))
        for at, row in enumerate(self.rows):
            for seat, (text, shade) in enumerate(row, 1):
                fill = to_rgba(BLUE if shade > 0 else RED, 0.12 + 0.5 * abs(shade)) if shade else "white"
                axes.add_patch(Rectangle((seat - 0.5, at - 0.5), 1, 1, facecolor=fill, edgecolor=GRID, linewidth=0.5))
                axes.text(seat, at, text, ha="center", va="center_baseline", **_SMALL_TEXT)
        axes.set(xlim=(0.5, sizes[-1] + 0.5), ylim=(len(sizes) - 0.5, -0.5), xticks=range(1, sizes[-1] + 1))
        axes.set_yticks(range(len(sizes)), map(str, sizes))
        canvas.text(
            0.12, canvas.top - 0.105 * len(sizes), "Players", rotation=90, ha="center", fontsize=8.5, color=QUIET
        )
        canvas.text(2.35, canvas.top + 0.33, "Seat, in the order of play", ha="center", fontsize=8.5, color=QUIET)
        canvas.top += 0.4


def lengths(prints: Sequence[Print]) -> Figure:
    turns = _by_size(
        "length-1", "Turns in a game", "Average, of all seats together", prints, lambda s: s.means.length.turns.value
    )
    rounds = _by_size("length-2", "Rounds in a game", "Average", prints, lambda s: s.means.length.rounds.value)
    return Figure(f"A missed turn counts as a turn, and a jam as an ending. {_INTERVALS}", [turns, rounds])


def pots(prints: Sequence[Print]) -> Figure:
    whole = _by_size("stakes-1", "The pot", "Average, in counters", prints, lambda s: s.pot.value)
    each = _by_size("stakes-2", "What a player pays", "Average, in counters", prints, lambda s: s.pot.value / s.players)
    return Figure(f"The pot at the end of a game, and the average seat's part of it. {_INTERVALS}", [whole, each])


def purses(prints: Sequence[Print]) -> Figure:
    def enough(sitting: Sitting) -> float:
        return sitting.purse.suffices[0.95] or 0

    def short(sitting: Sitting) -> float:
        return 100 * float(sitting.purse.short or 0)

    panels = [
        _by_size("purse-1", "The purse that is needed", "Counters each, for 95% of games", prints, enough),
        _by_size("purse-2", f"Somebody runs short with {PURSE} each", "Per cent of games", prints, short),
    ]
    return Figure("A purse is enough if nobody at the table is ever unable to pay. These are estimates.", panels)


def edges(prints: Sequence[Print]) -> Figure:
    unit = "Odds less the average seat's, in percentage points"
    panels = _grids("seats", "each seat's edge", unit, prints, lambda sitting: [100 * edge for edge in sitting.edges])
    return Figure(f"Who wins more often than the average seat. {_SHADES}", panels)


def nets(prints: Sequence[Print]) -> Figure:
    unit = "Average winnings less payments, in counters a game"
    panels = _grids("nets", "each seat's gain", unit, prints, lambda sitting: sitting.nets)
    return Figure(f"Who takes more than they pay. {_SHADES}", panels)


_SHADES = "Blue is surely above 0 and red surely below: 99 times in 100, a whole chart is right. White may be either."


def _by_size(name: str, title: str, unit: str, prints: Sequence[Print], read: Callable[[Sitting], float]) -> BySize:
    series = tuple(
        Series(each.name, at, tuple(s.players for s in each.sittings), tuple(plotted(read(s)) for s in each.sittings))
        for at, each in enumerate(prints)
    )
    said = (f"{s.name}, from {s.y[0]:g} with {s.x[0]} players to {s.y[-1]:g} with {s.x[-1]}" for s in series)
    return BySize(name, title, unit, f"Line chart. {title}: {'; '.join(said)}.", series)


def _grids(
    name: str, title: str, unit: str, prints: Sequence[Print], read: Callable[[Sitting], Sequence[gm.Quantity]]
) -> list[SeatGrid]:
    panels = []
    for number, each in enumerate(prints, 1):
        rows = [read(sitting) for sitting in each.sittings]
        cells, largest = sum(map(len, rows)), max(abs(cell.value) for row in rows for cell in row)
        shown = tuple(
            tuple((_cell(q.value), round(sure_sign(q, cells) * max(abs(q.value) / largest, 0.01), 2)) for q in row)
            for row in rows
        )
        alt = f"A grid of {title} at each size of table in {each.name}. The table below it holds the same."
        panels.append(SeatGrid(f"{name}-{number}", f"{each.name}: {title}", unit, alt, shown))
    return panels


def _cell(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")
