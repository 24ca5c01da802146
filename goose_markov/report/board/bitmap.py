"""An image for Matplotlib. Its own classes would put a resampled copy in a PDF each time that the image is shown."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import NDArray
from PIL import Image

from goose_markov.report.board.drawing import Box

Pixels = NDArray[np.uint8]
"""(rows, columns, RGBA), with the bottom row first."""


class Bitmap(Artist):
    """Pixels in the middle of a box, as large as they fit."""

    def __init__(self, pixels: Pixels, box: Box, transform: Transform) -> None:
        super().__init__()
        self._pixels, self._box = pixels, box
        self.set_transform(transform)

    def draw(self, renderer: RendererBase) -> None:
        left, top, width, height = self._box
        lower_left, upper_right = self.get_transform().transform([(left, top + height), (left + width, top)])
        shape = np.array(self._pixels.shape[1::-1])
        size = shape * ((upper_right - lower_left) / shape).min()
        x, y = (lower_left + upper_right - size) / 2
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        if renderer.option_scale_image():
            renderer.draw_image(context, x, y, self._pixels, Affine2D().scale(*size))
        else:
            columns, rows = np.maximum(size.round(), 1).astype(int).tolist()
            resized = Image.fromarray(self._pixels).resize((columns, rows), Image.Resampling.LANCZOS)
            renderer.draw_image(context, round(x), round(y), np.array(resized))
        context.restore()
