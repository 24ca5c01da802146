"""A ruleset as a program: a list of rules, each with a trigger, a condition, actions, and the key that it came from.

`lowering.py` makes the program, and `walk.py` and `meeting.py` run it. The file's many keys come down to the few kinds
of action here, so a key that only combines them needs no new code to play.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import Literal

from goose_markov.rules.language.dice import DiceSet, Throw

Cause = int | Literal["meeting", "throw", "geese", "overshoot"]
"""What a payment is booked under: a square's number, or a general rule."""

Party = Literal["mover", "pot", "met", "others"]
"""Who pays or is paid. "met" is each player whom the mover meets, and "others" each other player who is not out."""

Mark = Literal["goose", "miss turns", "held", "throw again", "pay", "receive", "out", "chance", "freed if passed"]
"""The symbols by which a picture shows a square's actions."""


@dataclass(frozen=True)
class Action:
    key: str
    """The dotted key that asks for it, such as `squares.6.pay`."""

    @property
    def mark(self) -> Mark | None:
        """Every kind of action must say how it is pictured. A jump has an arrow, and so no symbol."""
        raise NotImplementedError(f"no picture of {self}")


@dataclass(frozen=True)
class Pay(Action):
    amount: Fraction
    payer: Party
    payee: Party
    cause: Cause

    @property
    def mark(self) -> Mark:
        return "receive" if self.payee == "mover" else "pay"


@dataclass(frozen=True)
class Jump(Action):
    """Go to a square. If it `acts`, arrive there as after a throw, and else only rest there."""

    target: int
    acts: bool
    mark = None


@dataclass(frozen=True)
class Advance(Action):
    """Go on by `squares` plus `throws` times the sum of the dice. Both may be negative. `acts` is as for a jump."""

    squares: int
    throws: int
    acts: bool
    mark = None


class Out(Action):
    """The mover leaves the game."""

    mark = "out"


@dataclass(frozen=True)
class Draw(Action):
    """One of the rules is drawn by its chance, and applied."""

    options: tuple[tuple[Fraction, "Rule"], ...]
    mark = "chance"


class Return(Action):
    """The move is void: rest on the origin, and meet nobody."""

    mark = None


class Hop(Action):
    """Move by the step once more, as from a goose."""

    mark = "goose"


class StopGeese(Action):
    """Geese are plain squares for the rest of this throw."""

    mark = None


class CountBack(Action):
    """Count the surplus back from the end of the track."""


class Wrap(Action):
    """Go on from the start by the surplus."""


class TurnBack(Action):
    """The step points backward for the rest of this throw."""


@dataclass(frozen=True)
class Miss(Action):
    turns: int
    mark = "miss turns"


class Hold(Action):
    """Be held until another player brings relief."""

    mark = "held"


class HoldAlone(Action):
    """Be held for as long as no other player is on the square."""

    mark = "held"


class Release(Action):
    """Whoever waits on the square is freed when another player goes by."""

    mark = "freed if passed"


class Again(Action):
    mark = "throw again"


@dataclass(frozen=True)
class Meet(Action):
    kind: str
    """A word such as "swap". `play/meeting.py` says what each does."""


@dataclass(frozen=True)
class Push(Action):
    """Where a push takes the player who is met: to `target`, or if that is None, on by `squares`."""

    target: int | None
    squares: int = 0


Afterwards = Miss | Hold | Again
"""The actions that are only noted during a move. The last one takes effect when the mover has come to rest."""


class Trigger(Enum):
    THROW = "the dice have fallen, and the mover is still on the origin"
    NO_MOVE = "the dice add up to 0, and no throw rule takes the mover anywhere"
    OVERSHOOT = "a move goes past the end of the track"
    GOOSE = "a move stops on a square while geese count"
    LANDING = "a move stops on a square, and no goose carries it on"
    DRAW = "a landing has drawn this effect"
    MEETING = "the mover comes to rest beside another player"
    PASSING = "the mover has gone by a player who is not waiting"
    STANDING = "a player is on a square, however they came there"
    MISSED_TURN = "a player who is waiting has the turn"

    __hash__ = object.__hash__  # that of Enum is written in Python, and a board asks for it hundreds of times


@dataclass(frozen=True)
class Condition:
    """Every part must hold. A part that is None always does."""

    squares: frozenset[int] | None = None
    """Where the trigger happens. For a throw, that is the origin."""
    faces: tuple[int, ...] | None = None
    first_throw: bool = False
    totals: frozenset[int] | None = None
    double: bool = False
    from_nth: int = 1

    def holds_at(self, square: int, fresh: bool, nth: int) -> bool:
        """The part that does not depend on the dice, for a turn's `nth` throw. A `fresh` player has not thrown yet."""
        on_square = self.squares is None or square in self.squares
        return on_square and (fresh or not self.first_throw) and nth >= self.from_nth

    def holds_for(self, throw: Throw) -> bool:
        shows = self.faces in (None, throw.faces) and (throw.is_double or not self.double)
        return shows and (self.totals is None or throw.total in self.totals)


