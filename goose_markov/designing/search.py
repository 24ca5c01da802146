"""An iterated local search for a board that meets the brief.

The search starts from the original board and improves it in rounds. When the rounds stall, it perturbs the best board
so far and goes on from there. Once the brief is met, it looks for a board that meets it with fewer changes. Iterated
local search is due to Lourenço, Martin and Stützle, as cited in `heuristics/ils.rs` of the Rust crate mahf.

A round tries single steps on cheap figures, lets an integer program combine them, and solves the most promising boards
at every table size. SciPy's general optimisers (annealing, differential evolution) do not fit this outer loop: they
need thousands of solves where there is time for hundreds, and treat a square's number as a smooth quantity.

Kind boards and all boards are searched in turns, the kind ones first. If a harsher one is the first to meet the brief,
the search for a kind one goes on for as long as it gains.

The clock is used only to stop the search. So a seed whose search is not stopped always leads to the same board.
"""

import math
import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import cycle, islice
from time import monotonic
from typing import Literal

from goose_markov.designing.brief import Brief
from goose_markov.designing.combine import combinations
from goose_markov.designing.space import Choice, Space, Step, stepped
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
_SEARCHES_OF_ALL = 3
"""So many local searches among all boards follow each one among the kind boards."""
_WORK_OF_A_KIND_TURN = 500
"""Until some board meets the brief, a local search among the kind boards gives way after this much `Trials.work`."""
_WORK_FOR_KINDNESS, _WORTHWHILE = 1_000, 0.8
"""The search for a kind board ends when so much of `Trials.work` has not brought the miss down to this share."""
_NEAR_MISS, _WORK_AFTER_NEAR_MISS = 0.1, 3_000
"""It gets more work once a kind board misses by only about a tenth of one figure."""
_MOST_PERTURBATIONS = 300
_LEAST_MISS = 1e-9
"""The miss of a board that seemed to meet the brief, but did not pass the final check."""


class _OutOfTime(Exception):
    pass


