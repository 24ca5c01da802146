"""The New board form: its pictures, its faults by field, and the board that it would make."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from goose_markov.errors import TooLargeError
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.values import MAX_DICE, MAX_FACES, MAX_GOAL
from goose_markov.rules.loading.documents import parse_toml
from goose_markov.rules.loading.jumps.placing import JumpListError, Track, place_jumps
from goose_markov.rules.loading.loader import resolve
from goose_markov.rules.variants.new import ListText, new_text
from goose_markov.rules.variants.new_file import assumptions
from goose_markov.rules.variants.templates import TEMPLATES, Template
from goose_markov.runtime.monitor import Monitor
from goose_markov.workbench.catalogue import marks_of
from goose_markov.workbench.messages import Event, Message, Task

_USUAL_LENGTH = 40
_NUMBERS = {
    "length": (MAX_GOAL, f"Give the number of the last square, from 1 to {MAX_GOAL:,}."),
    "dice": (MAX_DICE, f"Give the number of dice, from 1 to {MAX_DICE}."),
    "sides": (MAX_FACES, f"Give the number of sides, from 1 to {MAX_FACES:,}."),
}


class NewBoardForm(Message):
    """Each field as it was typed."""

    title: str
    start_from: Template | Literal["list"]
    jumps: str
    length: str
    dice: str
    sides: str
    has_chosen_dice: bool


def new(task: Task, monitor: Monitor) -> Iterator[Event]:
    """The first event is a sketch, which stands in for what a fault keeps from being known."""
    form = task.arguments(NewBoardForm)
    numbers = {name: _number(getattr(form, name), most) for name, (most, _) in _NUMBERS.items()}
    faults = {name: [remedy] for name, (_, remedy) in _NUMBERS.items() if not numbers[name]}
    goal, dice = numbers["length"], [numbers["sides"]] * numbers["dice"]
    assumes_dice = form.start_from == "list" and dice == [6] and not form.has_chosen_dice
    given = {"title": form.title} | ({} if assumes_dice else {"dice": dice})
    sketches = {name: _sketch(goal or _USUAL_LENGTH, name) for name in TEMPLATES}
    if form.start_from == "list":
        try:
            targets = place_jumps(form.jumps, "", Track(0, goal or MAX_GOAL, goal or MAX_GOAL)).targets
        except JumpListError as error:
            faults["jumps"] = error.faults
        else:
            highest = max(*targets, *targets.values())
            squares = {origin: {"goto": target} for origin, target in targets.items()}
            sketches["list"] = resolve({"goal": goal or min(highest + 1, MAX_GOAL), "dice": [6], "squares": squares})
            if not goal:
                faults["length"].append(f"Your list goes as far as square {highest}.")
    chosen = sketches.get(form.start_from, sketches["plain"])
    yield {
        "pictures": {name: marks_of(sketch) for name, sketch in sketches.items()},
        "assumed": assumptions(chosen, given, is_from_list=form.start_from == "list"),
    }
    yield {"faults": faults} if faults else _board(form, goal, given)


def _sketch(goal: int, template: str) -> Ruleset:
    return resolve({"goal": goal, "dice": [6]} | TEMPLATES[template](0, goal))


def _board(form: NewBoardForm, goal: int, given: Mapping[str, Any]) -> Event:
    template, listed = ("plain", ListText(form.jumps, "")) if form.start_from == "list" else (form.start_from, None)
    cautions: list[str] = []
    try:
        text = new_text(goal, template, listed, {"overrides": given}, Monitor(on_warning=cautions.append))
    except TooLargeError:
        return {"faults": {"sides": ["So long a board is too large to work out with such dice. Use smaller ones."]}}
    return {"text": text, "assumed": parse_toml(text, "")["assumed"], "cautions": cautions}


def _number(text: str, most: int) -> int:
    """A whole number from 1 to `most`, or else 0."""
    digits = re.sub(r"(?<=\d),(?=\d{3}$)", "", text.strip())
    return int(digits) if digits.isdecimal() and len(digits) < 10 and int(digits) <= most else 0
