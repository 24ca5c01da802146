"""An iterated local search for a board that meets the brief.

The search starts from the original board and improves it in rounds. When the rounds stall, it perturbs the best board
so far and goes on from there. Once the brief is met, it looks for a board that meets it with fewer changes. Iterated
local search is due to Lourenço, Martin and Stützle, as cited in `heuristics/ils.rs` of the Rust crate mahf.

A round tries single steps on cheap figures, lets an integer program combine them, and solves the most promising boards
at every table size. SciPy's general optimisers (annealing, differential evolution) do not fit this outer loop: they
need thousands of solves where there is time for hundreds, and treat a square's number as a smooth quantity.

The clock is used only to stop the search, and only while no board meets the brief. So a seed that leads to such a board
always leads to the same one.
"""

import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from time import monotonic
from typing import Literal

from goose_markov.designing.brief import Brief
from goose_markov.designing.combine import combinations
from goose_markov.designing.space import Choice, KeyChange, Space, stepped
from goose_markov.designing.trials import Effort, Trial, Trials
from goose_markov.runtime.monitor import Monitor, Stage
from goose_markov.support.text import plural

Stop = Literal["met", "exhausted", "time", "interrupt"]

_FEW_BOARDS = 150
"""If the space has at most this many boards, every one of them is tried."""
_STEPS_A_ROUND = 24
_SLOW_STEPS_A_ROUND = 8
_DRAWS_A_STEP = 10
"""So many random steps are drawn for each one needed, since many are refused or have been tried."""
_COMBINATIONS = 3
_SOLVED_IN_FULL = 3
_MOST_COMBINED = 120
"""The integer program gets the latest steps, up to this many."""
_PRICE = 0.03
"""A unit of distance is worth this share of the miss."""
_PRICE_ONCE_MET = 0.02
_PATIENCE_WITH_ESTIMATES, _PATIENCE = 2, 4
"""After so many rounds without gain, the search solves with more effort, and in the end perturbs the best board."""
_PERTURBATION_STEPS = 3
_ROUNDS_TOWARDS_ORIGINAL = 8
"""The most rounds spent on coming nearer to the original, once the brief is met."""
_LEAST_MISS = 1e-9
"""The miss of a board that seemed to meet the brief, but did not pass the final check."""


class _OutOfTime(Exception):
    pass


