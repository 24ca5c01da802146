"""Distributions, on boards solved by hand and against the referee."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
import referee_solver
from boards import random_board
from sample_boards import independent_board

import goose_markov as gm
from goose_markov.chain import limits
from goose_markov.rules.play.building import build_board
from goose_markov.solvers.explicit import counts

COIN = {"goal": 1, "dice": [[0, 1]]}


def as_dict(distribution):
    return dict(zip(distribution.values, distribution.probabilities, strict=True))


def test_a_game_won_on_the_first_throw():
    found = gm.distributions({"goal": 1, "dice": [1], "ante": 2}, 3)
    assert as_dict(found.turns) == as_dict(found.rounds) == {1: 1}
    assert (as_dict(found.pot), found.turns.beyond, found.turns.sd.value) == ({6: 1}, 0, 0)


def test_turns_and_rounds_of_a_coin():
    found = gm.distributions(COIN, 2, max_turns=5)
    assert as_dict(found.turns) == {turn: 0.5**turn for turn in range(1, 6)}
    assert as_dict(found.rounds) == {1: 3 / 4, 2: 3 / 16}
    assert (found.turns.beyond, found.rounds.beyond) == (1 / 32, 1 / 16)
    assert [found.turns.quantile(level) for level in (0.5, 0.5001, 0.75, 0.99)] == [1, 2, 2, None]
    assert (found.turns.sd.value, found.rounds.sd.value) == pytest.approx((math.sqrt(2), 2 / 3))


def test_missed_turns_count_and_the_last_wait_is_cut_short():
    """Both land on 1. Seat 1 wins in turn 7, after each has missed two turns."""
    found = gm.distributions({"goal": 2, "dice": [1], "squares": {1: {"wait": 2, "pay": "1/2"}}}, 2)
    assert (as_dict(found.turns), as_dict(found.rounds)) == ({7: 1}, {4: 1})
    assert {square: q.value for square, q in found.landings.items()} == {1: 2, 2: 1}
    assert {square: q.value for square, q in found.waits.items()} == {1: 4}
    assert (as_dict(found.paid[1]), as_dict(found.pot)) == ({0.5: 1}, {1: 1})


def test_a_geometric_toll():
    found = gm.distributions({"goal": 2, "dice": [2], "ante": 1, "squares": {1: {"pay": 3, "goto": 0}}}, 1, tail=1e-3)
    assert as_dict(found.pot) == {1 + 3 * tolls: 0.5 ** (tolls + 1) for tolls in range(10)}
    assert (found.pot.beyond, found.pot.mean.value, found.pot.sd.value) == pytest.approx((2**-10, 4, 3 * math.sqrt(2)))


def test_laurie(cli):
    found, means = gm.distributions("laurie"), gm.analyze("laurie")
    assert found.turns.median == 63
    for spread, mean in [(found.turns, means.length.turns), (found.pot, means.stakes.pot)]:
        listed = np.dot(spread.values, spread.probabilities)
        assert 0 < mean.value - listed < 2 * spread.beyond * spread.values[-1]
        assert abs(spread.mean.value - mean.value) <= spread.mean.error + mean.error
    assert found.landings[6].value == pytest.approx(means.stakes.by_cause["6"].value)
    missed = sum(map(float, found.waits.values()))
    assert missed == pytest.approx(means.length.turns.value - means.length.throws.value)
    assert json.loads(cli("distributions", "laurie", "--json").stdout) == found.to_dict()


@pytest.mark.parametrize("large", [False, True], ids=["explicit", "large"])
@pytest.mark.parametrize("seed", range(60))
def test_against_the_referee(seed, large, monkeypatch):
    """With `large`, the same boards go the way of big tables: matrix-free, or independent players."""
    rules = independent_board(seed) if seed % 4 == 0 else random_board(seed)
    options = {"max_turns": 2000, "stakes": None if gm.analyze(rules).length.throws.value < 100 else False}
    small = gm.distributions(rules, 2, **options)
    if large:
        monkeypatch.setattr(limits, "SMALL_STATES", 0)
    found = gm.distributions(rules, 2, **options) if large else small
    listed, truth = as_dict(found.turns), referee_solver.length_pmf(rules, 2, 12)
    last = max(listed, default=0)
    miss = sum(abs(Fraction(listed.get(turn, 0)) - Fraction(truth[turn])) for turn in range(min(12, last) + 1))
    assert miss <= found.turns.error + 1e-13 * isinstance(truth[-1], float)
    for one, other in [(found.turns.sd, small.turns.sd), (found.rounds.sd, small.rounds.sd)]:
        assert one is None or one == other or abs(one.value - other.value) <= one.error + other.error
    assert {n: q.value for n, q in found.waits.items()} == pytest.approx({n: q.value for n, q in small.waits.items()})
    for spread in small.named().values():
        assert sum(spread.probabilities) + spread.beyond == pytest.approx(1)
        if spread.beyond < 1e-8:
            assert np.dot(spread.values, spread.probabilities) == pytest.approx(spread.mean.value, rel=1e-5, abs=1e-6)
            square = np.dot((np.array(spread.values) - spread.mean.value) ** 2, spread.probabilities)
            assert square == pytest.approx(spread.sd.value**2, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("seed", range(26))
def test_a_large_chain_s_iteration_agrees_with_the_factorisation(seed, monkeypatch):
    graph = limits.graph_within(build_board(gm.load(random_board(seed)), 2))
    distributions = counts.CountDistributions(graph, 1e-10, most=150)
    direct = [distributions.throws(), distributions.stakes(0)]
    monkeypatch.setattr(counts, "MAX_DIRECT_SIZE", 0)
    monkeypatch.setattr(counts._Levels, "has_settled", lambda *_: False)
    for one, other in zip(direct, [distributions.throws(), distributions.stakes(0)], strict=True):
        size = min(one.mass.shape[1], other.mass.shape[1])
        assert np.abs(one.mass[:, :size] - other.mass[:, :size]).sum() <= one.error + other.error < 1e-8


def test_an_endless_game_lies_beyond_every_turn(cli, write):
    path = write('goal = 5\ndice = [[2]]\novershoot = "restart"')
    found = gm.distributions(path)
    assert (found.turns.values, found.turns.beyond, found.turns.median) == ((), 1, None)
    assert found.turns.mean.value == found.landings[2].value == math.inf
    assert "infinite" in cli("distributions", path).stdout


def test_too_large(cli):
    result = cli("distributions", "laurie", "--players", 8, "--method", "numeric")
    assert (result.exit_code, "for estimates" in result.stderr) == (3, True)


def test_a_board_without_stakes_shows_its_minutes(cli):
    assert "\nMinutes  " in cli("distributions", "kata", "-p", 1, "--turn-seconds", 10).stdout