class Search:
    """One run of the search. A board that seems to meet the brief must pass both `is_sound` and `confirm`.

    `on_best` is called whenever another board has become the one to offer.
    """

    def __init__(
        self,
        space: Space,
        brief: Brief,
        sizes: Mapping[int, int],
        is_sound: Callable[[Choice], bool],
        confirm: Callable[[Choice], bool],
        seed: int,
        stage: Stage,
        on_best: Callable[[], None] = lambda: None,
    ) -> None:
        self.space, self._stage = space, stage
        self._is_sound, self._confirm, self._on_best = is_sound, confirm, on_best
        self.trials = Trials(space, brief, sizes, seed, Monitor(lambda _: self._report_progress(), lambda _: None))
        self._random = random.Random(seed)
        self._solved: dict[Choice, Trial] = {}  # the boards that were solved at every table
        self._unsound: set[Choice] = set()
        self._kind_only = False  # whether harsher boards are passed over for now
        self._best: Trial | None = None  # of the boards that are not passed over
        self._offered: Trial | None = None
        self._exhausted: set[tuple[Choice, bool]] = set()  # the best boards at which a local search has stalled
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
        """The boards that were solved at every table, the best first.

        A harsher board comes before the best kind one only if it meets more of the wants.
        """
        ranked = sorted(self._solved.values(), key=_rank)
        kind = next((trial for trial in ranked if not trial.harshness), None)
        if kind and ranked[0].miss:
            met = self.trials.wants_met
            ranked.sort(key=lambda trial: trial.harshness > 0 and met(trial) <= met(kind))
        return [trial.choice for trial in ranked]

    def _try_all(self) -> Stop:
        for kind_only in (True, False):
            self._restrict(kind_only=kind_only)
            for choice in self.space.every_choice():
                self._solve(choice)
                if self._is_confirmed():
                    return "met"
        return "exhausted"

    def _iterated_local_search(self) -> Stop:
        turns = [False] if self.trials.brief.allow_harsher else [True, *[False] * _SEARCHES_OF_ALL]
        for kind_only in cycle(turns):
            if self._iterate(kind_only=kind_only, most_work=_WORK_OF_A_KIND_TURN if kind_only else math.inf):
                break
        if self._best and self._best.harshness:
            self._look_for_kinder()
        return "met"

    def _look_for_kinder(self) -> None:
        """Search the kind boards while that gains. If none meets the brief, the nearest may need little harshness."""
        miss, patience = math.inf, _WORK_FOR_KINDNESS
        while patience > 0:
            work = self.trials.work
            if self._iterate(kind_only=True):
                return
            patience -= max(self.trials.work - work, _STEPS_A_ROUND * _PATIENCE)  # boards that are known cost no work
            if self._best and self._best.miss < _WORTHWHILE * miss:
                miss = self._best.miss
                patience = _WORK_AFTER_NEAR_MISS if miss < _NEAR_MISS else _WORK_FOR_KINDNESS
        nearest = self._best
        self._restrict(kind_only=False)
        if nearest:
            self._approach_original(nearest)
        self._is_confirmed()

    def _iterate(self, *, kind_only: bool, most_work: float = math.inf) -> bool:
        """Make one local search, from the best board or from near it. Return whether the brief is met."""
        self._restrict(kind_only=kind_only)
        if not self._seems_met:
            if (present := self._best) is None or (present.choice, kind_only) in self._exhausted:
                present = self._perturbed(present.choice if present else self.space.original)
            limit = self.trials.work + most_work
            if present:
                self._local_search(present, limit)
            if self._best and self.trials.work < limit:
                self._exhausted.add((self._best.choice, kind_only))
        if self._best and self._seems_met and self._best.distance:
            self._approach_original(self._best)
        return self._is_confirmed()

    def _restrict(self, *, kind_only: bool) -> None:
        self._kind_only = kind_only
        admitted = (trial for trial in self._solved.values() if self._admits(trial.choice))
        self._best = min(admitted, key=_rank, default=None)

    def _admits(self, choice: Choice) -> bool:
        return choice not in self._unsound and not (self._kind_only and self.trials.harshness(choice))

    def _local_search(self, present: Trial, work_limit: float) -> None:
        """Improve on `present` in rounds, until the brief seems met. When the rounds stall, solve with more effort."""
        for effort in self.trials.efforts:
            tried: dict[Step, Trial] = {}
            stale, patience = 0, _PATIENCE if effort is Effort.FULL else _PATIENCE_WITH_ESTIMATES
            while stale < patience and not self._seems_met and self.trials.work < work_limit:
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

    def _random_steps(self, present: Trial, tried: dict[Step, Trial], effort: Effort) -> dict[Step, Trial]:
        is_slow = effort is Effort.FULL and Effort.SMALL_TABLES in self.trials.efforts
        count = _SLOW_STEPS_A_ROUND if is_slow else _STEPS_A_ROUND
        changes = [self.space.random_step(present.choice, self._random) for _ in range(count * _DRAWS_A_STEP)]
        # Once a jump is as long as a kind board's can be, its square can move on only together with its target.
        drawn = [self.space.with_its_jump(present.choice, each) if self._kind_only else (each,) for each in changes]
        fresh = (step for step in dict.fromkeys(drawn) if step not in tried)
        return dict(islice(self._tried(present, fresh, effort), count))

    def _tried(self, present: Trial, steps: Iterable[Step], effort: Effort) -> Iterable[tuple[Step, Trial]]:
        for step in steps:
            if trial := self._try(stepped(present.choice, step), present, effort):
                yield step, trial

    def _best_nearby(self, present: Trial, tried: dict[Step, Trial], effort: Effort) -> Trial | None:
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

    def _perturbed(self, choice: Choice) -> Trial | None:
        """A playable board a few random steps from `choice`. The number of steps grows while none is found."""
        for attempt in range(_MOST_PERTURBATIONS):
            steps = [self.space.random_step(choice, self._random) for _ in range(_PERTURBATION_STEPS + attempt // 50)]
            if trial := self._solve(stepped(choice, steps[: self._random.randint(1, len(steps))])):
                return trial
        return None

    def _try(self, choice: Choice, near: Trial, effort: Effort) -> Trial | None:
        if effort is Effort.FULL or choice in self._solved:
            return self._solve(choice)
        self._report_progress()
        return self.trials.estimated(choice, near, effort) if self._admits(choice) else None

    def _solve(self, choice: Choice) -> Trial | None:
        self._report_progress()
        if not self._admits(choice):
            return None
        if choice not in self._solved and (trial := self.trials.full(choice)):
            self._solved[choice] = trial
            if self._best is None or _rank(trial) < _rank(self._best):
                self._best = trial
                self._announce_best()
        return self._solved.get(choice)

    def _announce_best(self) -> None:
        if self._solved and (first := self._solved[self.ranked()[0]]) is not self._offered:
            self._offered = first
            self._on_best()

    @property
    def _seems_met(self) -> bool:
        return self._best is not None and not self._best.miss

    def _is_confirmed(self) -> bool:
        """Whether the best board passes the final check.

        One that is unsound is dropped, and any other that fails becomes a near miss. Time allowing, the next is tried.
        """
        while self._best and self._seems_met:
            if not self._is_sound(choice := self._best.choice):
                self._unsound.add(choice)
                del self._solved[choice]
            elif self._confirm(choice):
                return True
            else:
                self._solved[choice] = replace(self._best, miss=_LEAST_MISS)
            self._restrict(kind_only=self._kind_only)
            self._announce_best()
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
        if self._offered and not self._offered.miss:
            label = "The brief is met, but by a harsher board. Looking for a kinder one"
        elif self._offered:
            met, wants = self.trials.wants_met(self._offered), len(self.trials.brief.wants)
            label += f", and the best meets {met} of {plural(wants, 'want')}"
        self._stage.advance(min(spent / self._seconds, 1), label)
        if spent > self._seconds:
            raise _OutOfTime


def _rank(trial: Trial) -> tuple[float, float, float]:
    return trial.miss, trial.harshness, trial.distance


def _cost(trial: Trial) -> tuple[float, float, float]:
    """What the rounds minimise.

    It grows with the distance, so a change must lessen the miss enough to pay for itself.
    """
    return trial.miss * (1 + _PRICE) ** trial.distance, trial.harshness, trial.distance
