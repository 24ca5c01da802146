"""Three kinds of chart: curves, columns by seat, and labelled bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from goose_markov.report.figures.canvas import LINE, MARGIN, Canvas, Chart
from goose_markov.report.figures.panel import WIDTH, wrapped
from goose_markov.report.figures.scales import plain
from goose_markov.report.figures.style import BLUE, COLOURS, INK, QUIET, RED, STROKE, Ticks

_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.3, 1, 1.3)), (0, (8, 2)), (0, (3, 1, 1, 1, 1, 1)))
_HATCHES = ("", "////", "||||", "\\\\\\\\", "xxxx", "----")
_WHISKERS: dict[str, Any] = {"color": INK, "elinewidth": 0.7, "capsize": 2, "capthick": 1, "markeredgecolor": INK}
_MOST_COLUMNS = 36
_LEFT, _RIGHT, _HEIGHT = 0.58, 0.2, 1.9
_LABEL_LINE = 0.125


@dataclass(frozen=True)
class Series:
    name: str
    style: int
    """The ruleset's position in the comparison, so that it looks the same in every chart."""
    x: tuple[float, ...]
    y: tuple[float, ...]
    errors: tuple[float, ...] | None = None

    def line(self) -> dict[str, Any]:
        colour = COLOURS[self.style % len(COLOURS)]
        return STROKE | {"color": colour, "linestyle": _DASHES[self.style % len(_DASHES)], "linewidth": 1.6}

    def fill(self) -> dict[str, Any]:
        hatch = _HATCHES[self.style % len(_HATCHES)]
        return {"facecolor": self.line()["color"], "hatch": hatch, "edgecolor": "white", "linewidth": 0.5}


