"""Simulated distributions, feel and purse: against the solved ones, the referee and boards solved by hand."""

import json
import math
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from playable import playable_wide_board
from referee import Referee
from sample_boards import AGAIN_TRAP, TRAP

import goose_markov as gm

TOLL = {"goal": 2, "dice": [[1]], "ante": 0.1, "squares": {1: {"pay": 0.2}}}
LOOP = {"goal": 2, "dice": [2], "overshoot": "win", "ante": 0.1, "squares": {1: {"pay": 0.1, "goto": 0}}}
"""A lone player pays 0.1 again with a chance of 1/2 each time."""


def up_to(distribution, values):
    running = np.append(0, np.cumsum(distribution.probabilities))
    return running[np.searchsorted(distribution.values, values, side="right")]


def assert_near(estimate, truth, name):
    """The intervals are for 99%, so twice their width leaves no room for chance."""
    if truth is None or truth.kind == "infinite":
        assert estimate == truth or estimate.censored, name
    elif estimate is not None and not estimate.censored:
        assert abs(estimate.value - truth.value) <= 2 * estimate.error + truth.error + 1e-9, name


def assert_agrees(played, solved):
    for name, truth in solved.named().items():
        estimate = played.named()[name]
        if truth.kind == "bound" and truth.values:
            values = [value for value in {*truth.values, *estimate.values} if value <= truth.values[-1]]
            assert np.abs(up_to(estimate, values) - up_to(truth, values)).max() <= 1.5 * estimate.error + truth.error, (
                name
            )
            assert {value for value in estimate.values if value <= truth.values[-1]} <= set(truth.values), name
        assert_near(estimate.mean, truth.mean, name)
        if truth.sd:
            assert_near(estimate.sd, truth.sd, f"sd of {name}")
    for part in ("landings", "waits"):
        estimates, truths = getattr(played, part), getattr(solved, part)
        assert set(truths) <= set(estimates)
        for square, estimate in estimates.items():
            assert_near(estimate, truths.get(square, gm.Quantity("bound", 0.0)), (part, square))
    for name, truth in vars(solved.feel).items():
        assert_near(getattr(played.feel, name), truth, name)
    for estimate, truth in zip(played.purse.seats, solved.purse.seats, strict=True):
        assert_near(estimate.short, truth.short, "short") if truth.kind == "bound" else None


@pytest.mark.parametrize("seed", range(24))
def test_estimates_hold_the_solved_figures_of_boards_that_mix_all_the_keys(seed):
    players = 1 + seed % 3
    board = playable_wide_board(seed, players, 600)
    if (means := gm.analyze(board, players)).length.throws > 60 and not means.endless.value:
        pytest.skip("its stakes take long to solve")
    asked = {"turn_seconds": 7, "purse": 2, "games": 300 if means.endless.value else 10_000}
    solved = gm.distributions(board, players, tail=1e-5, **asked)
    played = gm.distributions(board, players, method="simulation", seed=seed, **asked)
    assert (solved.turns.kind, solved.minutes_distribution.kind, played.turns.kind) == ("bound", "bound", "ci99")
    assert_agrees(played, solved)


@pytest.mark.parametrize("method", ["simulation", "guided"])
def test_a_game_in_progress_keeps_its_seats(method):
    rules = {"goal": 9, "dice": [3], "ante": 1, "meeting": {"rule": "swap"}, "squares": {2: {"pay": 3, "wait": 2}}}
    asked = {"start": "0,7,3", "turn": 3, "pot": "1/3", "turn_seconds": 20, "purse": 2, "games": 20_000}
    played = gm.distributions(rules, method=method, **asked)
    assert_agrees(played, gm.distributions(rules, **asked))
    assert played.purse.seats[0].short > 0.2 > played.purse.seats[1].short


def test_the_intervals_hold_as_often_as_they_claim():
    truth, misses = gm.distributions(LOOP, 2), np.zeros(3)
    for seed in range(100):
        turns = gm.distributions(LOOP, 2, method="simulation", games=200, seed=seed, stakes=False).turns
        low, high = turns.quantile_interval(0.8)
        band = np.abs(up_to(turns, truth.turns.values) - up_to(truth.turns, truth.turns.values)).max()
        sd = abs(turns.sd.value - truth.turns.sd.value)
        misses += [band > turns.error, not low <= truth.turns.quantile(0.8) <= high, sd > turns.sd.error]
    assert misses.max() <= 3 and high - low <= 2


@pytest.mark.parametrize("board", [TRAP, AGAIN_TRAP])
def test_endless_play_is_beyond_every_value(board):
    asked = {"games": 300, "turn_seconds": 5, "purse": 1}
    played, solved = gm.distributions(board, method="simulation", **asked), gm.distributions(board, **asked)
    assert_agrees(played, solved)
    assert abs(played.turns.beyond - solved.turns.beyond) <= played.turns.error < 0.1
    assert played.turns.quantile(0.999) is None and "endless" in " ".join(played.notes)


def test_games_that_a_cap_cut_off_widen_the_band(monkeypatch):
    from goose_markov.solvers.simulator import sizing

    monkeypatch.setattr(sizing, "suited_caps", lambda *both, usual=sizing.suited_caps: (2, 9, usual(*both)[2]))
    found = gm.distributions(LOOP, 1, method="simulation", games=4000, purse=0.5)
    assert found.turns.undecided == pytest.approx(1 / 4, abs=0.03) and found.turns.error > found.turns.undecided
    assert found.turns.quantile_interval(0.9)[1] is None
    assert found.turns.sd.censored and found.landings[1].censored and found.feel.lead_changes.censored
    needed = found.purse.table
    assert needed.short.low <= 1 / 32 <= needed.short.high and needed.suffices[0.95] is None


