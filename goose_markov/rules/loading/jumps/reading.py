"""What the rows of a list mean. A row that could mean two things is a fault, and one that is left out is noted."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from goose_markov.rules.loading.jumps import vocabulary as words
from goose_markov.rules.loading.jumps.rows import Row, UnclosedError, rows_of
from goose_markov.rules.loading.jumps.vocabulary import Kind, Role
from goose_markov.support.text import shorten

MAX_FAULTS = 20
_MAX_ROW = 200_000
"""In characters. This holds a jump from every square of the longest board."""

_NUMBER = re.compile(r"((?:(?<![\w\-+−])[-+−])?(?<![^\W_])(?<!\d\.)\d++(?:\.\d++)?+(?![^\W_]|\.\d))")
"""A sign counts only if it does not join two numbers, as it does in 14-4. Digits that touch a letter are no number."""
_CELL_NUMBER = re.compile(r"'?([-+−]?\d++(?:[.,]\d++)?)")
_ARROW, _BACK_ARROW = re.compile(r"[>→⇒⟶➔➜➡↦⇨↗↘]"), re.compile(r"<[-=]|[←⇐⟵⬅]")
_COUNTER = re.compile(r"\s*+(?:#?\d++[.)]|([^\W\d]++) ?#?\d++:)\s")
"""The number of a row, as in "2. " or "Ladder 2: "."""
_SETTING = re.compile(r"[^\d:=]++[:=]")
_DELIMITERS = "\t;|,"
_EITHER_WAY = "the columns could be read either way."
_NO_JUMP = "this is not one jump. Write the square where it begins and the one where it ends, as in 3 12."


class Jump(NamedTuple):
    origin: int
    target: int
    row: Row


class _End(NamedTuple):
    """A number as it was written, and what the list says that it is."""

    role: Role
    number: str


class _Columns(NamedTuple):
    """The two columns of a header that make a jump. A header has several if snakes stand beside ladders."""

    roles: dict[int, Role]
    kind: Kind | None


class _Unclear(Exception):
    """Why a row gives no jump, and the remedy."""


@dataclass
class JumpList:
    jumps: list[Jump] = field(default_factory=list)
    faults: list[tuple[Row, str]] = field(default_factory=list)
    left_out: list[Row] = field(default_factory=list)
    """Titles, notes and the like, which the user is told of."""


def read_jumps(text: str) -> JumpList:
    """Read a list as far as its first `MAX_FAULTS` faults. The jumps are not yet held against any board."""
    try:
        rows = rows_of(text)
    except UnclosedError as error:
        return JumpList(faults=[(error.row, "this bracket is never closed. Check that the list is whole.")])
    return _Reader(rows).read()


class _Reader:
    def __init__(self, rows: list[Row]) -> None:
        self._rows, self._found = rows, JumpList()
        self._kind: Kind | None = None
        """What the last heading calls the jumps below it."""
        self._order: list[Role] = ["from", "to"]
        """The roles of a row's two numbers, if it does not give them itself."""
        self._header: Row | None = None
        self._columns: list[_Columns] = []
        self._heading: Row | None = None
        """The row just above, if it has words that were not understood."""
        self._half: tuple[Row, Role, list[str]] | None = None
        """A row that gives one end of some jumps, as in "From 3 10 16", and waits for the row with the other."""
        with_digits = (row.text for row in rows if _NUMBER.search(row.text))
        self._has_names = all(map(words.words_in, with_digits))
        """Whether every row has words. If so, "Bridge 6 12" is a jump, which "Players 2-4" above bare pairs is not."""

    def read(self) -> JumpList:
        for row in self._rows:
            try:
                self._read_row(row)
            except _Unclear as problem:
                self._found.faults.append((row, str(problem)))
            if len(self._found.faults) >= MAX_FAULTS:
                return self._found
        self._drop_half()
        return self._found

    def _read_row(self, row: Row) -> None:
        if len(row.text) > _MAX_ROW:
            raise _Unclear(f"this is past the limit of {_MAX_ROW:,} characters for a row. Put each jump on its own.")
        if not _NUMBER.search(row.text) or self._is_numbered_header(row):
            self._read_heading(row)
        elif self._header and (cells := self._cells_below(self._header, row)):
            self._read_cells(row, cells)
        else:
            self._read_phrase(row)

    # Rows without a jump

    def _read_heading(self, row: Row) -> None:
        """A header, a heading such as "Snakes", or a title."""
        above, self._heading = self._heading, None
        roles, cells = words.roles_in(row.text), _cells(row.text)
        is_known = words.has_only_known_words(row.text)
        if re.search(r"\d", row.text) and self._found.jumps and not row.is_label:
            raise _Unclear(_NO_JUMP)
        if columns := _columns_of(cells, _cells(above.text) if above else []):
            if not (is_known or _delimiter(row.text) or row.is_label or len(cells) <= 4):
                self._found.left_out.append(row)
                return
            self._header, self._columns = row, columns
            self._order = list(columns[0].roles.values())
            if _BACK_ARROW.search(row.text):  # each row has the arrow too, which turns it round
                self._header, self._order = None, ["from", "to"]
            self._kind = words.kind_in(row.text) or (self._kind if len(columns) == 1 else None)
        elif words.is_pair(roles) and (is_known or row.is_label):
            self._header, self._order, self._kind = None, roles, words.kind_in(row.text)
        elif row.is_label:
            self._kind = words.kind_in(row.text)
            if roles not in ([], ["to"]):
                raise _Unclear(f"{_EITHER_WAY} Give the jumps as pairs, such as [3, 12].")
        else:
            self._read_title(row, is_known)

    def _read_title(self, row: Row, is_known: bool) -> None:
        found = words.words_in(row.text)
        if len(found) == 2 and found[0] in words.KIND_LABELS:
            raise _Unclear("it is not clear which jump this belongs to. Put it in the same row as its jump.")
        self._heading = row
        if is_known or (words.kinds_in(row.text) and len(found) <= 3):
            self._kind = words.kind_in(row.text)
        elif not row.text.lower().startswith("sep="):  # Excel's way to name the delimiter
            self._found.left_out.append(row)

    def _is_numbered_header(self, row: Row) -> bool:
        """As in "Square 1;Square 2", which must not pass for a jump from 1 to 2."""
        cells = _cells(row.text)
        names = {tuple(words.words_in(cell)) for cell in cells}
        is_numbered = _NUMBER.findall(row.text) in (["1", "2"], ["0", "1"])
        return is_numbered and len(cells) == 2 and len(names) == 1 and names != {()} and not self._found.jumps

    def _check_heading(self, row: Row) -> None:
        """Refuse a header just above `row` whose words do not tell where a jump begins."""
        heading, self._heading = self._heading, None
        if heading is None:
            return
        names, delimiter = [cell for cell in _cells(heading.text) if cell], _delimiter(heading.text)
        fits = len(names) > 1 and delimiter == _delimiter(row.text)
        fits = fits and len(_cells(heading.text)) == len(_cells(row.text))
        if fits and len(words.kinds_in(heading.text)) > 1 and len(_NUMBER.findall(row.text)) > 2:
            return  # snakes beside ladders, with a whole jump in each cell
        is_short = len(words.words_in(heading.text)) <= 3
        if (fits and (delimiter or re.search(r"\d", heading.text))) or (is_short and words.roles_in(heading.text)):
            self._found.left_out = [each for each in self._found.left_out if each != heading]
            self._found.faults.append((heading, f"{_EITHER_WAY} Head them From and To."))

    # Rows of a table with a header

    def _cells_below(self, header: Row, row: Row) -> list[str]:
        """The row's cells, or none if it does not follow the header's columns."""
        if delimiter := _delimiter(header.text):
            return _cells(row.text, delimiter) if delimiter in row.text else []
        cells = row.text.split()
        is_plain = all(_CELL_NUMBER.fullmatch(cell) or cell.isalpha() for cell in cells)
        return cells if is_plain and len(cells) == len(header.text.split()) > 2 else []

    def _read_cells(self, row: Row, cells: list[str]) -> None:
        assert self._header
        self._heading, names = None, _cells(self._header.text)
        if any(cells[len(names) :]):
            raise _Unclear("this row has more columns than the header. Give each jump a row, and each column a name.")
        labelled = (cell for cell, name in zip(cells, names, strict=False) if name.lower() in words.KIND_LABELS)
        kinds = {kind for cell in [*labelled] or cells if (kind := _kind_of_cell(cell))}
        used = [[cells[at] if at < len(cells) else "" for at in columns.roles] for columns in self._columns]
        if not any(map(any, used)):
            self._found.left_out.append(row)
        for columns, pair in zip(self._columns, used, strict=True):
            if not any(pair):
                continue
            numbers = [found[1] for cell in pair if (found := _CELL_NUMBER.fullmatch(cell))]
            if len(numbers) < 2:
                raise _Unclear(_NO_JUMP)
            kind = columns.kind or (next(iter(kinds)) if len(kinds) == 1 else self._kind)
            self._add(row, [*map(_End, columns.roles.values(), numbers)], kind)

    # Rows that stand alone

    def _read_phrase(self, row: Row) -> None:
        text = _without_counter(row.text)
        parts = _NUMBER.split(text)
        gaps, numbers = parts[::2], parts[1::2]
        labels = [roles[-1] if (roles := words.roles_in(gap)) else None for gap in gaps[:-1]]
        label = labels[0]
        if self._is_aside(row, gaps):
            self._found.left_out.append(row)
            return
        self._check_heading(row)
        if label and not any(map(words.words_in, gaps[1:])) and not _ARROW.search(text):
            self._read_half(row, label, numbers, words.kind_in(text))
            return
        self._drop_half()
        labelled = [_End(role, number) for role, number in zip(labels, numbers, strict=True) if role]
        is_record = len(numbers) == 2 or all(map(words.words_in, gaps[:-1]))
        if is_record and words.is_pair([end.role for end in labelled]):
            self._add(row, labelled, words.kind_in(text) or self._kind)
        elif len(numbers) == 2:
            self._add(row, self._ends(gaps, numbers, labels), words.kind_in(text) or self._kind)
        else:
            self._read_several(row, text)

    def _is_aside(self, row: Row, gaps: list[str]) -> bool:
        """Whether a row with numbers is a title above the jumps, or a setting such as `size = 100`."""
        if not words.has_unknown_words(gaps[0]) or words.kind_in(row.text) or _ARROW.search(row.text):
            return False
        if words.roles_in(row.text):
            return False
        if len(gaps) == 2 and _SETTING.match(row.text):
            return True
        could_be_a_jump = len(gaps) == 3 and not words.words_in(gaps[1])
        return not (could_be_a_jump or self._found.jumps or self._half)

    def _ends(self, gaps: list[str], numbers: list[str], labels: list[Role | None]) -> list[_End]:
        """The two numbers of a row that does not name both."""
        between, text = gaps[1], " ".join(gaps)
        is_forward, is_backward = _ARROW.search(between) or labels[1] == "to", _BACK_ARROW.search(between)
        if (is_forward and is_backward) or ("<" in between and not is_backward) or re.search("[↔⇔]", between):
            raise _Unclear("this could be read either way. Write it as in 3 -> 12.")
        if is_backward and not any(labels):
            return [_End("to", numbers[0]), _End("from", numbers[1])]
        if is_forward and labels[0] in (None, "from") and labels[1] in (None, "to"):
            if self._order == ["to", "from"]:
                raise _Unclear("this runs against its heading. Write both in the same order.")
            return [_End("from", numbers[0]), _End("to", numbers[1])]
        is_kind = words.kind_in(between) and not {"up", "down"} & set(words.words_in(between))
        if any(labels) or re.search(r"[+*×\d]", between) or (words.words_in(between) and not is_kind):
            raise _Unclear("it is not clear that these are two squares. Write them as in 3 -> 12.")
        if words.has_unknown_words(text) and not self._has_names and (words.words_in(gaps[0]) or not self._found.jumps):
            raise _Unclear("this may be a jump or a remark. Write a jump as in 3 -> 12, and put # before a remark.")
        return [*map(_End, self._order, numbers)]

    def _read_several(self, row: Row, text: str) -> None:
        """Several jumps in one row, as in "Snakes: 14-4, 22-9". Between them must stand a mark that none holds."""
        for separator in (";", r"\|", ",", r"\t", r"\band\b", r"(?<=\))", r"(?<=\d)\s+(?=\d)"):
            pieces = [piece for piece in re.split(separator, text) if _NUMBER.search(piece)]
            if len(pieces) > 1 and all(len(_NUMBER.findall(piece)) == 2 for piece in pieces):
                break
        else:
            if len(_NUMBER.findall(text)) > 2 and not words.words_in(text):
                raise _Unclear(f"{_EITHER_WAY} Give one jump a row, or head two columns From and To.")
            raise _Unclear(_NO_JUMP)
        if all(re.fullmatch(r"\W*\d+,0+\W*", piece) for piece in pieces):
            raise _Unclear("the commas could be decimal commas. Write whole numbers, and a jump as in 3 -> 0.")
        kind = self._kind
        for piece in pieces:
            if words.kinds_in(piece):
                self._kind = words.kind_in(piece)
            self._read_phrase(Row(row.line, piece))
        self._kind = kind

    def _read_half(self, row: Row, role: Role, numbers: list[str], kind: Kind | None) -> None:
        if self._half is None or not words.is_pair([self._half[1], role]):
            self._drop_half()
            self._half = row, role, numbers
            return
        (first, first_role, first_numbers), self._half = self._half, None
        if len(numbers) != len(first_numbers):
            raise _Unclear(f"this has {len(numbers)} squares, and {first} has {len(first_numbers)}. Make them match.")
        for one, other in zip(first_numbers, numbers, strict=True):
            whole = Row(first.line, f"{first_role} {one}, {role} {other}")
            self._add(whole, [_End(first_role, one), _End(role, other)], kind or self._kind)

    def _drop_half(self) -> None:
        if self._half:
            self._found.faults.append((self._half[0], _NO_JUMP))
        self._half = None

    def _add(self, row: Row, ends: list[_End], kind: Kind | None) -> None:
        origin, target = _direction({end.role: _square(end.number) for end in ends}, kind)
        if (kind == "snake" and target > origin) or (kind == "ladder" and target < origin):
            way = "up" if target > origin else "down"
            raise _Unclear(
                f"a {kind} cannot go {way}, from {origin} to {target}. Exchange the two squares, or correct its kind."
            )
        self._found.jumps.append(Jump(origin, target, row))