class Search:
    """One run of the search. `confirm` says whether a board that seems to meet the brief really does."""

    def __init__(
        self,
        space: Space,
        brief: Brief,
        sizes: Mapping[int, int],
        confirm: Callable[[Choice], bool],
        seed: int,
        stage: Stage,
    ) -> None:
        self.space, self._confirm, self._stage = space, confirm, stage
        self.trials = Trials(space, brief, sizes, seed, Monitor(lambda _: self._report_progress(), lambda _: None))
        self._random = random.Random(seed)
        self._solved: dict[Choice, Trial] = {}  # the boards that were solved at every table
        self._best: Trial | None = None
        self._began, self._seconds = monotonic(), float("inf")

    def run(self, seconds: float) -> Stop:
        try:
            self._solve(self.space.original)  # however short the time, there is then a board to offer
            self._seconds = seconds
            return self._try_all() if self.space.size <= _FEW_BOARDS else self._iterated_local_search()
        except _OutOfTime:
            return "time"
        except KeyboardInterrupt:
            return "interrupt"

    def ranked(self) -> list[Choice]:
        """The boards that were solved at every table, the best first."""
        return [trial.choice for trial in sorted(self._solved.values(), key=_rank)]

    def _try_all(self) -> Stop:
        for choice in self.space.every_choice():
            self._solve(choice)
            if self._is_confirmed():
                return "met"
        return "exhausted"

    def _iterated_local_search(self) -> Stop:
        while True:
            present = self._best or self._perturbed(self.space.original)
            while not self._seems_met:
                self._local_search(present)
                if not self._seems_met:
                    present = self._perturbed(self.ranked()[0])
            if self._best and self._best.distance:
                self._approach_original(self._best)
            if self._is_confirmed():
                return "met"

    def _local_search(self, present: Trial) -> None:
        """Improve on `present` in rounds, until the brief seems met. When the rounds stall, solve with more effort."""
        for effort in self.trials.efforts:
            tried: dict[KeyChange, Trial] = {}
            stale, patience = 0, _PATIENCE if effort is Effort.FULL else _PATIENCE_WITH_ESTIMATES
            while stale < patience and not self._seems_met:
                tried |= self._random_steps(present, tried, effort)
                stale += 1
                if better := self._best_nearby(present, tried, effort):
                    present, tried, stale = better, {}, 0

    def _approach_original(self, present: Trial) -> None:
        """Starting from a board that meets the brief, look for one that also does and is nearer to the original."""
        effort = self.trials.efforts[0]
        for _ in range(_ROUNDS_TOWARDS_ORIGINAL):
            tried = dict(self._tried(present, self.space.steps_towards_original(present.choice), effort))
            if sum(map(bool, present.choice)) > 1:  # one new change may do the work of two
                tried |= self._random_steps(present, tried, effort)
            if not (better := self._best_nearby(present, tried, effort)):
                return
            present = better

    def _random_steps(self, present: Trial, tried: dict[KeyChange, Trial], effort: Effort) -> dict[KeyChange, Trial]:
        is_slow = effort is Effort.FULL and Effort.SMALL_TABLES in self.trials.efforts
        count = _SLOW_STEPS_A_ROUND if is_slow else _STEPS_A_ROUND
        drawn = [self.space.random_step(present.choice, self._random) for _ in range(count * _DRAWS_A_STEP)]
        fresh = (step for step in dict.fromkeys(drawn) if step not in tried)
        return dict(islice(self._tried(present, fresh, effort), count))

    def _tried(self, present: Trial, steps: Iterable[KeyChange], effort: Effort) -> Iterable[tuple[KeyChange, Trial]]:
        for step in steps:
            if trial := self._try(stepped(present.choice, [step]), present, effort):
                yield step, trial

    def _best_nearby(self, present: Trial, tried: dict[KeyChange, Trial], effort: Effort) -> Trial | None:
        """Among the steps and their combinations, find a board that beats the present one when solved in full."""
        candidates = list(tried.values())
        if len(tried) > 1:
            latest = dict(list(tried.items())[-_MOST_COMBINED:])
            price = _PRICE * present.miss or _PRICE_ONCE_MET
            proposed = combinations(present, latest, price)
            for steps in islice(proposed, _COMBINATIONS):
                if trial := self._try(stepped(present.choice, steps), present, effort):
                    candidates.append(trial)
        promising = sorted((trial for trial in candidates if _cost(trial) < _cost(present)), key=_cost)
        known = [self._solved[trial.choice] for trial in promising if trial.choice in self._solved]
        unknown = [trial for trial in promising if trial.choice not in self._solved]
        for estimate in unknown[:_SOLVED_IN_FULL]:
            if any(_cost(trial) <= _cost(estimate) for trial in known):
                break
            if trial := self._solve(estimate.choice):
                known.append(trial)
                if _cost(trial) < _cost(present):
                    break
        return min((trial for trial in known if _cost(trial) < _cost(present)), key=_cost, default=None)

    def _perturbed(self, choice: Choice) -> Trial:
        """A playable board a few random steps from `choice`. The number of steps grows while none is found."""
        attempts = 0
        while True:
            steps = [self.space.random_step(choice, self._random) for _ in range(_PERTURBATION_STEPS + attempts // 100)]
            if trial := self._solve(stepped(choice, steps[: self._random.randint(1, len(steps))])):
                return trial
            attempts += 1

    def _try(self, choice: Choice, near: Trial, effort: Effort) -> Trial | None:
        if effort is Effort.FULL or choice in self._solved:
            return self._solve(choice)
        self._report_progress()
        return self.trials.estimated(choice, near, effort)

    def _solve(self, choice: Choice) -> Trial | None:
        self._report_progress()
        if choice not in self._solved and (trial := self.trials.full(choice)):
            self._solved[choice] = trial
            self._best = min(self._best or trial, trial, key=_rank)
        return self._solved.get(choice)

    @property
    def _seems_met(self) -> bool:
        return self._best is not None and not self._best.miss

    def _is_confirmed(self) -> bool:
        """Whether the best board passes the final check.

        One that fails becomes a near miss, and the next is tried if there is time.
        """
        while self._best and self._seems_met:
            if self._confirm(self._best.choice):
                return True
            self._solved[self._best.choice] = replace(self._best, miss=_LEAST_MISS)
            self._best = min(self._solved.values(), key=_rank)
            if monotonic() - self._began > self._seconds:
                raise _OutOfTime
        return False

    def _report_progress(self) -> None:
        """Report the progress, and end the search if its time is up. The solvers call this too."""
        if self._seems_met:
            self._stage.advance(1, "The brief is met. Looking for a board nearer to the original")
            return
        spent = monotonic() - self._began
        label = f"Searching: {plural(self.trials.boards, 'board')} tried"
        if self._best:
            met, wants = self.trials.wants_met(self._best), len(self.trials.brief.wants)
            label += f", and the best meets {met} of {plural(wants, 'want')}"
        self._stage.advance(min(spent / self._seconds, 1), label)
        if spent > self._seconds:
            raise _OutOfTime


def _rank(trial: Trial) -> tuple[float, float]:
    return trial.miss, trial.distance


def _cost(trial: Trial) -> tuple[float, float]:
    """What the rounds minimise.

    It grows with the distance, so a change must lessen the miss enough to pay for itself.
    """
    return trial.miss * (1 + _PRICE) ** trial.distance, trial.distance
