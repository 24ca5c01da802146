"""The `picture` keys: each holds a symbol, an embedded image, or the name of an image beside the ruleset's file.

A loaded ruleset holds only symbols and embedded images that have been checked, so it can be written anywhere.
"""

import os
import re
import stat
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from goose_markov.rules.language.patch import KeyPath, Table, get, merged, nested
from goose_markov.rules.language.values import BadValueError, in_form
from goose_markov.rules.loading.images import MAX_IMAGE_BYTES, USUAL_LENGTH, image_bytes, small_image
from goose_markov.rules.loading.schema import Checker
from goose_markov.support.graphemes import is_one_symbol

MAX_IMAGES = 200

_LENGTHS = (4 * USUAL_LENGTH, 2 * USUAL_LENGTH, USUAL_LENGTH, USUAL_LENGTH // 2, USUAL_LENGTH // 4)
"""The letters that one image may take. The fewer images a board has, the finer each may be."""
_ALL_IMAGES = 60 * USUAL_LENGTH
_LONGEST_SYMBOL = 16
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_EMBEDDED = re.compile(r"data:image/[\w.+-]+;base64,")
_GEESE = ("geese", "picture")


class ImageFile(str):
    """The name of an image in a document. It remembers the folder of the file that named it, through every merge."""

    folder: str

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self)

    @cached_property
    def image(self) -> str:
        """It goes to other processes with the document, so that they need not read the file. Raises ValueError."""
        try:
            path = os.path.realpath(self.path)
            if os.path.dirname(path) != os.path.realpath(self.folder):
                raise ValueError("this is a link to another folder. Put the image itself in the board's own folder.")
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
                raise ValueError("this is not an ordinary file. Give the name of an image.")
            return _from_file(path, status.st_mtime_ns, status.st_size)
        except FileNotFoundError:
            raise ValueError("the board's folder has no such image. Put it there, or choose another.") from None
        except OSError as error:
            raise ValueError(f"the image cannot be read: {error.strerror}. Choose another.") from None


def located(table: Table, folder: str | None) -> Table:
    """One file's own table, with each name of an image tied to that file's folder."""
    for key, value in _pictures(table):
        if folder is not None and _is_file_name(value):
            table = merged(table, nested(key, _in_folder(value, folder)))
    return table


def image_files(table: Table) -> dict[KeyPath, ImageFile]:
    """The images that a table names, under any of its readings."""
    return {key: value for key, value in _pictures(table) if isinstance(value, ImageFile)}


def embedded_files(table: Table) -> dict[KeyPath, str]:
    """What to write in place of each file's name, so that the ruleset can leave its folder. A bad one is left out."""
    length = _share(sum(not _is_symbol(value) for _, value in _pictures(table)))
    found = {}
    for key, file in image_files(table).items():
        try:
            found[key] = _from_address(file.image, length)
        except ValueError:
            continue
    return found


def embed_pictures(values: Table, checker: Checker) -> None:
    """Check the pictures among a document's checked `values`, and put each image in the place of its name."""
    tables: dict[KeyPath, Table] = {_GEESE: values.get("geese", {})}
    tables |= {("squares", str(number), "picture"): square for number, square in values.get("squares", {}).items()}
    images = {}
    for key, table in tables.items():
        if "picture" not in table:
            continue
        if _is_symbol(table["picture"]):
            table["picture"] = table["picture"].strip() or None
        else:
            images[key] = table
    for count, (key, table) in enumerate(images.items(), 1):
        value = table["picture"]
        if count > MAX_IMAGES:
            checker.fault(key, value, f"a board is limited to {MAX_IMAGES} images. Use emoji on some squares.")
            return
        length = _share(len(images))
        if key == _GEESE:  # a page holds a copy for each of the geese
            length = min(length, _share(4 * len(table.get("squares", ()))))
        try:
            table["picture"] = _from_address(_address(value), length)
        except ValueError as problem:
            checker.fault(key, value, str(problem), in_form(problem))


def _address(value: str) -> str:
    """The image that a key holds or names. Raises ValueError."""
    if isinstance(value, ImageFile):
        return value.image
    if _EMBEDDED.match(value):
        return value
    if _is_file_name(value):
        raise BadValueError(
            "this board has no folder of its own to read an image from. Name the image in a file that lies beside it.",
            "The image did not come with the board's file. Choose the picture again in the square's form.",
        )
    if re.match(r"(?i)\s*(https?|ftp|file):", value):
        raise ValueError("a picture is never fetched from an address. Save the image, and use that file.")
    if re.search(r"[/\\:]", value):
        raise ValueError("an image is read only from the board's own folder. Put it there, and give just its name.")
    raise BadValueError(
        "give one emoji or symbol, or an image whose name ends in .png, .jpg, .gif or .webp.",
        "Type one emoji or symbol, or choose an image.",
    )


def _pictures(table: Any, within: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each picture of an unchecked table and of its readings. What is of the wrong kind is passed over."""

    def names(*key: str) -> list[str]:
        found = get(table, key)
        return list(found) if isinstance(found, dict) else []

    for key in (_GEESE, *(("squares", number, "picture") for number in names("squares"))):
        if isinstance(value := get(table, key), str):
            yield (*within, *key), value
    for reading in names("readings"):
        for choice in names("readings", reading, "choices"):
            key = ("readings", reading, "choices", choice)
            yield from _pictures(get(table, key), (*within, *key))


def _is_symbol(value: str) -> bool:
    """An empty text counts too. It stands for no picture, as in a file that extends one with pictures."""
    symbol = value.strip()
    return not symbol or (len(symbol) <= _LONGEST_SYMBOL and is_one_symbol(symbol))


def _is_file_name(value: str) -> bool:
    return value.lower().endswith(_SUFFIXES) and not re.search(r"[/\\:\x00\ud800-\udfff]", value)


def _in_folder(name: str, folder: str) -> ImageFile:
    file = ImageFile(name)
    file.folder = folder
    return file


def _share(images: int) -> int:
    return next((length for length in _LENGTHS if length * images <= _ALL_IMAGES), _LENGTHS[-1])


@lru_cache(2 * MAX_IMAGES)
def _from_file(path: str, modified: int, size: int) -> str:
    """The workbench loads a board after each edit. With `modified` and `size`, only a changed file is read again."""
    with open(path, "rb") as stream:
        return small_image(stream.read(MAX_IMAGE_BYTES + 1), _LENGTHS[0])


@lru_cache(4 * MAX_IMAGES)
def _from_address(address: str, length: int) -> str:
    try:
        data = image_bytes(address)
    except ValueError:
        raise ValueError("the image is damaged. Choose it again.") from None
    return small_image(data, length)