def _direction(squares: dict[Role, int], kind: Kind | None) -> tuple[int, int]:
    """Where a jump begins and where it ends."""
    if "from" in squares:
        return squares["from"], squares["to"]
    if "head" in squares:
        head, tail = squares["head"], squares["tail"]
        if kind is None and head < tail:
            raise _Unclear(f"{_EITHER_WAY} Say if this is a ladder, or head the columns From and To.")
        return (min(head, tail), max(head, tail)) if kind == "ladder" else (head, tail)
    top, bottom = squares["top"], squares["bottom"]
    if kind is None:
        raise _Unclear(f"{_EITHER_WAY} Say if this is a snake or a ladder, or head the columns From and To.")
    if top < bottom:
        raise _Unclear(f"the top, {top}, is below the bottom, {bottom}. Exchange the two squares.")
    return (top, bottom) if kind == "snake" else (bottom, top)


def _square(number: str) -> int:
    """A whole number, perhaps as a spreadsheet's 3.0. In 1.000 the mark could stand for thousands, so that is none."""
    if number.startswith("+"):
        raise _Unclear(f"{shorten(number)} looks like a distance. Give the square on which the jump ends.")
    whole, *decimals = re.split("[.,]", number.replace("−", "-"))
    if len(whole) > 9 or (decimals and (decimals[0].strip("0") or len(decimals[0]) == 3)):
        raise _Unclear(f"{shorten(number, 20)} is not a square. Write a whole number, with no point or comma in it.")
    return int(whole)


