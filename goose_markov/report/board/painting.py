"""A drawing as PDF or PNG, by Matplotlib. Text stays text in the PDF."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text as TextArtist
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image

from goose_markov.report.board import lettering
from goose_markov.report.board.bitmap import Bitmap, Pixels
from goose_markov.report.board.drawing import Box, Group, Item, Picture, Shape, Text
from goose_markov.report.board.emoji import EmojiFonts
from goose_markov.report.board.fonts import Typesetter
from goose_markov.report.figures.panel import POINTS_AN_INCH
from goose_markov.rules.loading.images import image_bytes
from goose_markov.runtime.monitor import Monitor
from goose_markov.support.graphemes import graphemes, is_emoji
from goose_markov.support.text import shorten

_DOTS_AN_INCH = 300
_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "C": Path.CURVE4}


def pdf(pages: Sequence[Item], width: float, height: float, title: str, monitor: Monitor) -> bytes:
    stream = io.BytesIO()
    with PdfPages(stream, metadata={"Title": lettering.clean(title), "CreationDate": None}) as document:
        for figure in _figures(pages, width, height, monitor):
            document.savefig(figure, bbox_inches=figure.bbox_inches, facecolor="white")
    return stream.getvalue()


def png(page: Item, width: float, height: float, monitor: Monitor) -> bytes:
    stream = io.BytesIO()
    (figure,) = _figures([page], width, height, monitor)
    figure.savefig(stream, format="png", dpi=_DOTS_AN_INCH, bbox_inches=figure.bbox_inches, facecolor="white")
    return stream.getvalue()


def as_path(outline: str) -> Path:
    """Convert a shape's outline to a path of Matplotlib."""
    points: list[tuple[float, float]] = []
    codes = []
    for command, text in re.findall(r"([MLCZ])([^MLCZ]*)", outline):
        numbers = [float(number) for number in text.split()] or [0, 0]
        points += zip(numbers[::2], numbers[1::2], strict=True)
        codes += [_CODES.get(command, Path.CLOSEPOLY)] * (len(numbers) // 2)
    return Path(points, codes)


def _figures(pages: Sequence[Item], width: float, height: float, monitor: Monitor) -> Iterator[Figure]:
    painter = _Painter()
    for page in pages:
        figure = Figure((width / POINTS_AN_INCH, height / POINTS_AN_INCH))
        figure.set_layout_engine("none")
        to_page = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
        for artist in painter.artists(page, to_page, 1):
            artist.set(zorder=1, path_effects=[], snap=False)
            artist.set_sketch_params(None)
            figure.add_artist(artist)
        yield figure
    if letters := shorten(" ".join(sorted(painter.typesetter.missing)), 40):
        monitor.warn(f"No font here has the letters {letters}, so boxes stand in. Install one, or print as SVG.")
    if symbols := shorten(" ".join(sorted(painter.left_out)), 40):
        remedy = "Install a font that has them, such as Noto Color Emoji, or print as SVG."
        monitor.warn(f"No font here has the pictures {symbols}, so they are left out. {remedy}")


class _Painter:
    """Turns items into Matplotlib's artists. It opens each font and image once, for all the pages."""

    def __init__(self) -> None:
        self.typesetter = Typesetter()
        self.left_out: set[str] = set()
        """The emoji and the pictures that no font has."""
        self._emoji = EmojiFonts()
        self._bitmaps: dict[str, Pixels | None] = {}

    def artists(self, item: Item, transform: Transform, scale: float) -> Iterator[Artist]:
        match item:
            case Shape():
                # Matplotlib measures dashes in widths of the line.
                dashes = (0, [dash / item.width for dash in item.dashes]) if item.dashes else "solid"
                patch = PathPatch(as_path(item.outline), transform=transform, capstyle="round", joinstyle="round")
                patch.set(facecolor=item.fill, edgecolor=item.stroke, linewidth=item.width * scale, linestyle=dashes)
                patch.set(alpha=item.opacity, antialiased=True)
                yield patch
            case Text():
                for part in _apart_from_emoji(item):
                    if isinstance(part, Text):
                        yield from self._letters(part, transform, scale)
                    else:
                        yield from self._picture(part, transform, scale)
            case Picture():
                yield from self._picture(item, transform, scale)
            case Group():
                x, y, factor = item.placing
                placed = Affine2D().scale(factor).translate(x, y) + transform
                inner = (artist for each in item.items for artist in self.artists(each, placed, scale * factor))
                yield from _within(inner, item.window, transform) if item.window else inner

    def _letters(self, text: Text, transform: Transform, scale: float) -> Iterator[Artist]:
        for run, file in self.typesetter.runs(text):
            font = FontProperties(fname=file, size=run.size * scale)
            artist = TextArtist(run.x, run.y, run.words, transform=transform, fontproperties=font)
            artist.set(color=run.colour, ha="left", va="baseline", usetex=False, parse_math=False)
            yield artist

    def _picture(self, picture: Picture, transform: Transform, scale: float) -> Iterator[Artist]:
        content = picture.content
        if content not in self._bitmaps:
            image = Image.open(io.BytesIO(image_bytes(content))) if picture.is_image else self._emoji.image(content)
            self._bitmaps[content] = None if image is None else np.array(image.convert("RGBA"))[::-1].copy()
        if (pixels := self._bitmaps[content]) is not None:
            yield Bitmap(pixels, Box(picture.left, picture.top, picture.width, picture.height), transform)
            return
        plain = replace(picture, content=re.sub("[\ufe0e\ufe0f]", "", content))  # these only choose a style
        if all(map(self.typesetter.has, plain.content)):
            yield from self._letters(plain.as_text(lettering.width(plain.content, 1)), transform, scale)
        else:
            self.left_out.add(content)


def _apart_from_emoji(text: Text) -> Iterator[Text | Picture]:
    """Split a line into its emoji and the runs of letters between them."""
    if text.words.isascii():
        yield text
        return
    x, size = text.x, text.size
    for are_emoji, symbols in groupby(graphemes(text.words), is_emoji):
        for words in symbols if are_emoji else ["".join(symbols)]:
            wide = lettering.width(words, size, text.face)
            if are_emoji:
                yield Picture(words, x + 0.05 * size, text.y - 0.82 * size, wide - 0.1 * size, size)
            else:
                yield replace(text, x=x, words=words)
            x += wide


def _within(artists: Iterable[Artist], window: Box, transform: Transform) -> Iterator[Artist]:
    clip = TransformedBbox(
        Bbox.from_bounds(window.left, window.top + window.height, window.width, -window.height), transform
    )
    for artist in artists:
        artist.set(clip_on=True, clip_box=clip)
        yield artist
