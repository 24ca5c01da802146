"""Words for messages, and users' text made safe for a terminal."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby

LEFT_TO_RIGHT_MARK = "\u200e"
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that it cannot drive a terminal. Line breaks stay."""
    return _CONTROLS.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """`text` as one printable line."""
    return printable(" ".join(text.split()))


def xml_line(text: str) -> str:
    """`text` as one printable line, without the two further characters that XML cannot hold."""
    return re.sub("[\ufffe\uffff]", "\ufffd", one_line(text))


def is_right_to_left(letter: str) -> bool:
    return unicodedata.bidirectional(letter) in ("R", "AL")


def self_contained(name: str) -> str:
    """End a name in Hebrew or Arabic with a direction mark, or a number after it would be drawn on its wrong side."""
    return name + LEFT_TO_RIGHT_MARK if any(map(is_right_to_left, name)) else name


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def listing(words: Iterable[object], last: str = "and") -> str:
    """Join words as in `a, b and c`."""
    items = [str(word) for word in words]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def runs(numbers: Iterable[int]) -> list[str]:
    """Rising numbers, with three or more in a row written as `4 to 9`."""
    found = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [part for run in found for part in ([f"{run[0]} to {run[-1]}"] if run[2:] else map(str, run))]


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def rough(count: int) -> str:
    """Write a count with separators, or roughly if it is too long to print whole."""
    return f"{count:,}" if count < 10**15 else f"about {Decimal(count):.1e}".replace("+", "")


def suggest(word: str, valid: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest valid one, and the others."""
    names = list(valid)
    if not names:
        return "There are none to choose from."
    nearest = difflib.get_close_matches(word[:100].lower(), names, n=1)
    choices = f"Choose from: {shorten(', '.join(names), 300)}."
    return f"Did you mean '{nearest[0]}'? {choices}" if nearest else choices
