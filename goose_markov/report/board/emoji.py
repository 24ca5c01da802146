"""Emoji for PDF and PNG. Matplotlib cannot draw a font in colour, so Pillow draws each from this machine's font."""

import re
from contextlib import suppress
from functools import cached_property

from matplotlib.font_manager import findSystemFonts
from PIL import Image, ImageDraw, ImageFont

_FILE_NAME = re.compile(r"(?i)(emoji|seguiemj)[^/\\]*$")
_SIZES = (160, 109)
"""A font of bitmaps opens only at a size that it holds. These are the largest of Apple's and of Noto's."""
_IN_NO_FONT = "\U0010fffd"
_AS_TEXT = "\N{VARIATION SELECTOR-15}"


class EmojiFonts:
    def __init__(self) -> None:
        self._drawn: dict[str, Image.Image | None] = {}

    def image(self, symbol: str) -> Image.Image | None:
        """The symbol in colour, or None if no font of emoji has it."""
        if symbol.isascii() or _AS_TEXT in symbol:  # these fonts have digits too, but only as parts of keycaps
            return None
        if symbol not in self._drawn:
            self._drawn[symbol] = next(filter(None, (_drawn(symbol, font) for font in self._fonts)), None)
        return self._drawn[symbol]

    @cached_property
    def _fonts(self) -> list[ImageFont.FreeTypeFont]:
        files = sorted(filter(_FILE_NAME.search, findSystemFonts()), key=lambda file: ("Color" not in file, file))
        return [font for file in files if (font := _opened(file))]


def _opened(file: str) -> ImageFont.FreeTypeFont | None:
    for size in _SIZES:
        with suppress(OSError):
            return ImageFont.truetype(file, size)
    return None


def _drawn(symbol: str, font: ImageFont.FreeTypeFont) -> Image.Image | None:
    """None if the font draws nothing, or the box that it draws for any letter that it lacks."""
    image = _inked(symbol, font)
    return None if image is None or _inked(symbol[0], font) == _inked(_IN_NO_FONT, font) is not None else image


def _inked(text: str, font: ImageFont.FreeTypeFont) -> Image.Image | None:
    size = int(font.size)
    # Half-clear pixels take on the colour of the ground, and so it is the paper's.
    image = Image.new("RGBA", (int(font.getlength(text)) + size, 2 * size), (255, 255, 255, 0))
    ImageDraw.Draw(image).text((size // 2, size // 2), text, "black", font, embedded_color=True)
    box = image.getbbox()
    return image.crop(box) if box else None
