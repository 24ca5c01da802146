"""What is written on a square: its number, its symbols, its picture and its words, as large as they fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from goose_markov.report.board import lettering
from goose_markov.report.board.drawing import INK, Box, Face, Item, Picture, Text, symbol
from goose_markov.report.board.layout import Cell

# Sizes of type, in points.
_SMALLEST_NAME, _LARGEST_TYPE = 5.4, 17.0
_SMALL_NUMBER, _LARGEST_NUMBER = 8.0, 26.0
# Shares of the room's height: for the type of a name, for a number that stands alone, and for an emblem.
_TYPE, _BARE_NUMBER, _EMBLEM = 0.2, 0.36, 0.42
_PICTURE, _LEAST_PICTURE, _NUMBER_OVER_PICTURE = 0.62, 0.4, 0.29
# Multiples of the size of a name.
_NUMBER, _CAPTION, _SYMBOL = 1.45, 0.9, 1.15
_NARROWINGS = (1, 0.72)
"""The shares of the room's width to try for captions. A cell on a bend is narrower above and below its middle."""
_CLEARANCE = 1.5
_LEADING = 1.02
_CAPITALS = 0.68
"""The height of a capital or a digit, in ems."""
_SHRINK = 0.93
_LONGEST_NAME, _LONGEST_WORDING = 60, 300


@dataclass(frozen=True)
class Label:
    number: str
    name: str = ""
    wording: str = ""
    captions: Sequence[str] = ()
    symbols: Sequence[str] = ()
    """The outlines of small symbols, which stand beside the number."""
    emblem: str = ""
    """The outline of a large symbol, which stands under the number."""
    colour: str = INK
    """The colour of the emblem."""
    picture: str = ""
    """A symbol or an image, for a square without an emblem."""


class _Words(NamedTuple):
    name: str
    wording: str
    captions: Sequence[str]

    @property
    def name_face(self) -> Face:
        """Above a wording the name is bold, or the two would read as one sentence."""
        return "bold" if self.wording else "regular"


class _LabelLine(NamedTuple):
    words: str
    size: float
    face: Face


def fit_label(label: Label, cell: Cell, enlargement: float = 1) -> tuple[list[Item], list[Box]]:
    """Set a label as large as it fits, centred on the cell. Returns the lettering and the boxes that it covers.

    What does not fit in readable type is left out, and stands among the rules: first the wording, and then the name.
    """
    room, height = cell.room
    name, wording = lettering.clean(label.name), lettering.clean(label.wording)
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME - 1] + "…"
    attempts = [_Words(name, "", label.captions), _Words("", "", label.captions), _Words(name, "", ())]
    if 0 < len(wording) <= _LONGEST_WORDING:
        attempts.insert(0, _Words(name, wording, label.captions))
    smallest = _SMALLEST_NAME / enlargement
    largest = max(min(height * _TYPE, _LARGEST_TYPE), smallest)
    for words in filter(any, attempts):
        longest_word = max(
            lettering.width(word, 1, words.name_face) for word in f"{words.name} {words.wording}".split(" ")
        )
        for size in _sizes(largest, smallest):
            if longest_word * size > room and (size > smallest or words.wording):
                continue  # only a name, in the smallest type, may split a word
            # A picture gives way along with the type, so that both stay in proportion.
            art = height * (_PICTURE * size / largest if label.picture else _EMBLEM)
            for narrowing in _NARROWINGS:
                items, boxes = _stacked(label, cell, size * _NUMBER, art, _lines(words, size, room, room * narrowing))
                if _fits(boxes, cell):
                    return items, boxes
    number = min(height * (_NUMBER_OVER_PICTURE if label.picture else _BARE_NUMBER), _LARGEST_NUMBER)
    number = max(number, min(height / 2, _SMALL_NUMBER / enlargement))
    if not label.picture:
        return _stacked(label, cell, number, height * _EMBLEM, [])
    for art in _sizes(height * _PICTURE, height * _LEAST_PICTURE):
        items, boxes = _stacked(label, cell, number, art, [])
        if _fits(boxes, cell):
            break
    return items, boxes


