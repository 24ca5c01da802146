"""Every solver tells its monitor what it is doing, and warns through it."""

import pytest

import goose_markov as gm
from goose_markov.chain import limits
from goose_markov.runtime.monitor import Monitor

LONERS = {"goal": 9, "dice": [3], "squares": {4: {"pay": 1, "wait": 1}}}
POND = {**LONERS, "meeting": {"rule": "swap", "mover_pays": 1}}


@pytest.mark.parametrize(
    ("call", "small_states", "label"),
    [
        (lambda monitor: gm.compile(POND, monitor=monitor), 10**6, "Listing the positions"),
        (lambda monitor: gm.analyze(POND, exact=True, monitor=monitor), 10**6, "Finding the fractions"),
        (lambda monitor: gm.analyze(POND, digits=20, monitor=monitor), 10**6, "Refining the figures"),
        (lambda monitor: gm.analyze(POND, monitor=monitor), 0, "Working out the winnings"),
        (lambda monitor: gm.analyze(LONERS, monitor=monitor), 0, "Following each player"),
        (lambda monitor: gm.analyze(POND, method="simulation", games=100, monitor=monitor), 0, "Playing 100 games"),
        (lambda monitor: gm.distributions(POND, monitor=monitor), 10**6, "Following the games to their end"),
        (lambda monitor: gm.distributions(POND, monitor=monitor), 0, "Following the games to their end"),
    ],
)
def test_every_solver_reports_to_the_monitor(call, small_states, label, monkeypatch):
    monkeypatch.setattr(limits, "SMALL_STATES", small_states)
    reports = []
    call(Monitor(reports.append))
    assert label in {report.label for report in reports}


def test_a_warning_goes_to_the_monitor():
    heard = []
    result = gm.analyze(POND, tolerance=1e-30, monitor=Monitor(on_warning=heard.append))
    assert "did not reach the tolerance" in heard[0]
    assert tuple(heard) == result.warnings
