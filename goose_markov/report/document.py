"""The one document model, for the terminal, Markdown, HTML and notebooks. Every string in a block is plain text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from goose_markov.report.figures.panel import Panel


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Terms:
    """Short paragraphs that each open with a word or two in bold."""

    items: Sequence[tuple[str, str]]
    prominent: bool = False


class GroupTitle(NamedTuple):
    """A row of a table that heads the rows below it."""

    text: str


class Remark(NamedTuple):
    """A row of a table that is a sentence about the row above it."""

    text: str


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str = "lr"
    """An l or an r for each column. The last letter serves for all further columns."""
    caption: str = ""
    """A table is numbered if it has a caption."""
    note: str = ""
    kind: Literal["numbers", "rules", "variants"] = "numbers"
    """What the cells hold, which decides the columns' widths on a page. Every kind but "numbers" holds sentences."""
    folded: bool = False
    """On a page, only its caption shows until the reader opens it."""

    def is_right(self, column: int) -> bool:
        return self.align[min(column, len(self.align) - 1)] == "r"


PlainBlock = Heading | Paragraph | Bullets | Table
"""The blocks that a terminal can show. The others stand only in reports."""


@dataclass(frozen=True)
class Figure:
    """Pictures with a caption. The panels stand side by side, or one above the other on a narrow page."""

    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Code:
    text: str
    language: str


@dataclass(frozen=True)
class Fold:
    """Blocks under a title. On a page, only the title shows until the reader opens it."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Caution:
    """What a reader must know before trusting the figures. A page sets it apart, and never folds it."""

    blocks: Sequence["Block"]


Block = PlainBlock | Terms | Figure | Code | Fold | Caution

SECTION = 2
"""The level of the headings that a report lists as its contents."""


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    blocks: Sequence[Block]
    opening: Sequence[Block] = ()
    """The first screen, which stands before the table of contents and the `blocks`."""

    def panels(self) -> list[Panel]:
        figures = [block for block in (*self.opening, *self.blocks) if isinstance(block, Figure)]
        return [panel for figure in figures for panel in figure.panels]

    def sections(self) -> list[str]:
        return [block.text for block in self.blocks if isinstance(block, Heading) and block.level == SECTION]


def grouped(groups: Iterable[tuple[str, Iterable[Sequence[str]]]]) -> list[Sequence[str]]:
    """Make a table's rows from each group's title and rows."""
    return [row for title, rows in groups for row in (GroupTitle(title), *rows)]


class Numbering:
    """Counts the headings of each level, the tables with a caption, and the figures, as a format writes them."""

    def __init__(self) -> None:
        self._counts = Counter[object]()

    def next(self, block: Block) -> int:
        series = block.level if isinstance(block, Heading) else (type(block), bool(getattr(block, "caption", "")))
        self._counts[series] += 1
        return self._counts[series]