@dataclass(frozen=True, eq=False)
class Rule:
    trigger: Trigger
    condition: Condition
    actions: tuple[Action, ...]
    key: str
    """Such as `squares.6`, `geese` or `opening.throws[0]`."""

    @cached_property
    def uses_the_throw(self) -> bool:
        """Whether it matters by which throw the mover came to set it off."""
        return self.has(Hop) or any(isinstance(action, Advance) and action.throws for action in self.actions)

    @cached_property
    def payments(self) -> tuple[Pay, ...]:
        return tuple(action for action in self.actions if isinstance(action, Pay))

    def has(self, kind: type[Action]) -> bool:
        return kind in map(type, self.actions)

    @property
    def meeting_kind(self) -> str:
        return next((action.kind for action in self.actions if isinstance(action, Meet)), "share")

    def unused_at_meeting(self) -> tuple[list[Action], str]:
        """The actions of a meeting's rule that have no effect even if it happens, and the reason, if there is one."""
        if self.only_shares:
            unused = [action for action in self.actions if not isinstance(action, Meet)]
            return unused, 'under the rule "share" nothing happens at a meeting'
        pushes = [action for action in self.actions if isinstance(action, Push) and self.meeting_kind != "push"]
        return [*pushes], 'it needs the rule "push"' if pushes else ""

    @property
    def only_shares(self) -> bool:
        return self.meeting_kind == "share"


PLAIN_LANDING = Rule(Trigger.LANDING, Condition(), (), "")
MISSED_TURN = Rule(Trigger.MISSED_TURN, Condition(), (), "")
NO_MOVE = Rule(Trigger.NO_MOVE, Condition(), (Return(""),), "")
"""These three stand in the record of a move where no rule of the file applies."""


@dataclass(frozen=True, eq=False)
class Program:
    """Of the rules with one trigger, only the first whose condition holds applies."""

    start: int
    goal: int
    track_end: int
    ante: Fraction
    dice_sets: Mapping[int, DiceSet]
    """The dice, by the first square on which they are thrown, in rising order."""
    rules: tuple[Rule, ...]

    @property
    def squares(self) -> range:
        return range(self.start, self.track_end + 1)

    @property
    def walks(self) -> int:
        """The number of pairs of a square and a throw, which is the measure of a board's size."""
        return self.track_end * max(len(dice_set.throws) for dice_set in self.dice_sets.values())

    @cached_property
    def counted_throws(self) -> int:
        """How many of a turn's throws the rules count. After that many, each further throw is like the last."""
        return max(rule.condition.from_nth for rule in self.rules) - 1

    def dice_at(self, square: int) -> DiceSet:
        if len(self.dice_sets) == 1:
            return self.dice_sets[self.start]
        return self.dice_sets[max(first for first in self.dice_sets if first <= square)]

    def has(self, kind: type[Action]) -> bool:
        return any(rule.has(kind) for rule in self.rules)

    def on(self, trigger: Trigger) -> list[Rule]:
        return self._by_trigger[trigger]

    def by_square(self, trigger: Trigger) -> dict[int, Rule]:
        """The rule that applies on each square that a condition names, in the order of the squares."""
        named = {square: rule for rule in reversed(self.on(trigger)) for square in rule.condition.squares or ()}
        return dict(sorted(named.items()))

    def general(self, trigger: Trigger) -> Rule | None:
        """The rule that applies on all other squares."""
        return next((rule for rule in self.on(trigger) if rule.condition.squares is None), None)

    def actions_on_squares(self) -> Iterator[tuple[int, Action]]:
        """What a picture of the board shows: each action that belongs to a square, with that square."""
        for trigger in (Trigger.GOOSE, Trigger.LANDING, Trigger.DRAW, Trigger.STANDING):
            for rule in self.on(trigger):
                for square in sorted(rule.condition.squares or ()):
                    yield from ((square, action) for action in rule.actions)

    @cached_property
    def payments(self) -> tuple[Pay, ...]:
        """Every payment, listed once, though the general stakes of a meeting may stand in many rules."""
        return tuple({pay.key: pay for rule in self.rules for pay in rule.payments}.values())

    @cached_property
    def _by_trigger(self) -> dict[Trigger, list[Rule]]:
        found = defaultdict(list)
        for rule in self.rules:
            found[rule.trigger].append(rule)
        return found
