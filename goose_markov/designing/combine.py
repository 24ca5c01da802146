"""Choosing which single steps to take together, by a mixed-integer linear program that assumes their effects add up.

With x[k] = 1 for each step k that is taken, and a slack s[f] >= 0 for each figure f:

    minimise    sum(s) + price * sum(x[k] * added distance[k])
    such that   low[f] - s[f] <= present[f] + sum(x[k] * effect[k, f]) <= high[f] + s[f]

with at most one step for each key, a few in all, and no set that was proposed before. `scipy.optimize.milp` solves it
with HiGHS.
"""

from collections.abc import Iterator, Mapping
from itertools import chain, compress

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from goose_markov.designing.space import KeyChange, Step
from goose_markov.designing.trials import Trial

_MOST_STEPS = 4
"""The most steps to combine. The more there are, the less their effects add up."""
_MARGIN, _MARGIN_SHARE = 0.01, 0.25
"""The program aims inside the limits by the first, or by the second's share of a range that is narrow."""
_EFFECT_ERROR = 0.02
"""A step's effect is expected to be off by this share, which favours small steps over large ones that cancel."""
_EFFORT = {"node_limit": 30, "mip_rel_gap": 0.1, "presolve": False}
"""The solver's work is limited by nodes, since a time limit would make the answer depend on the machine's load."""


def combinations(present: Trial, tried: Mapping[Step, Trial], price: float) -> Iterator[list[KeyChange]]:
    """Yield the changes of sets of steps, the most promising first. `price` is the miss that a distance of 1 costs."""
    low, high = present.low, present.high
    steps, figures = list(tried), len(low)
    effects = np.array([trial.scaled - present.scaled for trial in tried.values()]).T  # (figures, steps)
    margin = np.minimum(_MARGIN, _MARGIN_SHARE * (high - low))
    slack = np.eye(figures)
    is_step = np.r_[np.ones(len(steps)), np.zeros(figures)]  # the variables are the steps, and then the slacks

    def at_most(most: int, rows: list[list[bool]]) -> LinearConstraint:
        return LinearConstraint(np.pad(np.array(rows, dtype=float), ((0, 0), (0, figures))), ub=most)

    added = np.array([trial.distance - present.distance for trial in tried.values()])
    cost = np.r_[price * added + _EFFECT_ERROR * np.abs(effects).sum(axis=0), np.ones(figures)]
    constraints = [
        LinearConstraint(np.hstack([effects, slack]), lb=low + margin - present.scaled),
        LinearConstraint(np.hstack([effects, -slack]), ub=high - margin - present.scaled),
        LinearConstraint(is_step, lb=2, ub=_MOST_STEPS),
        at_most(1, [[key in dict(step) for step in steps] for key in sorted(dict(chain(*steps)))]),
    ]
    bounds = Bounds(0, np.where(is_step, 1, np.inf))
    while True:
        solved = milp(cost, constraints=constraints, integrality=is_step, bounds=bounds, options=dict(_EFFORT))
        if solved.x is None:
            return
        taken = solved.x[: len(steps)] > 0.5
        yield list(chain(*compress(steps, taken)))
        constraints.append(at_most(int(taken.sum()) - 1, [taken.tolist()]))
