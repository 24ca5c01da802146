"""Lists in columns: what a header says of them, and the jumps in a row below it."""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from goose_markov.rules.loading.jumps import vocabulary as words
from goose_markov.rules.loading.jumps.ends import NO_JUMP, End, UnclearError
from goose_markov.rules.loading.jumps.vocabulary import Kind, Role

_DELIMITERS = "\t;|,"
_NUMBER_CELL = re.compile(r"""(?:=?"|')?([-+−]?\d++(?:[.,]\d++)?(?:[eE][-+]\d\d)?)["']?""")
"""A spreadsheet may mark a number as text, as in '3 or ="3"."""


class ColumnPair(NamedTuple):
    """The two columns that make a jump. A header has several pairs if snakes stand beside ladders."""

    roles: dict[int, Role]
    kind: Kind | None


class Header(NamedTuple):
    names: list[str]
    delimiter: str | None
    pairs: list[ColumnPair]

    def cells_of(self, text: str) -> list[str]:
        """A row's cells, or none if it does not follow these columns."""
        if self.delimiter:
            return cells_of(text, self.delimiter) if self.delimiter in text else []
        cells = text.split()
        is_plain = all(_NUMBER_CELL.fullmatch(cell) or cell.isalpha() for cell in cells)
        return cells if is_plain and len(cells) == len(self.names) > 2 else []

    def jumps_in(self, cells: list[str]) -> Iterator[tuple[list[End], Kind | None]]:
        if any(cells[len(self.names) :]):
            raise UnclearError("this row has more columns than the header. Give each jump a row of its own.")
        for pair in self.pairs:
            written = [cells[at] for at in pair.roles if at < len(cells) and cells[at]]
            numbers = [found[1] for cell in written if (found := _NUMBER_CELL.fullmatch(cell))]
            if len(numbers) == 2:
                yield [*map(End, pair.roles.values(), numbers)], pair.kind or self._kind_of(cells)
            elif written:
                raise UnclearError(NO_JUMP)

    def _kind_of(self, cells: list[str]) -> Kind | None:
        """From the column for it, or else from any short cell. A longer note may speak of another jump."""
        labelled = [cell for cell, name in zip(cells, self.names, strict=False) if name.lower() in words.KIND_LABELS]
        kinds = {words.kind_in(cell) for cell in labelled or cells if len(words.words_in(cell)) <= 2} - {None}
        return kinds.pop() if len(kinds) == 1 else None


def header_in(text: str, above: str = "") -> Header | None:
    """The header that a row is, if the columns that it names all pair up. `above` may give each pair its kind."""
    names, over = cells_of(text), cells_of(above)
    roles = {at: found[0] for at, name in enumerate(names) if len(found := words.roles_in(name)) == 1}
    roles = {at: role for at, role in roles.items() if not words.is_a_count(names[at])}
    squares = [at for at, name in enumerate(names) if words.is_square_word(name)]
    if list(roles.values()) == ["to"] and len(squares) == 1:
        roles[squares[0]] = "from"
    pairs = []
    for one, other in list(pairwise(sorted(roles)))[::2]:
        heading = over[one] if len(roles) > 2 and one < len(over) else ""
        if words.is_pair([roles[one], roles[other]]):
            kind = words.kind_in(f"{heading} {names[one]} {names[other]}")
            pairs.append(ColumnPair({one: roles[one], other: roles[other]}, kind))
    is_sentence = not (delimiter_of(text) or len(names) <= 4 or words.has_only_known_words(text))
    return (
        Header(names, delimiter_of(text), pairs) if pairs and len(roles) == 2 * len(pairs) and not is_sentence else None
    )


def delimiter_of(text: str) -> str | None:
    """The mark between a row's cells. There is none in a row whose cells have only spaces between them."""
    outside_quotes = re.sub(r'"[^"]*"', "", text)
    return next((mark for mark in _DELIMITERS if mark in outside_quotes), None)


def cells_of(text: str, delimiter: str | None = None) -> list[str]:
    if not (delimiter := delimiter or delimiter_of(text)):
        return text.split()
    without_brackets = text.strip(" ").removeprefix("[").removesuffix("]").removeprefix("(").removesuffix(")")
    return [cell.strip() for cell in next(csv.reader([without_brackets], delimiter=delimiter, skipinitialspace=True))]