def test_a_rare_trap_is_allowed_for():
    board = Path(__file__).parents[1] / "data" / "faults" / "rare-trap.toml"
    truth = gm.distributions(board, 1, max_turns=50)
    for seed in range(3):
        found = gm.distributions(board, 1, method="simulation", games=2000, seed=seed)
        pairs = [(found.turns.mean, truth.turns.mean), (found.waits[2], truth.waits[2])]
        pairs += [(found.feel.idle, truth.feel.idle), (found.turns.sd or truth.turns.sd, truth.turns.sd)]
        assert all(estimate.low <= true.value <= estimate.high for estimate, true in pairs)
        assert "square 2" in " ".join(found.notes)


def test_a_large_table_is_estimated_alike_each_time(cli):
    command = "distributions", "laurie", "--players", 5, "--games", 3000, "--purse", 6, "--turn-seconds", 10
    found = json.loads(text := cli(*command, "--json").stdout)
    assert cli(*command, "--json").stdout == text != cli(*command, "--json", "--seed", 1).stdout
    assert (found["method"], found["games"], found["pot"]["kind"]) == ("simulation", 3000, "ci99")
    means = gm.analyze("laurie", 5, method="guided", games=3000, turn_seconds=10)
    assert (found["turns"]["mean"], found["minutes"]) == (means.length.turns.to_dict(), means.minutes.to_dict())
    assert found["feel"] == {name: each.to_dict() for name, each in vars(gm.feel("laurie", 5, games=3000)).items()}
    assert all(words in cli(*command).stdout for words in ("3,000 games", "Whole table", "estimated", "Minutes"))


def test_minutes_leave_out_missed_turns():
    rules = {"goal": 3, "dice": [2], "overshoot": "win", "squares": {1: {"wait": 5}, 2: {"again": True}}}
    found = gm.distributions(rules, 1, turn_seconds=20).minutes_distribution
    assert (found.values, found.probabilities, found.kind) == ((1 / 3, 2 / 3), (0.5, 0.5), "bound")
    assert found.sd.value == pytest.approx(1 / 6)


@pytest.mark.parametrize("method", ["auto", "simulation"])
def test_a_purse_that_is_just_enough_is_enough(method):
    short = [
        gm.distributions(TOLL, 1, purse=purse, method=method, games=100).purse.table.short for purse in (0.3, 0.29)
    ]
    assert [each.value for each in short] == [0, 1]
    needed = gm.distributions(LOOP, 1, purse="3/10", method=method, games=50_000).purse.seats[0]
    assert needed.short.low <= 1 / 8 <= needed.short.high and needed.short.error < 0.005
    assert needed.suffices == {0.95: 0.5, 0.99: 0.7}


def test_the_table_runs_short_if_anybody_does():
    """With a purse of 0.1, seat 1 is short at once in half of all games. Seat 2 then throws, and is short in half."""
    purse = gm.distributions(LOOP, 2, purse=0.1, games=20_000).purse
    assert [(each.kind, round(each.short, 8)) for each in purse.seats] == [("bound", 0.5), ("bound", 0.25)]
    assert purse.table.kind == "ci99" and purse.table.short.low <= 0.5 <= purse.table.short.high
    assert gm.distributions(LOOP, 2).games is None
    assert gm.distributions(LOOP, 2, purse=0.1, method="numeric").purse.table is None


def test_receipts_help_only_once_they_have_come():
    def needed(*effects):
        rules = {"goal": 4, "dice": [[1]], "ante": 1, "squares": dict(enumerate(effects, 1))}
        return gm.distributions(rules, 1, purse=0, games=5000).purse.table.suffices[0.99]

    assert needed({"take": 2}, {"pay": 3}) == 2
    assert needed({"pay": 3}, {"take": 2}) == 4
    assert needed({"take": 5}, {"pay": 3}) == 1


def test_the_purse_agrees_with_the_referees_games():
    squares = {"2": {"take": "2/3"}, "3": {"collect_each": "1/3"}, "4": {"pay_each": 1}, "6": {"pay": 1, "goto": 1}}
    rules = {"goal": 8, "dice": [3], "ante": 1, "meeting": {"rule": "swap", "other_pays": "1/3"}, "squares": squares}
    referee, rng, short = Referee(rules, 3), random.Random(1), []
    for _ in range(2000):
        log, hands, failed = [], [Fraction(4, 3)] * 3 + [math.inf], [False] * 3  # the pot is last
        referee.play(rng, log=log)
        for payer, _, amount, payee in (payment for outcome in log for payment in outcome.payments):
            hands[-1 if payer is None else payer] -= amount
            hands[-1 if payee is None else payee] += amount
            failed = [before or hand < 0 for before, hand in zip(failed, hands, strict=False)]
        short.append([*failed, any(failed)])
    purse = gm.distributions(rules, 3, purse="7/3", games=50_000, stakes=False).purse
    assert [each.short.value for each in (*purse.seats, purse.table)] == pytest.approx(
        np.mean(short, axis=0), abs=0.035
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--purse", "-1"), "purse = '-1'"),
        (("--purse", "lots"), "purse = 'lots'"),
        (("--method", "exact"), "Use numeric"),
        (("--method", "numeric", "--games", 10), "plays none"),
        (("--games", 0), "games"),
    ],
)
def test_bad_options_are_refused(cli, options, words):
    result = cli("distributions", "laurie", *options)
    assert result.exit_code == 2 and words in result.stderr
