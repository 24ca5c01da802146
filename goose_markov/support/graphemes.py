"""Splitting text into the symbols that a reader sees. A flag, a family or a letter with its accent is one."""

import re
import unicodedata

_GRAPHEME = re.compile("FF|[BF]M*(?:JBM*)*|.")
"""Matches one symbol in a string of `_kind` codes. It is the part of Unicode's UAX 29 that emoji and accents need."""


def graphemes(text: str) -> list[str]:
    return [text[slice(*found.span())] for found in _GRAPHEME.finditer("".join(map(_kind, text)))]


def is_one_symbol(text: str) -> bool:
    """Whether the text is one visible symbol."""
    return len(graphemes(text)) == 1 and _kind(text[0]) in "BF"


def is_emoji(symbol: str) -> bool:
    """Whether one symbol is shown in colour within a line of text."""
    first = symbol[0]
    is_by_default = unicodedata.category(first) == "So" and unicodedata.east_asian_width(first) == "W"
    return "\N{VARIATION SELECTOR-16}" in symbol or is_by_default or "\U0001f1e6" <= first <= "\U0001faff"


def _kind(letter: str) -> str:
    """F for half of a flag, M for what modifies a symbol, J for the joiner, X for what is not seen, and else B."""
    category = unicodedata.category(letter)
    is_skin_tone, is_tag = "\U0001f3fb" <= letter <= "\U0001f3ff", "\U000e0020" <= letter <= "\U000e007f"
    if "\U0001f1e6" <= letter <= "\U0001f1ff":
        return "F"
    if category.startswith("M") or is_skin_tone or is_tag:
        return "M"
    if letter == "\N{ZERO WIDTH JOINER}":
        return "J"
    # An emoji that is newer than this Python has no category, so only the two letters that XML forbids are left out.
    return "X" if category in ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp") or letter in "\ufffe\uffff" else "B"