@dataclass(frozen=True)
class Curves(Chart):
    """A line chart of percentages against the turn."""

    series: tuple[Series, ...]
    top: float | None = None

    def draw(self, canvas: Canvas) -> None:
        axes = plot_area(canvas, "Turn")
        for series in self.series:
            axes.plot(series.x, series.y, **series.line(), clip_on=False)
        axes.set_xlim(0, max(series.x[-1] for series in self.series))
        axes.set_ylim(0, self.top)
        axes.xaxis.set_major_locator(Ticks(6, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(lambda value, _: f"{plain(value)}%")
        legend(canvas, self.series, filled=False)


@dataclass(frozen=True)
class SeatColumns(Chart):
    """A column chart of a signed amount for each seat. With many seats, it has lines in place of columns."""

    series: tuple[Series, ...]

    def draw(self, canvas: Canvas) -> None:
        axes = plot_area(canvas, "Seat, in the order of play")
        seats, count = len(self.series[0].x), len(self.series)
        filled, width = seats * count <= _MOST_COLUMNS, min(0.8 / count, 0.3)
        for at, series in enumerate(self.series):
            shift = width * (at - (count - 1) / 2) if filled else 0.0  # columns stand side by side around their seat
            x = [seat + shift for seat in series.x]
            if filled:
                axes.bar(x, series.y, width, **series.fill())
            else:
                axes.plot(x, series.y, **series.line())
            if series.errors and filled:
                axes.errorbar(x, series.y, series.errors, fmt="none", **_WHISKERS)
            elif series.errors:
                low, high = zip(*((y - e, y + e) for y, e in zip(series.y, series.errors, strict=True)), strict=True)
                axes.fill_between(x, low, high, color=series.line()["color"], alpha=0.2, linewidth=0)
        axes.axhline(0, **STROKE, linewidth=0.7)
        axes.use_sticky_edges = False
        axes.set_xlim(0.5, seats + 0.5)
        axes.xaxis.set_major_locator(Ticks(10, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(lambda value, _: plain(round(value, 14), 4, signed=True))
        legend(canvas, self.series, filled)


@dataclass(frozen=True)
class Bar:
    """A bar from `start` to `end`, with `text` beside it. If `end` is None, only the text is shown."""

    label: str
    text: str
    start: float = 0.0
    end: float | None = None
    total: bool = False


@dataclass(frozen=True)
class Bars(Chart):
    """A chart of horizontal bars.

    `marks` are vertical lines with their meanings: the first solid, the second dashed.
    """

    bars: tuple[Bar, ...]
    span: tuple[float, float]
    marks: tuple[tuple[float, str], ...] = ()
    arrows: bool = False
    """Whether the bars are changes, which are drawn as arrows."""

    def draw(self, canvas: Canvas) -> None:
        labels = [wrapped(bar.label, 21 if bar.total else 24, 4) for bar in self.bars]
        pitch, top = 0.04 + _LABEL_LINE * max(2, *map(len, labels)), canvas.top
        right = MARGIN + 0.12 + 0.066 * max(len(bar.text) for bar in self.bars)
        axes = canvas.axes(1.6, min(right, 1.5), pitch * len(self.bars))
        low, high = self.span
        pad = (high - low) * 0.04 or abs(high) * 0.1 or 1.0
        axes.set(xlim=(low - pad if low else 0, high + pad), ylim=(len(self.bars) - 0.5, -0.5), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.xaxis.set_major_locator(Ticks(4, steps=[1, 2, 2.5, 5, 10]))
        axes.grid(True, axis="x")
        for at, (bar, lines) in enumerate(zip(self.bars, labels, strict=True)):
            middle = top + pitch * (at + 0.5)
            style = {"fontsize": 8.5, "fontweight": "bold" if bar.total else "normal"}
            for row, line in enumerate(lines):
                canvas.text(MARGIN, middle + _LABEL_LINE * (row - (len(lines) - 1) / 2), line, **style)
            canvas.text(WIDTH - MARGIN, middle, bar.text, ha="right", **style)
            self._bar(axes, at, bar)
        canvas.top += 0.3
        for (value, meaning), dashes in zip(self.marks, _DASHES, strict=False):
            stroke: dict[str, Any] = STROKE | {"linewidth": 0.9, "linestyle": dashes}
            axes.axvline(value, **stroke)
            canvas.add(Line2D([MARGIN, MARGIN + 0.3], [canvas.top + LINE / 2] * 2, **stroke))
            canvas.paragraph(meaning, 62, MARGIN + 0.38, fontsize=8.5, color=QUIET)

    def _bar(self, axes: Axes, row: int, bar: Bar) -> None:
        if bar.end is None:
            return
        colour = "#777777" if bar.total else RED if bar.end < bar.start else BLUE
        if bar.total or not self.arrows:
            axes.barh(row, bar.end - bar.start, 0.55, bar.start, color=colour, linewidth=0)
            return
        head = "o" if bar.end == bar.start else "<" if bar.end < bar.start else ">"
        shaft: dict[str, Any] = STROKE | {"color": colour, "linewidth": 2.6}
        axes.plot([bar.start, bar.end], [row, row], **shaft)
        edge: dict[str, Any] = {"markeredgecolor": colour, "markeredgewidth": 1}
        axes.plot(bar.end, row, head, color=colour, markersize=3.5 if head == "o" else 6, **edge, clip_on=False)


def plot_area(canvas: Canvas, label: str) -> Axes:
    canvas.top += 0.05
    axes = canvas.axes(_LEFT, _RIGHT, _HEIGHT)
    axes.grid(True, axis="y")
    axes.yaxis.set_major_locator(Ticks(5, steps=[1, 2, 2.5, 5, 10]))
    canvas.text((WIDTH + _LEFT - _RIGHT) / 2, canvas.top + 0.33, label, ha="center", fontsize=8.5, color=QUIET)
    canvas.top += 0.5
    return axes


def legend(canvas: Canvas, series: Sequence[Series], filled: bool) -> None:
    for each in series:
        if filled:
            canvas.add(Rectangle((_LEFT, canvas.top + 0.01), 0.36, LINE - 0.02, **each.fill()))
        else:
            canvas.add(Line2D([_LEFT, _LEFT + 0.36], [canvas.top + LINE / 2] * 2, **each.line()))
        canvas.paragraph(each.name, 52, _LEFT + 0.45, fontsize=8.5)
