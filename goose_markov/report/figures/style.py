"""The style of the charts, which is set on each Matplotlib artist directly.

Matplotlib's settings (`rcParams`) belong to the caller and to every thread, so we change none, and follow as few as
we can. Each artist is given its colours, widths and sizes where it is made, and `override_rc_params` then sets the
properties that no chart chooses. A few settings have no counterpart on an artist, such as `axes.autolimit_mode` and
`lines.scale_dashes`, and can still move a tick or shorten a dash.
"""

from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, NullLocator

from goose_markov.report.figures.scales import plain

INK, QUIET, GRID = "#1c1c1c", "#555555", "#e4e2dd"
BLUE, RED = "#0072b2", "#c44e00"
COLOURS = (BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", RED, "#444444")
"""These follow Okabe and Ito's palette for the colour-blind. Dashes and hatching also tell the series apart."""

FONT = "DejaVu Sans"
"""This font comes with Matplotlib, so text measures the same on every machine."""
TEXT: dict[str, Any] = {"color": INK, "fontsize": 9, "fontweight": "normal"}
STROKE: dict[str, Any] = {"color": INK, "linestyle": "-", "marker": "none"}
"""`TEXT` and `STROKE` are the styles that every text and every line start from."""

_TICK_SIZE = 8.5
_UNSEEN_BEND = 1 / 9
"""A curve's points are left out if they stray from a straight line by less than this, in dots."""


class Ticks(MaxNLocator):
    """Puts ticks on round numbers, without moving the ends of the axis."""

    def view_limits(self, dmin: float, dmax: float) -> tuple[float, float]:
        return self.nonsingular(dmin, dmax)


def style_axes(axes: Axes) -> None:
    """Give the axes a frame on the left and below, and no grid until one is asked for."""
    axes.set(facecolor="white", axisbelow=True, xmargin=0.05, ymargin=0.05)
    axes.grid(False, which="both")
    axes.tick_params(direction="out", length=3.5, width=0.8, pad=3.5, colors=QUIET, labelsize=_TICK_SIZE)
    axes.tick_params(left=True, bottom=True, labelleft=True, labelbottom=True)
    axes.tick_params(right=False, top=False, labelright=False, labeltop=False)
    axes.tick_params(grid_color=GRID, grid_linestyle="-", grid_linewidth=0.8, grid_alpha=1.0)
    for side, spine in axes.spines.items():
        spine.set(visible=side in ("left", "bottom"), edgecolor=QUIET, linewidth=0.6)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: plain(round(value, 14), 6))
        axis.set_minor_locator(NullLocator())
        axis.get_offset_text().set(color=QUIET, fontsize=_TICK_SIZE, fontweight="normal")


def override_rc_params(figure: Figure) -> None:
    """Set what would otherwise follow `rcParams`. Call it last, since ticks exist only once all is drawn and placed."""
    for axes in figure.axes:
        for label in axes.get_xticklabels():
            label.set(fontweight="normal", ha="center")
        for label in axes.get_yticklabels():
            label.set(fontweight="normal", va="center_baseline")
        for line in (*axes.get_xgridlines(), *axes.get_ygridlines()):
            line.set_marker("none")
    for artist in figure.findobj():
        artist.set_sketch_params(None)
        if artist.get_path_effects() is rcParams["path.effects"]:  # the artist has no effects of its own
            artist.set_path_effects([])
        if isinstance(artist, Text):
            artist.set(fontfamily=FONT, fontstyle="normal", fontvariant="normal", fontstretch="normal")
            artist.set(usetex=False, parse_math=False, antialiased=True)
        elif isinstance(artist, Line2D):
            artist.set(solid_capstyle="butt", dash_capstyle="butt", solid_joinstyle="round", dash_joinstyle="round")
            artist.set(antialiased=True, fillstyle="full", markerfacecolor="auto")
            artist.get_path().simplify_threshold = _UNSEEN_BEND
        elif isinstance(artist, Patch | Collection):
            artist.set(antialiased=True, hatch_linewidth=0.7, hatchcolor="edge")
