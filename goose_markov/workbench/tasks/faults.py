"""A board's faults as the page shows them: in the forms' words, each with the field that it belongs beside."""

import re
from collections.abc import Sequence
from typing import Any

from goose_markov.errors import Fault
from goose_markov.rules.language.patch import Document, get
from goose_markov.rules.variants.fitting import fitted, path_of
from goose_markov.rules.wording.captions import BLANK
from goose_markov.rules.wording.entries import field_name
from goose_markov.rules.wording.forms import Location, forms
from goose_markov.support.text import capitalized, listing, one_line, shorten

_UNFILLED = "Fill in the blank."


def shown_fault(fault: str, document: Document | None, file_name: str) -> dict[str, Any]:
    """A fault that no form can mend has no `field`. It is told as the command line tells it, under the TOML."""
    location = _location(fault)
    if location and document and isinstance(fault, Fault):
        words = _UNFILLED if _is_unfilled(fault) else capitalized(fault.in_form)
        where = _place(location, document)
        return {"field": field_name(location.path), "place": where, "words": words, "falls_off": fault.falls_off}
    line = re.search(r"not valid TOML: .*\bline (\d+)", fault)
    return {"place": "In the TOML", "words": fault.removeprefix(f"{file_name}: "), "line": line and int(line[1])}


def falling_off(faults: Sequence[str], document: Document) -> dict[str, Any] | None:
    """What the edit "fit" would drop, if anything: a line for each place, and the choices of readings."""
    by_place: dict[str, list[str]] = {}
    for fault in faults:
        if isinstance(fault, Fault) and fault.falls_off and (location := _location(fault)):
            by_place.setdefault(_place(location, document), []).append(_rule(location, fault))
    if not by_place:
        return None
    lines = [place if "" in rules else f"{place}: {listing(rules)}" for place, rules in by_place.items()]
    kept, doubts, lost = fitted(document).table, document.table.get("readings"), {}
    for name, doubt in doubts.items() if isinstance(doubts, dict) else ():
        choices = get(doubt, ("choices",)) or ()
        if gone := [choice for choice in choices if get(kept, ("readings", name, "choices", choice)) is None]:
            lost[name] = gone
            answers = listing(f"“{choice.replace('-', ' ')}”" for choice in gone)
            lines.append(f"Readings: {answers}, for “{doubt.get('question') or name}”")
    return {"lines": lines, "choices": lost}


def _is_unfilled(fault: Fault) -> bool:
    """The page writes a question mark for a blank that is still empty."""
    return fault.value in ("?", "-?", ["?"])


def _location(fault: str) -> Location | None:
    return forms().locate(path_of(fault)) if isinstance(fault, Fault) else None


def _place(location: Location, document: Document) -> str:
    if location.path[0] != forms().squares_key:
        return forms().topic(location.path)
    number = str(location.path[1])
    name = get(document.table, (forms().squares_key, number, "name"))
    return f"Square {number} ({shorten(one_line(name), 40)})" if isinstance(name, str) else f"Square {number}"


def _rule(location: Location, fault: Fault) -> str:
    """The words for what falls off, or none if a whole square does."""
    if location.field is None:
        return ""
    if location.field.kind == "dice by square":
        return f"the dice from square {fault.key[-1]} on"
    if location.field.kind == "list":
        return str(fault.value)
    entry = str(fault.value).lower()
    phrases = {phrase.entry: phrase.words for phrase in location.field.phrases}
    sign = "-" if entry.startswith("-") and f"-{BLANK}" in phrases else ""
    words = phrases.get(entry) or phrases.get(sign + BLANK, location.field.offer)
    return f"“{words.replace(BLANK, entry.removeprefix(sign))}”"
