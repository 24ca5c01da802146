"""What a picture of a board has to show, read from its program: names, pictures, symbols and arrows."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from goose_markov.rules.language.model import Geese, Ruleset
from goose_markov.rules.language.program import Action, Advance, Jump, Program, Trigger
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.wording import narration

_LEAST_SNAKES = 2
_BARE_JUMPS = 0.8
"""On a snakes board, at least this share of the squares that act do nothing but jump."""
_GOOSE = re.compile(
    r"""\b(?: goose | geese | gosling | gander | oies? | oca | ocas | oche | ocha | occha | oques | auca | gans[ao]?s?
    | ganzen | gansje | g(?:ä|ae)nse | gås(?:en|a)? | gäss | gæs | gjess | hanhi | gęś | gęsi | hus[ay]? | guska | liba
    | lúd | gâscă | kaz | anser | гус[ьи] | гуска | χήνα | אווז | إوزة )\b | [鵝鹅] | ガチョウ | 거위""",
    re.IGNORECASE | re.VERBOSE,
)
"""A word for a goose, in the languages in which the game is most often printed."""


class Arrow(NamedTuple):
    origin: int
    target: int


@dataclass(frozen=True)
class Markings:
    """What a picture of a board shows. The dicts are keyed by square, and leave out the squares that have nothing."""

    program: Program
    names: dict[int, str]
    marks: dict[int, list[str]]
    captions: dict[int, list[str]]
    jumps: list[Arrow]
    openings: list[Arrow]
    """The jumps that a throw from the start can bring."""
    geese: Geese
    pictures: dict[int, str]
    wordings: dict[int, str]

    @property
    def is_snakes_board(self) -> bool:
        ladders = sum(target > origin for origin, target in self.jumps)
        jumping = {origin for origin, _ in self.jumps}
        are_bare = len(jumping - self.marks.keys()) >= _BARE_JUMPS * len(jumping | self.marks.keys())
        return are_bare and min(ladders, len(self.jumps) - ladders) >= _LEAST_SNAKES


def is_goose(name: str) -> bool:
    """Whether a square that repeats a move, and has this name, is to be drawn as a goose."""
    return bool(_GOOSE.search(name))


def markings_of(rules: Ruleset) -> Markings:
    program = lower(rules)
    marks: defaultdict[int, list[str]] = defaultdict(list)
    captions: defaultdict[int, list[str]] = defaultdict(list)
    jumps = [arrow for square, action in program.actions_on_squares() for arrow in _arrows(program, square, action)]
    # The possible results of a draw are not shown on its square, where they would look certain.
    for trigger in (Trigger.GOOSE, Trigger.LANDING, Trigger.STANDING):
        for square, rule in program.by_square(trigger).items():
            for action in rule.actions:
                if action.mark and action.mark not in marks[square]:
                    marks[square].append(action.mark)
            captions[square] += filter(None, (narration.caption(action, program.start) for action in rule.actions))
    from_start = [rule for rule in program.on(Trigger.THROW) if program.start in (rule.condition.squares or ())]
    openings = [
        arrow for rule in from_start for each in rule.actions for arrow in _arrows(program, program.start, each)
    ]
    pictures = dict.fromkeys(rules.geese.squares, rules.geese.picture) if rules.geese.picture else {}
    return Markings(
        program,
        narration.names(rules),
        dict(marks),
        dict(captions),
        jumps=list(dict.fromkeys(jumps)),
        openings=sorted(set(openings)),
        geese=rules.geese,
        pictures=pictures | {number: square.picture for number, square in rules.squares.items() if square.picture},
        wordings={number: square.wording for number, square in rules.squares.items() if square.wording},
    )


def _arrows(program: Program, square: int, action: Action) -> list[Arrow]:
    """The arrow for an action. There is none if its target depends on the throw or on the rule for an overshoot."""
    target = square
    if isinstance(action, Jump):
        target = action.target
    elif isinstance(action, Advance) and not action.throws:
        target = max(square + action.squares, program.start)
    return [Arrow(square, target)] if target != square and target <= program.track_end else []
