"""Setting a line of text in font files. A letter that our type lacks is taken from another font on this machine.

Fonts are named by their files, since Matplotlib's list of families is a cache that does not follow changes.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from matplotlib.font_manager import FontProperties, findSystemFonts
from matplotlib.ft2font import FT2Font, StyleFlags
from matplotlib.textpath import text_to_path

from goose_markov.report.board import lettering
from goose_markov.report.board.drawing import Face, Text
from goose_markov.support.text import LEFT_TO_RIGHT_MARK, is_right_to_left

_STAND_IN = "\N{WHITE SQUARE}"
_BUNDLED = [lettering.FONTS / name for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]
_STYLES = {"regular": StyleFlags.NORMAL, "bold": StyleFlags.BOLD, "italic": StyleFlags.ITALIC}
_STRETCH = re.compile(r"R(?:[^L]*[RD])?M*|[^R]+")
"""Matches one run of text in a string of `_direction` codes: either a right-to-left run, or any other."""


class _Font(NamedTuple):
    file: Path
    style: StyleFlags
    letters: frozenset[int]


class Typesetter:
    def __init__(self) -> None:
        self.missing: set[str] = set()
        """The letters that no font has. A box stands in for each."""
        self._found: dict[tuple[str, Face], _Font] = {}

    def runs(self, text: Text) -> Iterator[tuple[Text, Path]]:
        """Split a line into pieces that each have one font and one direction.

        No piece is wider than its measured room.
        """
        x = text.x
        for words, font in self._pieces(text.words, text.face):
            room, file = lettering.width(words, text.size, text.face), lettering.FILES[text.face]
            if font is None:
                yield replace(text, x=x, words=words), file
            else:
                if not font.letters:
                    words = _STAND_IN * len(words)
                wide = _width(words, font.file, text.size)
                size = text.size * room / wide if wide > room > 0 else text.size
                yield replace(text, x=x + max(room - wide, 0) / 2, words=words, size=size), font.file
            x += room

    def has(self, letter: str) -> bool:
        """Whether any font has the letter. Asking does not count it as missing."""
        return letter in lettering.widths("regular") or bool(self._fonts_with(letter))

    def _pieces(self, words: str, face: Face) -> Iterator[tuple[str, _Font | None]]:
        """Yield the pieces from left to right, each with its font. None stands for our own type."""
        for stretch in _STRETCH.finditer("".join(map(_direction, words))):
            is_backward = stretch[0].startswith("R")
            pieces: list[tuple[str, _Font | None]] = []
            for letter in words[slice(*stretch.span())].replace(LEFT_TO_RIGHT_MARK, ""):
                last = pieces[-1][1] if pieces else None
                is_ours = letter in lettering.widths(face)
                # Letters join and change places only within one piece, so a piece goes on for as long as it can.
                font: _Font | None
                if last and ord(letter) in last.letters and (is_backward or not is_ours):
                    font = last
                else:
                    font = None if is_ours else self._font_with(letter, face)
                if pieces and font is last:
                    pieces[-1] = (pieces[-1][0] + letter, font)
                else:
                    pieces.append((letter, font))
            yield from reversed(pieces) if is_backward else pieces

    def _font_with(self, letter: str, face: Face) -> _Font:
        if (letter, face) not in self._found:
            fonts = self._fonts_with(letter)
            by_style = sorted(fonts, key=lambda font: (font.style != _STYLES[face], font.style != StyleFlags.NORMAL))
            self._found[letter, face] = next(iter(by_style), _NO_FONT)
            if not fonts:
                self.missing.add(letter)
        return self._found[letter, face]

    def _fonts_with(self, letter: str) -> list[_Font]:
        fonts = [font for font in self._bundled if ord(letter) in font.letters]
        return fonts or [font for font in self._installed if ord(letter) in font.letters]

    @cached_property
    def _bundled(self) -> list[_Font]:
        return list(_opened(_BUNDLED))

    @cached_property
    def _installed(self) -> list[_Font]:
        return list(_opened(sorted(map(Path, findSystemFonts()))))


_NO_FONT = _Font(_BUNDLED[0], StyleFlags.NORMAL, frozenset())


def _opened(files: list[Path]) -> Iterator[_Font]:
    """Open the font files, skipping any that is missing or damaged, and any bitmap font that cannot be scaled."""
    for file in files:
        with suppress(OSError, RuntimeError):
            font = FT2Font(str(file))
            if font.scalable and not font.family_name.startswith("Last Resort"):
                yield _Font(file, font.style_flags, frozenset(font.get_charmap()))


def _direction(letter: str) -> str:
    """A letter's code: R if it runs right to left, L if left to right, D for a digit, M for an accent, and else N."""
    kinds = {"L": "L", "EN": "D", "AN": "D", "NSM": "M"}
    return "R" if is_right_to_left(letter) else kinds.get(unicodedata.bidirectional(letter), "N")


def _width(words: str, file: Path, size: float) -> float:
    return text_to_path.get_text_width_height_descent(words, FontProperties(fname=file, size=size), ismath=False)[0]
