"""The simulator as a solver."""

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from goose_markov.runtime.monitor import Monitor
from goose_markov.solvers.interface import USUAL_SEED, Answer, Cost, Goal, Solver

if TYPE_CHECKING:
    from goose_markov.solvers.simulator.census import Census


class Simulator(Solver):
    name = "simulator"

    def cost(self, goal: Goal) -> Cost | None:
        return Cost.MODERATE if goal.method == "simulation" else None

    def memory(self) -> int:
        return 0

    def answer(self, goal: Goal, monitor: Monitor) -> Answer:
        """Play the goal's number of games, or as many as take a few seconds, with caps that suit the board."""
        from goose_markov.solvers.simulator.sizing import suited_run
        from goose_markov.solvers.simulator.tally import Tally

        run = replace(suited_run(self.game.board, goal.games, goal.seed), position=self.game.position)
        tally = Tally(run, self.game.turn_seconds)
        with closing(run.batches(scheduler=goal.scheduler, monitor=monitor)) as batches:
            for batch in batches:
                tally.add(batch)
        return tally

    def census(self, goal: Goal, monitor: Monitor) -> "Census":
        """Play and follow the same number of games as `answer`, from a fixed seed unless the goal has one."""
        from goose_markov.solvers.simulator.census import Census
        from goose_markov.solvers.simulator.sizing import suited_run

        seed = USUAL_SEED if goal.seed is None else goal.seed
        run = replace(suited_run(self.game.board, goal.games, seed), position=self.game.position)
        census = Census(run, self.game.turn_seconds)
        with closing(run.observed(census.follower, None, goal.scheduler, monitor)) as batches:
            for followed in batches:
                census.add(followed)
        return census
