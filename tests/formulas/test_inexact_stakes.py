"""Bounded and estimated stakes, against `analyze` with the amounts set and against the exact forms."""

import json
import random
import re
from fractions import Fraction
from functools import reduce

import pytest
import sympy
from playable import playable_wide_board

import goose_markov as gm
from goose_markov.solvers.matrix_free import solver

WELLS = {
    "goal": 12,
    "dice": [3],
    "ante": 1,
    "meeting": {"rule": "swap", "mover_pays": 1},
    "squares": {"3": {"pay": 2}, "5": {"wait": "relief", "meeting": {"rule": "share"}}, "8": {"pay_each": 1}},
}

pytestmark = pytest.mark.filterwarnings("ignore::goose_markov.errors.GooseWarning")


def pairs(stakes, truth):
    """Each form, with what it should come to."""
    for name in ("paid", "received", "won", "net"):
        yield from zip(getattr(stakes, name), getattr(truth, name), strict=True)
    yield from ((stakes.pot, truth.pot), (stakes.unclaimed, truth.unclaimed))
    if stakes.side_payments:
        equal = sum(truth.net) / len(truth.net)
        yield stakes.equal_net, equal
        yield from zip(stakes.side_payments, (equal - net for net in truth.net), strict=True)


def at_other_amounts(board, players, seed, /, **how):
    """For each form: its value at random amounts, and what `analyze` gives with those."""
    stakes, rng = gm.formula(board, players, parts="stakes", **how).stakes, random.Random(seed)
    amounts = {symbol: Fraction(rng.randint(1, 99), rng.randint(1, 9)) for symbol in stakes.keys}
    changed = json.loads(json.dumps(board))
    for symbol, key in stakes.keys.items():
        *path, last = re.findall(r"\w+", key)
        table = reduce(lambda table, name: table[int(name) if isinstance(table, list) else name], path, changed)
        table[last] = str(amounts[symbol])
    for form, truth in pairs(stakes, gm.analyze(changed, players).stakes):
        if truth is not None:
            yield form.subs(amounts), truth


def overlap(found, truth):
    return found.low <= truth.high and truth.low <= found.high


@pytest.mark.parametrize("seed", range(24))
def test_bounded_forms_give_the_stakes_of_other_amounts(seed):
    players = 2 + seed % 2
    for found, truth in at_other_amounts(playable_wide_board(seed, players, 400), players, seed, method="numeric"):
        assert overlap(found, truth) and found.error < 1e-6


@pytest.mark.parametrize(("meeting", "players"), [("swap", 3), ("share", 7)], ids=["matrix-free", "independent"])
def test_a_table_too_large_to_list_is_bounded(meeting, players):
    squares = {"3": {"pay": 2}, "8": {"pay_each": 1}, "9": {"take": 1}}
    board = WELLS | {"goal": 30, "meeting": {"rule": meeting, "other_pays": 1}, "squares": squares}
    for found, truth in at_other_amounts(board, players, 1):
        assert overlap(found, truth) and found.error < 1e-5 and (found.kind == "bound" or not found.value)


@pytest.mark.parametrize("method", ["guided", "simulation"])
def test_the_intervals_of_estimated_forms_hold_the_stakes_of_other_amounts(method):
    boards = [WELLS, *(playable_wide_board(seed, 3, 400) for seed in range(5))]
    found = [
        pair
        for seed, board in enumerate(boards)
        for pair in at_other_amounts(board, 3, seed, method=method, games=3000, seed=seed)
        if not pair[0].censored
    ]
    assert sum(overlap(*pair) for pair in found) >= 0.98 * len(found) > 60


@pytest.mark.parametrize("how", [{"method": "numeric"}, {"method": "guided", "games": 20_000}], ids=str)
def test_the_fine_that_breaks_even_has_a_true_interval(how):
    exact, stakes = (gm.formula(WELLS, 3, parts="stakes", **options).stakes for options in ({}, how))
    others = {symbol: amount for symbol, amount in exact.amounts.items() if symbol.name != "pay_3"}
    (truth,) = sympy.solve(exact.net[2].subs(others), "pay_3")
    found = stakes.net[2].break_even("pay_3", stakes.amounts)
    assert found.low <= truth <= found.high and found.error < abs(truth) / 2


def test_what_the_games_cannot_tell_is_refused():
    stakes = gm.formula(WELLS, 3, parts="stakes", method="simulation", games=20, seed=1).stakes
    for call, words in [
        (lambda: stakes.net[1].break_even("ante", stakes.amounts), "the games cannot tell"),
        (lambda: stakes.received[0].break_even("ante", stakes.amounts), "does not depend on it"),
        (lambda: stakes.net[1].subs({"ante": 1}), "no amount is given for"),
        (lambda: stakes.net[1].subs(stakes.amounts | {"ante": "x"}), "give a number"),
        (lambda: stakes.net[1].coeff("pay3"), "Did you mean 'pay_3'"),
    ]:
        with pytest.raises(gm.GooseError, match=words):
            call()


def test_every_notation_gives_each_coefficient_its_margin_and_no_further_digits(cli, write):
    path = write("goal = 20\ndice = [3]\nante = 1\nmeeting.rule = 'swap'\nsquares.2.pay = 1")
    command = ["formula", path, "-p", 8, "--games", 500]
    printed, text = json.loads(cli(*command, "--json").stdout), " ".join(cli(*command).stdout.split())
    assert [printed[key] for key in ("method", "solver", "games")] == ["simulation", "guided", 500]
    assert printed["length"] and f"from 500 guided games, seed {printed['seed']}" in text
    net = printed["stakes"]["net"][0]
    value, margin = re.search(r"net_1 = \(([\d.]+) ± ([\d.]+)\)\*ante", text).groups()
    ante = net["coefficients"]["ante"]
    assert ante["kind"] == "ci99" and abs(float(value) - ante["value"]) + ante["error"] <= float(margin)
    assert len(value) == len(margin) and len(margin.lstrip("0.")) <= 3
    assert float(sympy.sympify(net["expression"]).coeff("ante")) == float(value)
    assert rf"({value} \pm {margin})\,\mathrm{{ante}}" in cli(*command, "--latex").stdout


def test_five_players_are_played_however_large_the_machine(monkeypatch):
    monkeypatch.setattr("goose_markov.runtime.machine.free_memory", lambda: 10**13)
    monkeypatch.setattr("goose_markov.runtime.machine.cores", lambda: 64)
    monkeypatch.setattr(solver.MatrixFreeSolver, "_reachable_states", None)
    assert gm.formula("ganzenbord", 5, parts="stakes", games=200).solver == "guided"


@pytest.mark.parametrize("how", [{}, {"method": "numeric"}, {"method": "guided", "games": 5000}], ids=str)
def test_equal_nets_are_losses_where_pots_are_lost(how):
    result, truth = gm.formula(WELLS, 2, parts="stakes", **how), gm.analyze(WELLS, 2, exact=True).stakes
    assert overlap(result.equal_loss, -sum(truth.net) / 2)
    assert all("equal nets are still losses" in " ".join(text.split()) for text in (str(result), result.to_latex()))
    assert "losses" not in str(gm.formula(WELLS | {"squares": {}}, 2, parts="stakes", **how))
