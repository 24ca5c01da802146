"""Blocks as HTML: a fragment for a notebook, or a whole page. All text passes through `_text` or `escape`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from importlib.resources import files
from typing import assert_never

from goose_markov.report.document import (
    SECTION,
    Block,
    Bullets,
    Caution,
    Code,
    Figure,
    Fold,
    GroupTitle,
    Heading,
    Numbering,
    Paragraph,
    Remark,
    Report,
    Table,
    Terms,
)
from goose_markov.support.text import one_line, printable

_MOST_PHONE_COLUMNS, _MOST_COLUMNS = 3, 8
"""On a phone, and on any page, each row of a table with more columns becomes a block of labelled figures."""
_SHORT_NAME = 13
"""If a column's name is longer than this, each of those figures gets a line of its own."""


def as_fragment(blocks: Iterable[Block]) -> str:
    """HTML for a notebook or the workbench, with the styles of its tables.

    Its headings rank below the notebook's own, and its classes keep MathJax off dollar signs.
    """
    lowered = [replace(block, level=block.level + 2) if isinstance(block, Heading) else block for block in blocks]
    style = f"<style>{_file('tables.css')}</style>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{style}{_blocks(lowered, Numbering())}</div>'


def as_page(report: Report) -> str:
    """A whole page, as one file that loads nothing from outside."""
    page, style = _file("page.html"), _file("tables.css") + _file("report.css")
    head = {"title": _text(report.title), "subtitle": _text(report.subtitle), "style": style}
    numbering = Numbering()
    opening = [*_opening(report.opening, numbering), *_contents(report.sections())]
    return page.format(**head, opening="\n".join(opening), main=_blocks(report.blocks, numbering))


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _opening(blocks: Sequence[Block], numbering: Numbering) -> Iterator[str]:
    """The first screen, with the words on the left and any caution and the picture beside them."""
    words = [block for block in blocks if not isinstance(block, Caution | Figure)]
    beside = [block for block in blocks if isinstance(block, Caution | Figure)]
    if columns := [_within("div", [_blocks(column, numbering)]) for column in (words, beside) if column]:
        yield _within("section", columns, ' class="opening" aria-label="Findings"')


def _contents(titles: Iterable[str]) -> Iterator[str]:
    if links := [f'<li><a href="#section-{at}">{_text(title)}</a></li>' for at, title in enumerate(titles, 1)]:
        yield _within("nav", [_within("ol", links)], ' aria-label="Contents"')


def _text(text: str) -> str:
    return escape(one_line(text))


def _blocks(blocks: Iterable[Block], numbering: Numbering) -> str:
    return "\n".join(_block(block, numbering) for block in blocks)


def _block(block: Block, numbering: Numbering) -> str:
    number = numbering.next(block)
    match block:
        case Heading():
            anchor = f' id="section-{number}"' if block.level == SECTION else ""
            return f"<h{block.level}{anchor}>{_text(block.text)}</h{block.level}>"
        case Paragraph():
            return f"<p>{_text(block.text)}</p>"
        case Bullets():
            return _within("ul", (f"<li>{_text(item)}</li>" for item in block.items))
        case Terms():
            items = (f"<p><b>{_text(term)}.</b> {_text(text)}</p>" for term, text in block.items)
            return _within("div", items, ' class="findings"' if block.prominent else ' class="terms"')
        case Table():
            return _table(block, number)
        case Figure():
            # An XML serializer wrote each SVG, and has escaped the text in it.
            panels = _within("div", (panel.svg() for panel in block.panels), ' class="panels"')
            return _within(
                "figure", [panels, f"<figcaption><b>Figure {number}.</b> {_text(block.caption)}</figcaption>"]
            )
        case Code():
            return f"<pre><code>{escape(printable(block.text))}</code></pre>"
        case Fold():
            return _within("details", [f"<summary>{_text(block.title)}</summary>", _blocks(block.blocks, numbering)])
        case Caution():
            return _within("div", [_blocks(block.blocks, numbering)], ' class="caution" role="note"')
    assert_never(block)


def _within(tag: str, lines: Iterable[str], attributes: str = "") -> str:
    return "\n".join([f"<{tag}{attributes}>", *lines, f"</{tag}>"])


def _table(table: Table, number: int) -> str:
    """A table with the classes that tables.css lays it out by, in a box that scrolls if the page is too narrow."""
    classes = {
        table.kind: True,
        "words": table.kind != "numbers",
        "wide": len(table.header) > _MOST_PHONE_COLUMNS,
        "crowded": len(table.header) > _MOST_COLUMNS,
        "long-names": any(len(name) > _SHORT_NAME for at, name in enumerate(table.header) if table.is_right(at)),
    }
    parts, label, region = [], "", ""
    if table.caption:
        tag = "summary" if table.folded else "p"
        parts.append(
            f'<{tag} class="caption" id="table-{number}"><b>Table {number}.</b> {_text(table.caption)}</{tag}>'
        )
        label = f' aria-labelledby="table-{number}"'
        region = f' role="region"{label} tabindex="0"'
    parts.append(_within("div", [_within("table", _rows(table), label)], f' class="scroll"{region}'))
    if table.note:
        parts.append(f'<p class="note">{_text(table.note)}</p>')
    names = " ".join(name for name, holds in classes.items() if holds)
    return _within("details" if table.folded else "div", parts, f' class="table-box {names}"')


def _rows(table: Table) -> list[str]:
    """The table's head, and a body for each group of rows. Cells are aligned inline, as a notebook may drop styles."""
    sides = [f' style="text-align:{"right" if table.is_right(at) else "left"}"' for at in range(len(table.header))]
    # On a phone, cells that do not fit side by side are stacked, each with the name of its column.
    is_stacked = len(table.header) > (_MOST_PHONE_COLUMNS if table.kind == "numbers" else 2)
    names = [f' data-column="{_text(name)}"' if is_stacked else "" for name in table.header]
    kinds = ["" if table.is_right(at) else ' class="in-words"' for at in range(len(table.header))]
    head = "".join(f'<th scope="col"{side}>{_text(name)}</th>' for name, side in zip(table.header, sides, strict=True))
    lines = [f"<thead><tr>{head}</tr></thead><tbody>"]
    for at, row in enumerate(table.rows):
        if isinstance(row, GroupTitle):
            title = f'<tr class="group-title"><th scope="rowgroup" colspan="{len(sides)}">{_text(row.text)}</th></tr>'
            lines.append(f"</tbody><tbody>{title}" if at else title)
        elif isinstance(row, Remark):
            lines.append(f'<tr class="remark"><td colspan="{len(sides)}">{_text(row.text)}</td></tr>')
        else:
            cells = "".join(f"<td{kinds[c]}{sides[c]}{names[c]}>{_text(row[c])}</td>" for c in range(1, len(row)))
            lines.append(f'<tr><th scope="row"{sides[0]}>{_text(row[0])}</th>{cells}</tr>')
    return [*lines, "</tbody>"]
