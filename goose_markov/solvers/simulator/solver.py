"""The simulator as a solver."""

from contextlib import closing
from dataclasses import replace

from goose_markov.runtime.monitor import Monitor
from goose_markov.solvers.interface import Answer, Cost, Goal, Solver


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