def _without_counter(text: str) -> str:
    found = _COUNTER.match(text)
    if not found or (found[1] and (not words.kind_in(found[1]) or "," in text)):
        return text
    rest = f"{found[1] or ''} {text[found.end() :]}"
    return rest if len(_NUMBER.findall(rest)) == 2 else text


def _kind_of_cell(cell: str) -> Kind | None:
    """A cell that is a longer note may speak of another jump."""
    return words.kind_in(cell) if len(words.words_in(cell)) <= 2 else None


def _delimiter(text: str) -> str | None:
    """The mark between a row's cells. There is none in a row whose cells have only spaces between them."""
    outside_quotes = Counter(re.sub(r'"[^"]*"', "", text))
    return next((mark for mark in _DELIMITERS if outside_quotes[mark]), None)


def _cells(text: str, delimiter: str | None = None) -> list[str]:
    if not (delimiter := delimiter or _delimiter(text)):
        return text.split()
    text = re.sub(r"^\s*[\[(]|[\])]\s*$", "", text[: csv.field_size_limit()])
    return [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]


def _columns_of(names: list[str], above: list[str]) -> list[_Columns]:
    """The columns that a header names, or none unless they all pair up. `above` is the row over it, if any."""
    roles = {at: found[0] for at, name in enumerate(names) if len(found := words.roles_in(name)) == 1}
    squares = [at for at, name in enumerate(names) if words.is_square_word(name)]
    if list(roles.values()) == ["to"] and len(squares) == 1:
        roles[squares[0]] = "from"
    columns = []
    for one, other in list(pairwise(sorted(roles)))[::2]:
        if not words.is_pair([roles[one], roles[other]]):
            return []
        over = above[one] if len(roles) > 2 and one < len(above) else ""
        kind = words.kind_in(f"{over} {names[one]} {names[other]}")
        columns.append(_Columns({one: roles[one], other: roles[other]}, kind))
    return columns if len(roles) == 2 * len(columns) else []
