"""Measuring and breaking text. The type is STIX, which comes with Matplotlib and is about as wide as Times."""

import unicodedata
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font, LoadFlags

from goose_markov.report.board.drawing import Face
from goose_markov.report.figures.panel import POINTS_AN_INCH
from goose_markov.support.graphemes import graphemes, is_emoji
from goose_markov.support.text import xml_line

FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
_NAMES = {"regular": "STIXGeneral.ttf", "bold": "STIXGeneralBol.ttf", "italic": "STIXGeneralItalic.ttf"}
FILES = {face: FONTS / name for face, name in _NAMES.items()}
_MEASURED_SIZE, _FIXED_POINT = 100, 2**16
EMOJI_WIDTH = 1.2
_UNKNOWN_WIDTH = 0.62
"""The width in ems that is assumed for a letter from another font."""


def clean(text: str) -> str:
    """`text` as one line that XML can hold, with each accent joined to its letter so that the two can be measured."""
    return unicodedata.normalize("NFC", xml_line(text))


@cache
def widths(face: Face) -> dict[str, float]:
    """The width in ems of each letter that the type has."""
    font = FT2Font(str(FILES[face]))
    font.set_size(_MEASURED_SIZE, POINTS_AN_INCH)
    return {
        chr(code): font.load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance / _FIXED_POINT / _MEASURED_SIZE
        for code, glyph in font.get_charmap().items()
    }


def width(words: str, size: float, face: Face = "regular") -> float:
    known = widths(face)
    if all(letter in known for letter in words):
        return size * sum(known[letter] for letter in words)
    return size * sum(
        EMOJI_WIDTH if is_emoji(symbol) else sum(known.get(letter, _guessed_width(letter)) for letter in symbol)
        for symbol in graphemes(words)
    )


def wrap(words: str, room: float, size: float, face: Face = "regular", indent: float = 0) -> list[str]:
    """Break text into lines no wider than `room`, indenting the first.

    A word is split only if no line could hold it.
    """
    lines, used, space = [""], indent, width(" ", size, face)
    for word in words.split(" "):
        is_whole = width(word, size, face) <= room
        for at, piece in enumerate([word] if is_whole else graphemes(word)):
            needed, is_spaced = width(piece, size, face), at == 0 and bool(lines[-1])
            gap = space if is_spaced else 0
            if used and used + gap + needed > room:
                lines.append(piece)
                used = needed
            else:
                lines[-1] += f" {piece}" if is_spaced else piece
                used += gap + needed
    return lines


def _guessed_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Cf"):  # accents and joiners take no room
        return 0
    return 1 if unicodedata.east_asian_width(letter) in "WF" else _UNKNOWN_WIDTH
