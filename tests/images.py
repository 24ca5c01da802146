"""Small images for tests, and what became of them."""

import base64
import io

from PIL import Image

RED, BLUE = (220, 20, 20), (20, 20, 220)


def image_file(colour=RED, size=(40, 30), kind="png", **options):
    return saved(Image.new("RGB", size, colour), kind, **options)


def saved(image, kind="png", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def address(data):
    return f"data:image/png;base64,{base64.b64encode(data).decode()}"


def content(picture):
    return base64.b64decode(picture.partition(";base64,")[2])


def decoded(picture):
    return Image.open(io.BytesIO(content(picture)))


def colour_of(picture, at=(0, 0)):
    """To the nearest 20, since JPEG is not exact."""
    return tuple(20 * round(value / 20) for value in decoded(picture).convert("RGB").getpixel(at))
