"""A board without the keys that are at fault, such as those that fall off it when it is shortened."""

import re
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from goose_markov.errors import Fault, RulesetError
from goose_markov.rules.language.patch import Document, Table, get
from goose_markov.rules.loading.loader import load, resolve
from goose_markov.rules.wording.forms import FieldPath

_MOST_PASSES = 30
"""Dropping one key can put another at fault, and one pass finds only so many faults."""


def path_of(fault: Fault) -> FieldPath:
    """A fault's key, with each position in a list as a number of its own."""
    path: list[str | int] = []
    for part in fault.key:
        row = re.fullmatch(r"(\w+)\[([0-9]+)\]", part)
        path += [row[1], int(row[2])] if row else [part]
    return path


def _faults_of(document: Document, read: Callable[..., object], readings: dict[str, str] | None = None) -> list[str]:
    try:
        read(document, readings=readings)
    except RulesetError as error:
        return list(error.faults)
    return []


def without_faulty_keys(document: Document) -> Document:
    """As much of a board as can be read, to draw it by. Any die will do for that, but without a goal it is refused."""
    readable = _dropping(document, lambda fault: True)
    return _dropping(replace(readable, table={"dice": [6]} | readable.table), lambda fault: True)


def fitted(document: Document) -> Document:
    """The board without what falls off it. A reading's choice that this breaks goes too. Other faults are left."""
    fitting = _dropping(document, lambda fault: fault.falls_off)
    fitting = replace(fitting, table=_without_bare_names(fitting.table, document.table))
    table = deepcopy(fitting.table)
    # Only `load` finds a walk that never ends. If the board itself has one, no choice is to be blamed for it.
    read = resolve if _faults_of(fitting, load) else load
    known = set(_faults_of(fitting, read))
    doubts = table.get("readings")
    for name, doubt in list(doubts.items()) if isinstance(doubts, dict) else ():
        choices = get(doubt, ("choices",))
        for choice in list(choices) if isinstance(choices, dict) else ():
            if not known.issuperset(_faults_of(fitting, read, {name: choice})):
                del choices[choice]
        if choices == {}:
            del table["readings"][name]
    return replace(document, table=table)


def _without_bare_names(table: Table, before: Table) -> Table:
    """A square that has lost its only rule must not go on being called "Ladder"."""
    squares = table.get("squares")
    if not isinstance(squares, dict):
        return table
    bare = {at for at, keys in squares.items() if keys != before["squares"][at] and keys.keys() <= {"name"}}
    return table | {"squares": {at: keys for at, keys in squares.items() if at not in bare}}


def _dropping(document: Document, is_dropped: Callable[[Fault], bool]) -> Document:
    for _ in range(_MOST_PASSES):
        faults = [fault for fault in _faults_of(document, resolve) if isinstance(fault, Fault) and is_dropped(fault)]
        table = _without(document.table, faults)
        if table == document.table:
            break
        document = replace(document, table=table)
    return document


_GONE = object()
"""Stands in for what is dropped until all is marked, so that positions in lists stay as the faults give them."""


def _without(table: Table, faults: Iterable[Fault]) -> Table:
    table = deepcopy(table)
    for fault in faults:
        _mark(table, path_of(fault), fault.value)
    swept: Table = _swept(table)
    return swept


def _mark(table: Table, path: FieldPath, value: object) -> None:
    holders: list[Any] = [table]
    try:
        for part in path:
            holders.append(holders[-1][part])
    except (LookupError, TypeError):  # it is missing, or lies within something that is marked already
        return
    found = holders.pop()
    if isinstance(found, list) and value in found:
        found[:] = [each for each in found if each != value]
        if found or len(path) < 3:
            return
    # A rule for a throw would mean something else without one of its keys, so it goes whole. An outcome of a draw
    # stays, so that the others keep their chances.
    if len(path) > 2 and isinstance(path[-2], int) and path[-3] == "throws":
        holders[-2][path[-2]] = _GONE
        return
    holders[-1][path[-1]] = _GONE
    if path[-1] == "goto" and "target_acts" in holders[-1]:
        holders[-1]["target_acts"] = _GONE


def _swept(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _swept(inner) for name, inner in value.items() if inner is not _GONE}
    return [_swept(inner) for inner in value if inner is not _GONE] if isinstance(value, list) else value
