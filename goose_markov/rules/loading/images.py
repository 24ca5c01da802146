"""Turning an image of any size into a small one that can stand in a ruleset, as a `data:` address."""

import base64
import io
from typing import TYPE_CHECKING

from goose_markov.errors import GooseError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_IMAGE_BYTES = 20 * 2**20
MAX_PIXELS = 50_000_000
USUAL_LENGTH = 14_400
"""The letters in an image's address, such that 60 of them fit in a ruleset."""

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_LONGEST_SIDE = 512
_SHRINK = 0.88
_JPEG_QUALITY = 75
_PALETTE = 256


def embedded(data: bytes, label: str) -> str:
    """An uploaded image as the value of a `picture` key. `label` names it in a refusal."""
    try:
        return small_image(data, USUAL_LENGTH)
    except ValueError as problem:
        raise GooseError(f"{label}: {problem}") from None


def small_image(data: bytes, length: int) -> str:
    """The image as an address of at most `length` letters: upright, shrunk, and with nothing but its pixels.

    Raises ValueError with the problem and its remedy.
    """
    from PIL import Image

    image = _decoded(data)
    # Shrinking blends colours, so it is the original that tells a drawing from a photograph.
    side, is_drawing = max(image.size), image.getcolors(_PALETTE) is not None
    while True:
        smaller = image.copy()
        smaller.thumbnail((side, side), Image.Resampling.LANCZOS)
        address = _encoded(smaller, is_drawing=is_drawing)
        if len(address) <= length:
            return address
        side = int(side * _SHRINK)


def image_bytes(address: str) -> bytes:
    """The content of a `data:` address. Raises ValueError if it is not base64."""
    return base64.b64decode("".join(address.partition(",")[2].split()), validate=True)


def _decoded(data: bytes) -> "Image":
    """The first frame, upright, in RGBA, and no longer than `_LONGEST_SIDE`."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    if len(data) > MAX_IMAGE_BYTES:
        raise ValueError(f"the image is past the limit of {MAX_IMAGE_BYTES // 2**20} MB. Choose a smaller one.")
    try:
        opened = Image.open(io.BytesIO(data), formats=_FORMATS)
        if opened.width * opened.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        opened.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
        image = ImageOps.exif_transpose(opened)
        if image.mode == "I;16":  # a conversion would cut these greys off at 255, and not scale them
            image = image.point(lambda grey: grey / 256)
        image = image.convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        limit = f"{MAX_PIXELS // 10**6} million pixels"
        raise ValueError(f"the image is past the limit of {limit}. Choose a smaller one.") from None
    except UnidentifiedImageError:
        raise ValueError("this is not a PNG, JPEG, GIF or WebP image. Save it as one of those.") from None
    except Exception:  # Pillow's decoders raise errors of many kinds on a damaged file
        raise ValueError("the image is damaged. Save it again, or choose another.") from None
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    image.info = {}
    return image


def _encoded(image: "Image", *, is_drawing: bool) -> str:
    """As PNG if it has transparent parts or is a drawing that is shorter so, and else as JPEG."""
    addresses = []
    is_opaque = image.getchannel("A").getextrema() == (255, 255)
    if is_drawing or not is_opaque:
        addresses.append(_address((image.convert("RGB") if is_opaque else image).quantize(_PALETTE), "png"))
    if is_opaque:
        addresses.append(_address(image.convert("RGB"), "jpeg"))
    return min(addresses, key=len)


def _address(image: "Image", kind: str) -> str:
    stream = io.BytesIO()
    image.save(stream, kind, optimize=True, quality=_JPEG_QUALITY)
    return f"data:image/{kind};base64,{base64.b64encode(stream.getvalue()).decode()}"
