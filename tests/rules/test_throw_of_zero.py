"""A throw that adds up to 0 is no move. The figures are worked out by hand."""

from fractions import Fraction
from pathlib import Path

import pytest

import goose_markov as gm

ZERO_PAYS = Path(__file__).parents[1] / "data" / "faults" / "zero-pays.toml"
COIN = {"goal": 2, "dice": [[0, 1]]}
LANDS_ANEW = {"total": 0, "move": "throw", "target_acts": True}


def alone(rules):
    result = gm.analyze(rules, 1, exact=True)
    return result.stakes.pot.exact, result.length.turns.exact, result.length.throws.exact


def test_a_fine_is_paid_once():
    assert alone(ZERO_PAYS) == (1, 4, 4)


@pytest.mark.parametrize(
    ("keys", "pot", "turns", "throws"),
    [
        ({"squares": {1: {"again": True}}}, 0, 3, 4),
        ({"squares": {1: {"wait": 1}}}, 0, 5, 4),
        ({"throws": [{"total": 0, "pay": 1, "wait": 1}], "squares": {1: {"pay": 5}}}, 7, 6, 4),
        ({"throws": [{"total": 0, "again": True}], "squares": {1: {"pay": 5}}}, 5, 2, 4),
        ({"throws": [{"total": 0, "goto": 2}]}, 0, Fraction(3, 2), Fraction(3, 2)),
        ({"throws": [LANDS_ANEW], "squares": {1: {"pay": 1}}}, 2, 4, 4),
        ({"dice": [[1]], "dice_from": {1: [[0, 1]]}, "squares": {1: {"pay": 1}}}, 1, 3, 3),
    ],
)
def test_only_a_throw_rule_acts(keys, pot, turns, throws):
    assert alone(COIN | keys) == (pot, turns, throws)


def test_nobody_is_met():
    rules = COIN | {"meeting": {"rule": "relieve", "mover_pays": 1}}
    assert gm.analyze(rules, start=[1, 1], exact=True).stakes.pot.exact == 0


def test_the_trace_and_the_rules_say_so(cli):
    assert "throws 0 from 1, stays put." in "".join(gm.trace(ZERO_PAYS, 1, seed=seed) for seed in range(9))
    assert "A throw of 0 is no move." in " ".join(cli("show", ZERO_PAYS).stdout.split())
    assert "no move" not in cli("show", "laurie").stdout


def test_the_hash_is_not_that_under_which_results_of_the_other_game_were_stored():
    assert gm.load(ZERO_PAYS).hash[:16] != "e49a0afcc86b69fd"
    assert gm.load({"goal": 2, "dice": [2], "dice_from": {1: [[0, 1]]}}).hash[:16] != "bc8e405a1f35cdff"
    assert gm.load({"goal": 2, "dice": [{0: 0, 1: 1}]}).hash[:16] == "4a8d5e10a37b1f3e"


def test_check_names_a_simulator_that_lands_anew():
    games = gm.simulate(gm.load(ZERO_PAYS, overrides={"throws": [LANDS_ANEW]}), 1, 2000, seed=1)
    assert gm.check(games, ZERO_PAYS, 1).diagnosis[0].text == "a throw of 0 sets off the player's own square again"
