"""What the rows of a list mean together. A row that could mean two things is a fault, and one left out is noted."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from goose_markov.rules.loading.jumps import vocabulary as words
from goose_markov.rules.loading.jumps.ends import EITHER_WAY, NO_JUMP, End, UnclearError, origin_and_target
from goose_markov.rules.loading.jumps.phrases import BACK_ARROW, NUMBER, Phrase
from goose_markov.rules.loading.jumps.rows import BrokenError, Row, rows_of
from goose_markov.rules.loading.jumps.tables import Header, cells_of, delimiter_of, header_in
from goose_markov.rules.loading.jumps.vocabulary import Kind, Role

MAX_FAULTS = 20
_HEAD_THEM = f"{EITHER_WAY} Head them From and To, or put # before a title."
_FROM_TO: list[Role] = ["from", "to"]


class Jump(NamedTuple):
    origin: int
    target: int
    row: Row


@dataclass
class JumpList:
    jumps: list[Jump] = field(default_factory=list)
    faults: list[tuple[Row, str]] = field(default_factory=list)
    left_out: list[Row] = field(default_factory=list)
    """Titles, notes and the like, which the user is told of."""
    read_in_part: list[Row] = field(default_factory=list)
    """Rows that seem to give a rule beside their jump, which the user is told of too."""


def read_jumps(text: str) -> JumpList:
    """Read a list as far as its first `MAX_FAULTS` faults. The jumps are not yet held against any board."""
    try:
        return _Reader(rows_of(text)).read()
    except BrokenError as error:
        return JumpList(faults=[(error.row, error.problem)])


class _Reader:
    def __init__(self, rows: list[Row]) -> None:
        self._rows, self._found = rows, JumpList()
        self._kind: Kind | None = None
        """What the last heading calls the jumps below it."""
        self._order = _FROM_TO
        """The roles of two bare numbers."""
        self._header: Header | None = None
        self._kinds_abreast: Row | None = None
        """A header such as "Snakes;Ladders", under which each cell holds a whole jump."""
        self._title: Row | None = None
        """The row just above, if it has neither numbers nor roles that pair up."""
        self._half: tuple[Row, Role, list[str]] | None = None
        """A row with one end of some jumps, which waits for the row with the other."""
        self._of_halves: list[Row] = []
        """The jumps that were put together from two such rows."""
        numbered = [row for row in rows if NUMBER.search(row.text)]
        self._has_names = not any(
            words.has_only_known_words(row.text) and not words.kind_in(row.text) for row in numbered
        )
        """If every jump has a name, "Bridge 6 12" is one. Among bare pairs, "Players 2-4" is more likely none."""
        headers = (row.line for row in rows if not NUMBER.search(row.text) and header_in(row.text))
        self._first_header_line = next(headers, 0)

    def read(self) -> JumpList:
        for row in self._rows:
            try:
                self._read_row(row)
            except UnclearError as problem:
                self._found.faults.append((row, str(problem)))
            if len(self._found.faults) >= MAX_FAULTS:
                return self._found
        self._drop_half()
        if len(self._of_halves) == 1 and len(self._found.jumps) > 1:  # as in start = 1, end = 30
            doubt = "this could be a jump, or the ends of the board. Write it like the other jumps, or remove it."
            self._found.faults.append((self._of_halves[0], doubt))
        return self._found

    def _read_row(self, row: Row) -> None:
        if not NUMBER.search(row.text) or self._is_numbered_header(row):
            self._read_heading(row)
        elif self._header and (cells := self._header.cells_of(row.text)):
            self._check_title(row)
            jumps = list(self._header.jumps_in(cells))
            for ends, kind in jumps:
                self._add(row, ends, kind or self._kind)
            if not jumps:
                self._found.left_out.append(row)
        elif self._kinds_abreast and (delimiter := delimiter_of(self._kinds_abreast.text)):
            self._read_abreast(row, self._kinds_abreast, delimiter)
        else:
            self._read_phrase(row, self._kind)

    def _is_numbered_header(self, row: Row) -> bool:
        """As in "Square 1;Square 2", which must not pass for a jump from 1 to 2."""
        if self._found.jumps or NUMBER.findall(row.text) not in (["1", "2"], ["0", "1"]):
            return False
        names = [words.words_in(cell) for cell in cells_of(row.text)]
        return len(names) == 2 and names[0] == names[1] != []

    def _read_heading(self, row: Row) -> None:
        """A row without a number is a header, a heading such as "Snakes", a bracket's label, or a title."""
        above, self._title, self._kinds_abreast = self._title, None, None
        roles, kind = words.roles_in(row.text), words.kind_in(row.text)
        if re.search(r"\d", row.text) and self._found.jumps and not row.is_label:
            raise UnclearError(NO_JUMP)
        if header := header_in(row.text, above.text if above else ""):
            self._header, self._order = header, list(header.pairs[0].roles.values())
            self._note_other_rules(row)
            if BACK_ARROW.search(row.text):  # each row has the arrow too, which turns it round
                self._header, self._order = None, _FROM_TO
            self._kind = kind or (self._kind if len(header.pairs) == 1 else None)
        elif words.is_pair(roles) and (row.is_label or _is_plain_heading(row.text)):
            self._header, self._order, self._kind = None, roles, kind
        elif row.is_label:
            self._kind = kind
            if words.speaks_of_distances(row.text):
                raise UnclearError("these look like distances. Give the square on which each jump ends.")
            if roles not in ([], ["to"]):
                raise UnclearError(f"{EITHER_WAY} Give the jumps as pairs, such as [3, 12].")
        else:
            self._read_title(row)

    def _read_title(self, row: Row) -> None:
        found, kinds = words.words_in(row.text), words.kinds_in(row.text)
        if len(found) == 2 and found[0] in words.KIND_LABELS and kinds:
            raise UnclearError("it is not clear which jump this belongs to. Put it in the same row as its jump.")
        self._title = row
        if words.has_only_known_words(row.text) or (kinds and len(found) <= 3):
            self._kind = words.kind_in(row.text)
            if len(kinds) == len(found) == 2 and delimiter_of(row.text) and not self._header:
                self._kinds_abreast = row
        elif not row.text.lower().startswith("sep="):  # Excel's way to name the delimiter
            self._found.left_out.append(row)

    def _check_title(self, row: Row) -> None:
        """What stands just above `row` is a fault if it looks like a header, since its words gave no roles."""
        title, self._title = self._title, None
        if title is None:
            return
        names, found = cells_of(title.text), words.words_in(title.text)
        delimiter = delimiter_of(title.text)
        fits = sum(map(bool, names)) > 1 and (delimiter, len(names)) == (
            delimiter_of(row.text),
            len(cells_of(row.text)),
        )
        are_column_names = delimiter or not words.reads_as_a_title(title.text)
        if (fits and are_column_names) or (len(found) <= 3 and words.roles_in(title.text)):
            self._found.left_out = [each for each in self._found.left_out if each != title]
            self._found.faults.append((title, _HEAD_THEM))

    def _read_abreast(self, row: Row, header: Row, delimiter: str) -> None:
        cells, names = cells_of(row.text, delimiter), cells_of(header.text)
        if len(cells) > len(names) or any(cell and len(NUMBER.findall(cell)) != 2 for cell in cells):
            self._found.faults.append((header, _HEAD_THEM))
            self._kinds_abreast = self._title = None
            return
        self._title = None
        for cell, name in zip(cells, names, strict=False):
            if cell:
                self._read_phrase(Row(row.line, cell), words.kind_in(name))

    def _read_phrase(self, row: Row, kind: Kind | None) -> None:
        phrase, is_above_the_jumps = Phrase(row.text), not (self._found.jumps or self._half)
        is_doubtful = phrase.may_be_remark and (not self._has_names or words.is_about_the_game(row.text))
        if row.line < self._first_header_line:
            is_title = phrase.is_remark or is_doubtful
        else:  # two cells, as in "n/a 12", are more likely a damaged jump
            is_title = phrase.is_remark and (len(phrase.numbers) > 1 or len(cells_of(row.text)) > 2)
        if phrase.is_setting or (is_title and is_above_the_jumps):
            self._found.left_out.append(row)
            return
        if is_doubtful:
            raise UnclearError("this may be a jump or a remark. Write a jump as in 3 -> 12, and put # before a remark.")
        self._check_title(row)
        if role := phrase.sole_role:
            self._read_half(row, role, phrase.numbers, phrase.kind or kind)
            return
        self._drop_half()
        if ends := phrase.ends(self._order):
            self._add(row, ends, phrase.kind or kind)
            return
        for piece in phrase.pieces():
            kind = words.kind_in(piece) or kind
            self._read_phrase(Row(row.line, piece), kind)

    def _read_half(self, row: Row, role: Role, numbers: list[str], kind: Kind | None) -> None:
        if self._half is None or not words.is_pair([self._half[1], role]):
            self._drop_half()
            self._half = row, role, numbers
            return
        (first, first_role, first_numbers), self._half = self._half, None
        if len(numbers) != len(first_numbers):
            raise UnclearError(f"this does not have as many squares as {first}. Make them match.")
        for one, other in zip(first_numbers, numbers, strict=True):
            whole = Row(first.line, f"{first_role} {one}, {role} {other}")
            self._of_halves.append(whole)
            self._add(whole, [End(first_role, one), End(role, other)], kind)

    def _drop_half(self) -> None:
        if self._half:
            self._found.faults.append((self._half[0], NO_JUMP))
        self._half = None

    def _note_other_rules(self, row: Row) -> None:
        if words.speaks_of_other_rules(row.text):
            self._found.read_in_part.append(row)

    def _add(self, row: Row, ends: list[End], kind: Kind | None) -> None:
        self._note_other_rules(row)
        try:
            self._found.jumps.append(Jump(*origin_and_target(ends, kind), row))
        except UnclearError as problem:  # told of this jump alone, since its line may hold many
            self._found.faults.append((row, str(problem)))


def _is_plain_heading(text: str) -> bool:
    """As in "Snakes, from head to tail", unlike a sentence, or a header with a third column that has a role too."""
    return words.has_only_known_words(text) and len(cells_of(text, delimiter_of(text) or ";")) <= 2
