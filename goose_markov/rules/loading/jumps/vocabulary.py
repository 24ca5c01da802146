"""The words by which a list says which number is which, and whether a jump is a snake or a ladder."""

import re
from typing import Literal

Kind = Literal["snake", "ladder"]
Role = Literal["from", "to", "top", "bottom", "head", "tail"]
"""What a number is to its jump. A top or a bottom is the beginning or the end, depending on the kind of jump."""

PAIRS: tuple[tuple[Role, Role], ...] = (("from", "to"), ("top", "bottom"), ("head", "tail"))
"""The roles that make a jump together."""

_ROLE_WORDS: dict[Role, str] = {
    "from": "from start starts starting begin begins beginning source sources src origin origins entry frm "
    "von van de desde départ inicio",
    "to": "to end ends ending target targets destination destinations dest dst goto finish exit "
    "nach ziel ende naar à vers arrivée hasta fin",
    "top": "top tops high upper",
    "bottom": "bottom bottoms foot base low lower",
    "head": "head heads mouth",
    "tail": "tail tails",
}
_KIND_WORDS: dict[Kind, str] = {
    "snake": "snake snakes chute chutes slide slides down 🐍 schlange schlangen slang slangen serpent serpents "
    "serpiente serpientes",
    "ladder": "ladder ladders up 🪜 leiter leitern échelle échelles escalera escaleras",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in words.split()}
_INITIALS: dict[str, Kind] = {"s": "snake", "c": "snake", "l": "ladder"}
_SQUARE_WORDS = {"square", "position", "pos", "cell", "field", "tile", "space", "land"}
KIND_LABELS = {"type", "kind"}
_FILLERS = {"and", "the", "a", "at", "on", "of", "go", "goes", "leads", "jump", "jumps", "name", "number", "no", "id"}
_FILLERS |= {"each", "row", "is", "then", "columns", "format"}
_ABOUT_THE_GAME = {"players", "age", "ages", "years", "minutes", "dice", "die", "squares", "version"}
_DISTANCES = {"offset", "offsets", "delta", "deltas", "distance", "distances", "steps"}
_OF_TITLES = {"my", "our", "the", "board", "game", "goose", "jumps", "list"}
_OF_OTHER_RULES = {"again", "miss", "skip", "wait", "turn", "turns", "pay", "take", "only", "unless", "chance"}
_OF_OTHER_RULES |= {"throw", "roll", "probability"}
_KNOWN = {*_ROLES, *_KINDS, *_SQUARE_WORDS, *KIND_LABELS, *_FILLERS}


def words_in(text: str) -> list[str]:
    """The words in small letters. `snakeHead` and `snake_head` are two words each."""
    return re.findall(r"[^\W\d_]+|[🐍🪜]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def has_only_known_words(text: str) -> bool:
    return _KNOWN.issuperset(words_in(text))


def is_about_the_game(text: str) -> bool:
    """As in "Ages 5 to 10"."""
    return not _ABOUT_THE_GAME.isdisjoint(words_in(text))


def speaks_of_distances(text: str) -> bool:
    return not _DISTANCES.isdisjoint(words_in(text))


def reads_as_a_title(text: str) -> bool:
    """As in "Our board", unlike "Arrival Departure", whose two words may name two columns."""
    return not _OF_TITLES.isdisjoint(words_in(text)) or bool(re.search(r"['’]s\b", text))


def speaks_of_other_rules(text: str) -> bool:
    """As in "3 -> 12, and throw again"."""
    return not _OF_OTHER_RULES.isdisjoint(words_in(text))


def is_a_count(name: str) -> bool:
    """Whether a column holds no square, though its name has a role's word, as "Squares to go back" has."""
    found = words_in(name)
    after_to = found[found.index("to") + 1 :] if "to" in found[1:] else []
    return speaks_of_distances(name) or bool(after_to and after_to[-1] not in {*_ROLES, *_SQUARE_WORDS, "number"})


def kinds_in(text: str) -> set[Kind]:
    words = words_in(text)
    if len(words) == 1 and words[0] in _INITIALS:
        return {_INITIALS[words[0]]}
    return {_KINDS[word] for word in words if word in _KINDS}


def kind_in(text: str) -> Kind | None:
    """The kind of jump that the text names, if it names just one."""
    kinds = kinds_in(text)
    return kinds.pop() if len(kinds) == 1 else None


def roles_in(text: str) -> list[Role]:
    """The roles that the text names, in order. In "head to tail", the word "to" only joins the other two."""
    roles = [_ROLES[word] for word in words_in(text) if word in _ROLES]
    if len(roles) == 4 and roles[0] == "from":
        del roles[0]
    if len(roles) == 3 and roles[1] == "to":
        del roles[1]
    return list(dict.fromkeys(roles))


def is_square_word(text: str) -> bool:
    """A column such as "Square" or "Land on" has no role, but beside a column "To" it is where a jump begins."""
    return not (_SQUARE_WORDS.isdisjoint(words_in(text)) or roles_in(text))


def is_pair(roles: list[Role]) -> bool:
    return any(sorted(roles) == sorted(pair) for pair in PAIRS)
