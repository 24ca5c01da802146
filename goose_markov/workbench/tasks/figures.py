"""The figures that follow each edit. Each part is sent as soon as it is known."""

import math
from collections.abc import Iterator
from typing import Any, Literal

from goose_markov.analysis.feel import feel
from goose_markov.errors import TooLargeError
from goose_markov.linting.lint import lint
from goose_markov.report import numbers
from goose_markov.report.views.analysis import estimate_sentence, method_sentence
from goose_markov.results.analysis import Analysis, has_stakes
from goose_markov.results.quantity import Quantity
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.play.position import seat_table
from goose_markov.runtime.monitor import Monitor
from goose_markov.solvers.choice import CompiledBoard
from goose_markov.solvers.interface import Goal
from goose_markov.workbench.messages import Event, Task
from goose_markov.workbench.tasks.boards import rules_of

TOLERANCE = 5e-7
"""The page shows four digits at most. From 1e-6 up, guided games would aim for this too, and take minutes."""
_BUDGET = 0.2
"""The share of their usual steps that guided games may spend after each edit."""

Unit = Literal["share", "length", "amount", "gain"]
_PLACES: dict[Unit, int] = {"share": 2, "length": 1, "amount": 2, "gain": 2}


def figures(task: Task, monitor: Monitor) -> Iterator[Event]:
    rules, players = rules_of(task.board), task.options.players
    board, _ = seat_table(rules, players)
    result = CompiledBoard(board, monitor).analysis(Goal(TOLERANCE, method="auto", budget=_BUDGET))
    monitor.warn(*result.warnings)
    yield {"about": {"hash": rules.hash, "players": players, "gaps": rules.gaps, "method": method_sentence(result)}}
    yield from _parts(result)
    findings = lint(rules, players, monitor=monitor).findings
    yield {"lint": [{"severity": each.severity, "code": each.code, "message": each.message} for each in findings]}
    yield _feel(rules, players, monitor)


def estimate(result: Analysis) -> Event:
    """The figures that the page shows until a long proof replaces them."""
    return {"estimate": {"note": estimate_sentence(result), "parts": [event["part"] for event in _parts(result)]}}


def _parts(result: Analysis) -> Iterator[Event]:
    yield _part("odds", _odds(result))
    yield _part("length", _length(result))
    yield _part("stakes", _stakes(result), "" if has_stakes(result) else "No stakes are paid.")


def _odds(result: Analysis) -> list[dict[str, Any]]:
    rows = [_row(f"win_{seat}", f"Seat {seat} wins", odds, "share") for seat, odds in enumerate(result.win, 1)]
    rows.append(_row("deadlock", "Deadlock", result.deadlock, "share"))
    if result.endless.value:
        rows.append(_row("endless", "Endless play", result.endless, "share"))
    return rows


def _length(result: Analysis) -> list[dict[str, Any]]:
    return [_row(unit, unit.capitalize(), length, "length") for unit, length in vars(result.length).items()]


def _stakes(result: Analysis) -> list[dict[str, Any]]:
    if not has_stakes(result):
        return []
    nets = [_row(f"net_{seat}", f"Seat {seat} nets", net, "gain") for seat, net in enumerate(result.stakes.net, 1)]
    return [_row("pot", "Pot", result.stakes.pot, "amount"), *nets]


def _feel(rules: Ruleset, players: int, monitor: Monitor) -> Event:
    try:
        found = feel(rules, players, tolerance=TOLERANCE, monitor=monitor)
    except TooLargeError as error:
        return _part("feel", [], f"Not calculated: {error}")
    rows = [
        _row("idle", "Turns missed", found.idle, "share"),
        _row("lead_changes", "Changes of lead", found.lead_changes, "length"),
        _row("comeback", "Won from behind", found.comeback, "share"),
    ]
    return _part("feel", rows)


def _part(name: str, rows: list[dict[str, Any]], note: str = "") -> Event:
    return {"part": {"name": name, "rows": rows, "note": note}}


def _row(name: str, label: str, quantity: Quantity | None, unit: Unit) -> dict[str, Any]:
    """`value` and `error` are in the unit shown, so that the page can give the change from before."""
    row: dict[str, Any] = {"name": name, "label": label, "places": _PLACES[unit], "text": numbers.figure(None)}
    if quantity is not None:
        row["text"] = numbers.rounded(quantity, _PLACES[unit], percent=unit == "share", signed=unit == "gain")
        if math.isfinite(quantity.value) and not quantity.censored:
            scale = 100 if unit == "share" else 1
            row |= {"value": scale * quantity.value, "error": scale * quantity.error, "is_share": unit == "share"}
    return row
