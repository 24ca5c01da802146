"""A large board, spread over several sheets that overlap."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import cast

import numpy as np
from matplotlib.transforms import Bbox

from goose_markov.report.board import lettering
from goose_markov.report.board.column import ColumnLine, TextColumn, set_lines
from goose_markov.report.board.drawing import (
    INK,
    QUIET,
    RED,
    Box,
    Group,
    Item,
    Placing,
    Shape,
    Text,
    rectangle,
)
from goose_markov.report.board.layout import SIDE
from goose_markov.report.board.painting import as_path
from goose_markov.support.text import listing, shorten

GRIDS = {2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4)}
"""The columns and rows for each number of sheets. Other numbers would make a square board hardly any larger."""

_MARGIN = 32.0
_OVERLAP = 14.0
"""A sheet shows this much of its neighbours to the right and below, so that a crooked cut leaves no gap."""
_LABEL_BASELINE, _LABEL_SIZE = 26.0, 8.5
_MAP_HEIGHT = 130.0


@dataclass(frozen=True)
class Poster:
    columns: int
    rows: int
    width: float
    height: float
    """The size of one sheet."""

    @property
    def enlargement(self) -> float:
        wide, high = self._pitch
        return min(self.columns * wide, self.rows * high) / SIDE

    def sheets(self, board: Group, title: str) -> Iterator[Group]:
        """Row by row. Each is cut at the left and at the top, where it lies over a neighbour."""
        (wide, high), (left, top), scale = self._pitch, self._corner, self.enlargement
        window = Box(_MARGIN, _MARGIN, wide + _OVERLAP, high + _OVERLAP)
        for row, column in product(range(self.rows), range(self.columns)):
            x, y = left - column * wide, top - row * high
            part = _only_near(board, Box(-x / scale, -y / scale, window.width / scale, window.height / scale))
            shown = Group([part], Placing(_MARGIN + x, _MARGIN + y, scale), window=window)
            yield Group([shown, *self._trim_marks(row, column), *self._label(row, column, title)])

    def map(self, board: Group, column: TextColumn) -> ColumnLine:
        """How the sheets go together, in words and as a small picture."""
        (wide, high), (left, top) = self._pitch, self._corner
        scale = min(_MAP_HEIGHT / (self.rows * high), column.width / (self.columns * wide))
        scenery = board.items[0]
        picture: list[Item] = [Group([scenery], Placing(left * scale, top * scale, self.enlargement * scale))]
        for row, across in product(range(self.rows), range(self.columns)):
            x, y = across * wide * scale, row * high * scale
            picture += [
                Shape(rectangle(x, y, wide * scale, high * scale), "white", opacity=0.45),
                Shape(rectangle(x, y, wide * scale, high * scale), stroke=INK, width=0.8),
                Text(x + 3, y + 12, str(self._number(row, across)), 12, "bold", RED),
            ]
        advice = (
            "Print every sheet at the same size. Cut along the dashed lines. In the order of their numbers, lay each "
            "sheet over its neighbours so that the track joins up, and glue or tape it."
        )
        lines = [
            ColumnLine(column.size, []),
            *column.paragraph("Putting the board together", column.size, "bold", RED),
            *column.paragraph(advice, column.size, "regular", INK),
            ColumnLine(column.size / 2, []),
            ColumnLine(self.rows * high * scale, picture),
        ]
        return ColumnLine(sum(line.height for line in lines), [set_lines(lines, 0, 0)])

    @property
    def _pitch(self) -> tuple[float, float]:
        """The width and height of the part of the board that belongs to one sheet."""
        return self.width - 2 * _MARGIN - _OVERLAP, self.height - 2 * _MARGIN - _OVERLAP

    @property
    def _corner(self) -> tuple[float, float]:
        """Where the board begins, which stands in the middle of all the sheets."""
        (wide, high), side = self._pitch, self.enlargement * SIDE
        return (self.columns * wide - side) / 2, (self.rows * high - side) / 2

    def _number(self, row: int, column: int) -> int:
        return row * self.columns + column + 1

    def _trim_marks(self, row: int, column: int) -> Iterator[Shape]:
        edge = _MARGIN - 0.4  # the line goes with the strip that is cut off
        if column:
            yield Shape(f"M{edge} 0L{edge} {self.height:.1f}", stroke=INK, width=0.6, dashes=(4, 3))
        if row:
            yield Shape(f"M0 {edge}L{self.width:.1f} {edge}", stroke=INK, width=0.6, dashes=(4, 3))

    def _label(self, row: int, column: int, title: str) -> Iterator[Item]:
        """A tiny map with this sheet filled in, and words that say where it goes."""
        cell, left = 10 / self.rows, _MARGIN + 6
        for down, across in product(range(self.rows), range(self.columns)):
            outline = rectangle(left + across * cell * math.sqrt(2), 18 + down * cell, cell * math.sqrt(2), cell)
            yield Shape(outline, INK if (down, across) == (row, column) else "none", INK, 0.4)
        places = [f"to the right of sheet {self._number(row, column - 1)}"] if column else []
        places += [f"below sheet {self._number(row - 1, column)}"] if row else []
        where = f"Cut along the dashes, and lay it {listing(places)}." if places else "It goes at the top left."
        words = f"Sheet {self._number(row, column)} of {self.rows * self.columns}. {where}"
        yield Text(left + 20, _LABEL_BASELINE, words, _LABEL_SIZE)
        name = shorten(lettering.clean(title), 40)
        right = self.width - _MARGIN - lettering.width(name, _LABEL_SIZE, "italic")
        yield Text(right, _LABEL_BASELINE, name, _LABEL_SIZE, "italic", QUIET)


def _only_near(board: Group, box: Box) -> Group:
    """The track without the cells that lie outside the box, which would only make the file large and slow."""
    scenery, *squares = cast(list[Group], board.items)
    grounds = [item for item in scenery.items if not isinstance(item, Shape) or _touches(item, box)]
    return Group([*grounds, *(square for square in squares if _touches(cast(Shape, square.items[0]), box))])


def _touches(shape: Shape, box: Box) -> bool:
    path = as_path(shape.outline)
    points = np.asarray(path.vertices)[path.codes != path.CLOSEPOLY]
    return bool(Bbox([points.min(axis=0), points.max(axis=0)]).padded(shape.width).overlaps(Bbox.from_bounds(*box)))
