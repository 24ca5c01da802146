"""The intervals of differences and of picked extremes, on simulated normal groups whose true means are known."""

import math

import numpy as np
import pytest
from scipy import stats

import goose_markov as gm
from goose_markov.results.differences import contenders, extreme, minus, spread, widened
from goose_markov.results.quantity import Quantity, Scatter

GROUPS, TRIALS = 64, 400
MOST_MISSES = stats.binom.ppf(0.9999, TRIALS, 0.01)


def estimate(groups, unseen=0.0):
    """The mean of some groups' values, with SciPy's interval."""
    low, high = stats.ttest_1samp(groups, 0).confidence_interval(0.99)
    scatter = Scatter(tuple((groups - groups.mean()) / len(groups)), unseen)
    return Quantity("ci99", groups.mean(), (high - low) / 2 + unseen, scatter=scatter)


def estimates(means, rng):
    """Independent estimates whose standard error is 1."""
    groups = np.reshape(means, (-1, 1)) + rng.normal(0, math.sqrt(GROUPS), (len(means), GROUPS))
    errors = stats.t.ppf(0.995, GROUPS - 1) * stats.sem(groups, axis=1)
    deviations = (groups - groups.mean(axis=1, keepdims=True)) / GROUPS
    found = zip(groups.mean(axis=1).tolist(), errors.tolist(), deviations.tolist(), strict=True)
    return [Quantity("ci99", mean, error, scatter=Scatter(tuple(each), 0.0)) for mean, error, each in found]


@pytest.mark.parametrize("among", [1, 30])
def test_a_difference_has_the_interval_of_the_paired_t_test(among):
    rng = np.random.default_rng(1)
    old = rng.normal(size=GROUPS)
    new = old + rng.normal(0.3, 0.1, GROUPS)
    found = gm.difference(estimate(new), estimate(old), among)
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(new, old).confidence_interval(1 - 0.01 / among))


def test_the_same_games_keep_both_allowances_and_without_scatter_the_errors_add():
    groups = np.random.default_rng(2).normal(size=GROUPS)
    new, old = estimate(groups, unseen=0.01), estimate(groups, unseen=0.02)
    assert minus(new, old).error == pytest.approx(0.03)
    for other in (Quantity("ci99", old.value, old.error), Quantity("bound", old.value, old.error)):
        assert minus(new, other).error == pytest.approx(new.error + old.error)
    assert minus(new, Quantity("ci99", 1, 1, censored=True)).censored
    assert widened(Quantity("bound", 1, 0.5), 100).error == 0.5


@pytest.mark.parametrize("means", [[0] * 2, [0] * 40, [3, 0, 0, 0, 0, -3], [5, 4, *[0] * 10], [30, 0, -30]], ids=str)
def test_picking_the_largest_and_the_least_misleads_in_at_most_one_case_in_a_hundred(means):
    rng, misses = np.random.default_rng(3), np.zeros(4)
    for _ in range(TRIALS):
        found = estimates(means, rng)
        most, least, gap = extreme(found), extreme(found, -1), spread(found)
        misses += [
            not most.low <= max(means) <= most.high,
            not least.low <= min(means) <= least.high,
            not gap.low <= max(means) - min(means) <= gap.high,
            0 not in contenders(found),
        ]
    assert misses.max() <= MOST_MISSES


def test_a_clear_leader_is_named_alone_and_costs_no_width():
    found = estimates([0, 30, -30, 1], np.random.default_rng(4))
    assert (contenders(found), contenders(found, -1)) == ([1], [2])
    assert (extreme(found), spread(found)) == (found[1], minus(found[1], found[2]))
