"""What is refused although each value is valid alone: keys that contradict each other or leave the board."""

from typing import Any

from goose_markov.rules.language import values as readers
from goose_markov.rules.language.dice import ways_to_show, weights_of
from goose_markov.rules.language.keys import keys_of
from goose_markov.rules.language.model import Effect, Square
from goose_markov.rules.language.patch import KeyPath, Table, get
from goose_markov.rules.loading.schema import Checker
from goose_markov.support.text import listing

MAX_LAPS = 100
"""How often one throw or one `move` may go round a track that wraps."""
_EFFECT = keys_of(Effect)
_DESCRIPTIVE = [name for name, key in keys_of(Square).items() if not (key.group or key.holds_tables)]
_PUSH_KEYS = {"other_goto", "other_move"}
_EXCLUSIVE = {
    ("move", "goto"): "You cannot both go to a square and move by some squares.",
    ("again", "wait"): "You cannot both throw again and wait.",
    **{("out", name): "A player who is out cannot move, wait or throw." for name in ("goto", "move", "wait", "again")},
}


def check_consistency(values: Table, checker: Checker) -> None:
    """Note the faults of `values`, which are what `checker` could read of its document."""
    _Consistency(values, checker).check()


class _Consistency:
    """A key whose value could not be read is missing from `values`, and no fault that depends on it is noted."""

    def __init__(self, values: Table, checker: Checker) -> None:
        self.values, self.checker, self.raw = values, checker, checker.document.table
        self.start: int = values.get("start", 0)
        self.goal: int | None = values.get("goal")
        self.end: int | None = values.get("track_end") if "track_end" in self.raw else self.goal
        self.geese = set(get(values, ("geese", "squares")) or ()) - {None}

    def check(self) -> None:
        self._check_track()
        self._check_dice()
        meeting = self.values.get("meeting", {})
        if meeting.get("trigger") == "pass" and meeting.get("rule") not in ("swap", "restart"):
            self.checker.fault(
                ("meeting", "trigger"),
                "pass",
                'this needs meeting.rule to be "swap" or "restart".',
                "This works only where players change places, or the other goes back to the start.",
            )
        self._check_push(("meeting",), meeting)
        for number, square in self.values.get("squares", {}).items():
            self._check_square(number, square)
            self._check_push(("squares", str(number), "meeting"), square.get("meeting", {}))
        self._check_opening()
        for key, rule, raw in self._items(("throws",)):
            self._check_effect(key, rule, raw)
            for origin in rule.get("from", ()):
                self._check_on_board((*key, "from"), origin)

    def _items(self, key: KeyPath) -> list[tuple[KeyPath, Table, Table]]:
        """Each table of a list that could be read: its key, its values, and the table as it was written."""
        read: Any = self.values
        for part in key:
            read = read.get(int(part) if part.lstrip("-").isdecimal() else part, {})
        pairs = enumerate(zip(read, get(self.raw, key) if read else (), strict=True))
        return [((*key[:-1], f"{key[-1]}[{at}]"), item, raw) for at, (item, raw) in pairs if isinstance(item, dict)]

    def _check_on_board(self, key: KeyPath, square: Any, shown: Any = None) -> None:
        if isinstance(square, int) and not self.start <= square <= (self.end or square):
            remedy = f"Squares run from {self.start} to {self.end or 'the goal'}."
            value = square if shown is None else shown
            in_form = f"There is no square {square}. {remedy}"
            self.checker.fault(key, value, f"off the board. {remedy}", in_form, falls_off=True)

    def _check_track(self) -> None:
        fault = self.checker.fault
        for name, example in (("goal", "63"), ("dice", "[6, 6]")):
            if name not in self.raw:
                fault((name,), None, f"this key is required. Add, for example, {name} = {example}.", "Fill this in.")
        if self.goal and self.start >= self.goal:
            fault(("start",), self.start, f"players must begin below the goal, {self.goal}. Give a lower square.")
            self.start = 0
        if self.goal and self.end and self.end < self.goal:
            fault(("track_end",), self.end, f"the track must reach the goal. Give {self.goal} or more, or remove this.")
            self.end = self.goal
        self._check_on_board(("overshoot",), self.values.get("overshoot"))
        for goose in sorted(self.geese):
            if goose == self.goal or not self.start < goose <= (self.end or goose):
                squares = f"from {self.start + 1} to {self.end or 'the end of the track'}"
                problem = f"no place for a goose. Use squares {squares}, but not the goal."
                fault(("geese", "squares"), goose, problem, f"Square {goose} is {problem}", falls_off=True)

    def _check_dice(self) -> None:
        thrown: dict[KeyPath, Any] = {("dice",): self.values.get("dice", ())}
        for square, dice in self.values.get("dice_from", {}).items():
            key: KeyPath = ("dice_from", str(square))
            self._check_on_board(key, square, get(self.raw, key))
            thrown[key] = dice
        for key, dice in thrown.items():
            self._check_laps(key, get(self.raw, key), sum(max(weights_of(die)) for die in dice))

    def _check_laps(self, key: KeyPath, shown: Any, squares: int) -> None:
        if self.values.get("overshoot") == "wrap" and self.end:
            most = min(MAX_LAPS * (self.end - self.start), readers.MAX_DISTANCE)
            if squares > most:
                limit = f"{MAX_LAPS} laps, or {readers.MAX_DISTANCE:,} squares"
                self.checker.fault(
                    key,
                    shown,
                    f'with "wrap", this goes past the limit of {limit}. Go at most {most:,}.',
                    f"This goes round the board too often. Go at most {most:,} squares.",
                )

    def _check_square(self, number: int, square: Table) -> None:
        key, fault = ("squares", str(number)), self.checker.fault
        raw, used = get(self.raw, key), _in_use(square)
        self._check_on_board(key, number, raw)
        role = {self.start: "the start", self.goal: "the goal"}.get(number, "a goose" if number in self.geese else None)
        for name in used:
            if role and name not in _DESCRIPTIVE:
                problem = f"square {number} is {role}, which takes only {listing(_DESCRIPTIVE)}. Remove this."
                in_form = f"Square {number} is {role}, so it can have no rule of its own. Remove this."
                fault((*key, name), raw[name], problem, in_form, falls_off=number == self.goal)
        self._check_effect(key, square, raw, on_square=True)
        if square.get("wait") == "company":
            for name in used.keys() & {"goto", "move", "release"}:
                fault(
                    (*key, "wait"),
                    "company",
                    f'a square cannot have both "company" and {name}. Remove one.',
                    "This cannot go with a jump, or with being freed by a player who goes by. Remove one.",
                )
        if "draw" in square:
            for name in (name for name in used if name in _EFFECT):
                fault(
                    (*key, name),
                    raw[name],
                    "this cannot stand beside draw. Put it into each of the drawn effects.",
                    "On a square with a draw, put this into each of the draw’s outcomes.",
                )
            self._check_draw((*key, "draw"), raw["draw"])

    def _check_push(self, key: KeyPath, keys: Table) -> None:
        """`keys` are those of the general meeting table, or of a square's, which falls back on the general one."""
        fault, target = self.checker.fault, keys.get("other_goto")
        self._check_on_board((*key, "other_goto"), target)
        if target is not None and target == self.goal:
            fault((*key, "other_goto"), target, "nobody is pushed onto the goal. Give another square.", falls_off=True)
        if keys.keys() >= _PUSH_KEYS:
            fault(
                (*key, "other_move"),
                keys["other_move"],
                "a push cannot have both this and other_goto. Remove one.",
                "A push goes either to a square or by some squares. Remove one.",
            )
        given = (get(self.raw, (*table, name)) for table in (key, ("meeting",)) for name in _PUSH_KEYS)
        if keys.get("rule") == "push" and all(value is None for value in given):
            fault(
                (*key, "rule"),
                "push",
                'say where the other goes. Add other_goto = "start", or other_move = -3.',
                "Add where the other player is pushed to.",
            )

    def _check_draw(self, key: KeyPath, raw: list[Any]) -> None:
        options = self._items(key)
        for option in options:
            self._check_effect(*option)
        if len(options) == len(raw) and all(("weight" in read) == ("weight" in given) for _, read, given in options):
            try:
                readers.check_weights([read.get("weight", 1) for _, read, _ in options])
            except ValueError as problem:
                self.checker.fault(key, raw, str(problem), readers.in_form(problem))

    def _check_effect(self, key: KeyPath, effect: Table, raw: Table, *, on_square: bool = False) -> None:
        used, fault = _in_use(effect), self.checker.fault
        self._check_on_board((*key, "goto"), effect.get("goto"))
        if isinstance(effect.get("move"), int):
            self._check_laps((*key, "move"), effect["move"], effect["move"])
        for (one, other), why in _EXCLUSIVE.items():
            if one in used and other in used:
                fault(
                    (*key, one),
                    raw[one],
                    f"an effect cannot have both {one} and {other}. Remove one.",
                    f"{why} Remove one.",
                )
        if "target_acts" in used and not raw.keys() & {"goto", "move", "draw"}:
            fault(
                (*key, "target_acts"),
                raw["target_acts"],
                "there is no jump here. Add goto or move, or remove this.",
                "This rule sends you nowhere. Add where you go, or remove this.",
            )
        if effect.get("wait") == "company" and not on_square:
            fault(
                (*key, "wait"),
                "company",
                'this stands only directly on a square. Use "relief" or a number of turns.',
                "Only a square itself can hold a player who is alone there. Choose another wait.",
            )

    def _check_opening(self) -> None:
        seen, fault = set(), self.checker.fault
        dice = self.values.get("dice_from", {}).get(self.start) or self.values.get("dice")
        for key, throw, raw in self._items(("opening", "throws")):
            if "faces" not in raw or "goto" not in raw:
                fault(
                    key,
                    raw,
                    "give both keys, as in { faces = [6, 3], goto = 26 }.",
                    "Say both which faces are thrown and where they lead.",
                )
            self._check_effect(key, throw, raw)
            if (faces := throw.get("faces")) is None:
                continue
            if faces in seen:
                fault((*key, "faces"), raw["faces"], "this throw is listed twice, in some order. Remove one.")
            elif dice and not ways_to_show([weights_of(die) for die in dice], faces):
                fault((*key, "faces"), raw["faces"], "the dice cannot show this. Give one face of each die.")
            seen.add(faces)


def _in_use(table: Table) -> Table:
    """The table without those of an effect's keys that are at their default, since these count as absent."""
    return {name: value for name, value in table.items() if name not in _EFFECT or value != _EFFECT[name].default}
