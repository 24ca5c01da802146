"""Cutting a list's text into rows, without its comments and brackets. What the rows mean is left to `reading`."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from goose_markov.rules.language.patch import MAX_NESTING
from goose_markov.rules.loading.jumps.tables import header_in
from goose_markov.rules.loading.jumps.vocabulary import has_only_known_words, is_pair, roles_in, words_in
from goose_markov.support.text import one_line, shorten

MAX_ROWS = 60_000
"""Six for each square of the longest board, since some shapes take several for a jump."""
MAX_ROW = 100_000
_LONGEST_RECORD = 2000
_TOO_LONG = f"the list is past the limit of {MAX_ROWS:,} rows. No board has so many jumps."

_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u202a-\u202e\u2060\ufe0f]")
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
"""A quote that is never closed still matches, so that no text is scanned twice."""
_HASH = r"#(?!N/A|[A-Z/0]++[!?]|#*+[;,\t])"
"""The sign begins no comment in a spreadsheet's error, such as #DIV/0!, or as a cell of its own."""
_STRING_OR_COMMENT = re.compile(
    rf"{_STRING}|(?P<comment>/\*(?s:.*?)(?:\*/|\Z)|//.*|(?:^[ \t]*+{_HASH}|(?<!#){_HASH}(?!\d)).*)", re.MULTILINE
)
"""Nor does it before a number within a line, as in "Ladder #2"."""
_NESTED = re.compile(r"\{|\[(?!\[?[ \w]*+\])|\[[ \d]++\d \d|\([ \t]*+\n")
"""A bracket that holds data, unlike those of `[snakes]` and `board[3] = 12`."""
_INNERMOST = rf"[\[({{](?:{_STRING}|[^\[\](){{}}\"])*+[\])}}]"
_TOKEN = re.compile(
    rf"(?P<group>{_INNERMOST})|{_STRING}|(?P<open>[\[({{])|(?P<close>[\])}}])|(?P<end>[,;\n][,;\n]*+)|[^\[\](){{}}\",;\n]+|."
)
_NUMBERED_KEY = re.compile(r"""\d["']?\s*+(?::|=|-+>|→)""")
_TEXT_FIELD = re.compile(
    r'''("(?!type"|kind")[^\W\d]\w*+"[ \t]*+:)[ \t]*+"(?=[^"\n]*?[^\W\d])(?:[^"\\\n]|\\.)*+"''', re.I
)
"""A name or a note in JSON. Its words and numbers say nothing of the jump."""
_YAML_FIELD = re.compile(r"[ \t]++[^\W\d]++:[ \t]++\S")


class Row(NamedTuple):
    line: int
    text: str
    is_label: bool = False
    """Whether this is what stands before a bracket, such as `"snakes":` or `jumps =`."""

    def __str__(self) -> str:
        return f"row {self.line} ({shorten(one_line(self.text), 40)})"


class BrokenError(Exception):
    """The text cannot even be cut into rows."""

    def __init__(self, row: Row, problem: str) -> None:
        self.row, self.problem = row, problem


def rows_of(text: str) -> list[Row]:
    """The rows that hold a letter or a digit. Data in brackets has a row for each item, even on one line."""
    text = re.sub("\r\n?|[\v\f\x85\u2028\u2029]", "\n", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))
    if text.count("\n") > MAX_ROWS:
        raise BrokenError(Row(MAX_ROWS + 1, "..."), _TOO_LONG)
    text = _STRING_OR_COMMENT.sub(_without_comment, text)
    rows: list[Row] = []
    for row in _items(_TEXT_FIELD.sub(r"\1", text)) if _NESTED.search(text) else _lines(text):
        if len(row.text) > MAX_ROW:
            raise BrokenError(row, f"this is past the limit of {MAX_ROW:,} characters. Give each jump a row.")
        if row.is_label or re.search(r"[^\W_]|[🐍🪜]", row.text):
            rows.append(row)
        if len(rows) > MAX_ROWS:
            raise BrokenError(row, _TOO_LONG)
    return rows


def _without_comment(found: re.Match[str]) -> str:
    """A comment such as "# Snakes" or "# to, from" is kept if it has its line to itself, since it is a heading."""
    comment = found["comment"]
    if comment is None:
        return found[0]
    before = found.string[max(found.start() - 80, 0) : found.start()].rpartition("\n")[2]
    is_heading = not before.strip() and not re.search(r"\d", comment) and has_only_known_words(comment)
    if is_heading and (is_pair(roles := roles_in(comment)) or header_in(comment) or (words_in(comment) and not roles)):
        return comment
    return "\n" * comment.count("\n")


def _lines(text: str) -> list[Row]:
    """A row for each line, except that a record in YAML, or a quoted cell, may go on over several."""
    rows: list[Row] = []
    for number, line in enumerate(text.split("\n"), 1):
        last = rows[-1].text if rows and len(rows[-1].text) < _LONGEST_RECORD else ""
        if _is_within_a_cell(last):
            rows[-1] = rows[-1]._replace(text=f"{last} {line}")
        elif _YAML_FIELD.match(line) and last.lstrip().startswith("- "):
            rows[-1] = rows[-1]._replace(text=f"{last}, {line.strip()}")
        else:
            rows.append(Row(number, line))
    if unclosed := next((row for row in rows if _is_within_a_cell(row.text)), None):
        raise BrokenError(unclosed, "this quotation mark is never closed. Close it, or remove it.")
    return rows


def _is_within_a_cell(text: str) -> bool:
    return text.count('"') % 2 == 1 and bool(re.search(r'[;,\t]"', text))


def _label(line: int, text: str) -> Row:
    """Without the sizes in a declaration such as `int jumps[6][2] =`."""
    return Row(line, re.sub(r"\[\d++\]", "", text), is_label=True)


def _items(text: str) -> Iterator[Row]:
    """The items of JSON, or of a program's literal. A pair or a record stays in one row, with any key before it."""
    line, item, opened = 1, "", list[Row]()
    for token in _TOKEN.finditer(text):
        part, kind = token[0], token.lastgroup
        if kind == "group" and part.startswith("[") and re.match(r"[\w\]]", item[-1:]):  # an index, or a type's part
            item += part.replace("\n", " ")
        elif kind == "group" and _NUMBERED_KEY.search(part):  # a table from squares to squares
            yield _label(line, item)
            for offset, inner in enumerate(part[1:-1].split("\n")):
                yield from (Row(line + offset, each) for each in re.split("[,;]", inner))
            item = ""
        elif kind == "group":
            yield Row(line, item + part.replace("\n", " "), is_label=not re.search(r"\w", part))
            item = ""
        elif kind is None:
            item += part
        else:
            yield _label(line, item) if kind == "open" and item.strip() else Row(line, item)
            if kind == "open":
                opened.append(Row(line, item + part))
                if len(opened) > MAX_NESTING:
                    raise BrokenError(opened[-1], f"brackets are nested past the limit of {MAX_NESTING}. Remove some.")
            elif kind == "close" and opened:
                opened.pop()
            item = ""
        line += part.count("\n")
    yield Row(line, item)
    if opened:
        raise BrokenError(opened[-1], "this bracket is never closed. Check that the list is whole.")
