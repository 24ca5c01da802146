"""A row that stands alone, such as "3 -> 12" or "Snake from 14 to 4", as its numbers and the words around them."""

import re

from goose_markov.rules.loading.jumps import vocabulary as words
from goose_markov.rules.loading.jumps.ends import EITHER_WAY, NO_JUMP, End, UnclearError
from goose_markov.rules.loading.jumps.vocabulary import Role

NUMBER = re.compile(r"((?:(?<![\w\-+−])[-+−])?(?<![^\W_])(?<!\d\.)\d++(?:\.\d++)?+(?:[eE][-+]\d\d)?+(?![^\W_]|\.\d))")
"""A sign counts only if it does not join two numbers, as it does in 14-4. Digits that touch a letter are no number."""
BACK_ARROW = re.compile(r"<[-=]|[←⇐⟵⬅]")
_ARROW = re.compile(r"[>→⇒⟶➔➜➡↦⇨↗↘]")
_COUNTER = re.compile(r"\s*+(?:#?\d++[.)]|([^\W\d]++) ?#?\d++:)\s")
"""The number of a row, as in "2. " or "Ladder 2: "."""
_SETTING = re.compile(r"[^\d:=]++[:=]")
_LIST_OF_TWO = re.compile(r"""[^\W\d]s["']?\s*+[:=]\s*+\[[^\[\]]*+\]\s*+$""")
"""As in `ladders = [3, 10]`, which may be one ladder, or where two begin."""
_PLURAL_OF_TWO = re.compile(r"\b(?:ladders|snakes|chutes|slides|geese)[\s:=]*+\d++(?:\s*+,)?\s*+\d++\W*+$", re.I)
"""As in "Ladders: 3, 10", likewise. In "Ladders: 3-10" and "ladders = [(3, 10)]" the two belong together."""
_BETWEEN_JUMPS = (";", r"\|", ",", "[;,]", r"\t", r"\band\b", r"(?<=\))", r"(?<=\d)\s++(?=\d)")


class Phrase:
    def __init__(self, text: str) -> None:
        self.text = _without_counter(text)
        parts = NUMBER.split(self.text)
        self.numbers = parts[1::2]
        self._gaps = parts[::2]
        """What stands before each number, and after the last."""
        self._labels = [roles[-1] if (roles := words.roles_in(gap)) else None for gap in self._gaps[:-1]]
        self.kind = words.kind_in(self.text)
        self._says_it_is_a_jump = bool(self.kind or _ARROW.search(self.text) or self._labels[0])

    @property
    def is_setting(self) -> bool:
        """As in `size = 100`, or `title = "3 geese"`."""
        found = _SETTING.match(self.text)
        if not found or self._says_it_is_a_jump or words.has_only_known_words(found[0]):
            return False
        return len(self.numbers) == 1 or bool(re.match(r"""\s*+["'][^\W\d]""", self.text[found.end() :]))

    @property
    def is_remark(self) -> bool:
        """As in "Exported 2024-01-05" or "Board of 10 by 10", which cannot be read as a jump."""
        if self._says_it_is_a_jump or words.has_only_known_words(self._gaps[0]) or any(self._labels):
            return False
        return len(self.numbers) != 2 or bool(words.words_in(self._gaps[1]))

    @property
    def may_be_remark(self) -> bool:
        """As in "Players 2-4" or "Bridge 6 12", which can be read as a jump."""
        if self._says_it_is_a_jump or len(self.numbers) != 2 or words.has_only_known_words(self.text):
            return False
        is_range = self._gaps[1].strip() in ("-", "–", "to")
        return is_range or not (words.has_only_known_words(self._gaps[0]) or words.words_in(self._gaps[1]))

    @property
    def sole_role(self) -> Role | None:
        """The role of all its numbers, as in "From 3 10 16". The other ends of those jumps are in another row."""
        has_more = any(map(words.words_in, self._gaps[1:])) or _ARROW.search(self.text)
        return None if has_more else self._labels[0]

    def ends(self, order: list[Role]) -> list[End] | None:
        """The ends of its jump, or None unless it holds just one. Two bare numbers have the roles in `order`."""
        labelled = [End(role, number) for role, number in zip(self._labels, self.numbers, strict=True) if role]
        is_record = len(self.numbers) == 2 or all(map(words.words_in, self._gaps[:-1]))
        if is_record and words.is_pair([end.role for end in labelled]):
            return labelled
        return [*map(End, self._roles(order), self.numbers)] if len(self.numbers) == 2 else None

    def pieces(self) -> list[str]:
        """Its several jumps, as in "Snakes: 14-4, 22-9". Between them must stand a mark that none of them holds."""
        for separator in _BETWEEN_JUMPS:
            pieces = [piece for piece in re.split(separator, self.text) if NUMBER.search(piece)]
            if len(pieces) > 1 and all(len(NUMBER.findall(piece)) == 2 for piece in pieces):
                if all(re.fullmatch(r"\W*+\d++,0++\W*+", piece) for piece in pieces):
                    raise UnclearError("the commas could be decimal commas. Write each jump as in 3 -> 12.")
                return pieces
        if len(self.numbers) > 2 and not words.words_in(self.text):
            raise UnclearError(f"{EITHER_WAY} Give one jump a row, or head two columns From and To.")
        raise UnclearError(NO_JUMP)

    def _roles(self, order: list[Role]) -> list[Role]:
        (first, second), between = self._labels, self._gaps[1]
        is_forward, is_backward = _ARROW.search(between) or second == "to", BACK_ARROW.search(between)
        if (is_forward and is_backward) or ("<" in between and not is_backward) or re.search("[↔⇔⟷]", between):
            raise UnclearError("this could be read either way. Write it as in 3 -> 12.")
        if _LIST_OF_TWO.search(self.text):
            raise UnclearError("this could be one jump, or one end of two. Give the jumps as pairs, as in [[3, 12]].")
        if _PLURAL_OF_TWO.search(self.text):
            raise UnclearError("this could be one jump, or two squares of a kind. Write a jump as in 3 -> 12.")
        if is_backward and not (first or second):
            return ["to", "from"]
        if is_forward and first in (None, "from") and second in (None, "to"):
            if order == ["to", "from"]:
                raise UnclearError("this runs against its heading. Write both in the same order.")
            return ["from", "to"]
        joining = words.words_in(between)
        is_kind = words.kind_in(between) and not {"up", "down"} & set(joining)  # "3 up 9" may give a distance
        if first or second or re.search(r"[+*×\d]", between) or (joining and not is_kind):
            raise UnclearError("it is not clear that these are two squares. Write them as in 3 -> 12.")
        return order


def _without_counter(text: str) -> str:
    found = _COUNTER.match(text)
    if not found or (found[1] and (not words.kind_in(found[1]) or "," in text)):
        return text
    rest = f"{found[1] or ''} {text[found.end() :]}"
    return rest if len(NUMBER.findall(rest)) == 2 else text