def _sizes(largest: float, smallest: float) -> Iterator[float]:
    while largest > smallest:
        yield largest
        largest *= _SHRINK
    yield smallest


def _fits(boxes: list[Box], cell: Cell) -> bool:
    left, top, width, height = np.array(boxes).T
    if height.sum() > cell.room[1]:
        return False
    sides = (left - _CLEARANCE, left + width + _CLEARANCE)
    corners = np.vstack([np.column_stack([x, y]) for x in sides for y in (top, top + height)])
    return bool(Path(cell.outline).contains_points(corners).all())


def _stacked(
    label: Label, cell: Cell, number_size: float, art: float, lines: list[_LabelLine]
) -> tuple[list[Item], list[Box]]:
    """Stack the number with its symbols, the emblem or picture, which is `art` high, and the lines."""
    (x, y), (room, _) = cell.centre, cell.room
    number_size = min(number_size, 0.9 * room / lettering.width(label.number, 1, "bold"))
    head = number_size * (_CAPITALS + 0.16)
    art = art if label.emblem or label.picture else 0
    top = y - (head + art + sum(line.size * _LEADING for line in lines)) / 2

    items, box = _head(label, x, top + head / 2, number_size, room)
    boxes = [box]
    top += head
    if label.picture:
        picture = Picture(label.picture, x - art / 2, top + art * 0.06, art, art * 0.92)
        if picture.is_image:  # it may be wider than it is high
            wide = min(art * 1.4, room * 0.8)
            picture = replace(picture, left=x - wide / 2, width=wide)
        items.append(picture)
        boxes.append(Box(picture.left, top, picture.width, art))
    elif label.emblem:
        items.append(symbol(label.emblem, x, top + art / 2, art * 0.92, label.colour))
        boxes.append(Box(x - art * 0.45, top, art * 0.9, art))
    top += art
    for words, size, face in lines:
        wide = lettering.width(words, size, face)
        items.append(Text(x - wide / 2, top + size * 0.8, words, size, face))
        boxes.append(Box(x - wide / 2, top, wide, size * _LEADING))
        top += size * _LEADING
    return items, boxes


def _head(label: Label, x: float, y: float, size: float, room: float) -> tuple[list[Item], Box]:
    """Set the number and the symbols in a row, centred on (x, y)."""
    number = lettering.width(label.number, size, "bold")
    pitch = min(size * _SYMBOL / _NUMBER, (0.9 * room - number) / len(label.symbols)) if label.symbols else 0
    wide = number + pitch * len(label.symbols)
    left = x - wide / 2
    items: list[Item] = [Text(left, y + size * _CAPITALS / 2, label.number, size, "bold")]
    if pitch > 0:
        for at, outline in enumerate(label.symbols):
            items.append(symbol(outline, left + number + pitch * (at + 0.62), y, pitch * 0.88))
    return items, Box(left, y - size * 0.4, wide + pitch * 0.1, size * 0.8)


def _lines(words: _Words, size: float, room: float, caption_room: float) -> list[_LabelLine]:
    """Break the name, the wording and the captions into lines. Captions share a line where they fit."""
    face = words.name_face
    lines = [_LabelLine(line, size, face) for line in lettering.wrap(words.name, room, size, face) if line]
    small = size * _CAPTION
    wording_room = max(caption_room, *(lettering.width(word, small) for word in words.wording.split(" ")))
    lines += [_LabelLine(line, small, "regular") for line in lettering.wrap(words.wording, wording_room, small) if line]
    phrases: list[str] = []
    for caption in words.captions:
        if phrases and lettering.width(f"{phrases[-1]}, {caption}", small, "italic") <= caption_room:
            phrases[-1] += f", {caption}"
        else:
            phrases += lettering.wrap(caption, caption_room, small, "italic")
    return lines + [_LabelLine(phrase, small, "italic") for phrase in phrases]
