"""Guided games as a solver."""

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from goose_markov.runtime.monitor import Monitor
from goose_markov.solvers.interface import USUAL_SEED, Answer, Cost, Goal, Solver
from goose_markov.support.explanation import Explanation

if TYPE_CHECKING:
    from goose_markov.simulation.run import Run

USUAL_AIM = 5e-5
"""The error wanted of each probability, unless the tolerance is one that games can reach."""
LEAST_AIM = 1e-6
_WORK, _MOST_WORK = 5 * 10**8, 6 * 10**10
"""About how many steps of a small table to spend on the usual aim, and on the strictest."""
_FEWEST_GAMES = 100


def aim_of(tolerance: float) -> float:
    return tolerance if tolerance >= LEAST_AIM else USUAL_AIM


def affordable_games(run: "Run", aim: float = USUAL_AIM, share: float = 1.0) -> int:
    """The budget. It is counted in steps and not in seconds, so that the same request gives the same figures."""
    players, work = run.board.players, min(_WORK * max(USUAL_AIM / aim, 1) ** 2, _MOST_WORK)
    cost = (run.steps + players) * (1 + players / (5 if run.board.meets_in_passing else 10))
    return max(int(share * work / cost), _FEWEST_GAMES)


class GuidedSolver(Solver):
    name = "guided"

    def cost(self, goal: Goal) -> Cost | None:
        return Cost.MODERATE if goal.method == "guided" else None

    def memory(self) -> int:
        return 0

    def answer(self, goal: Goal, monitor: Monitor) -> Answer:
        """Play the goal's number of games, or until the odds are sure enough or the budget of steps is spent."""
        from goose_markov.solvers.guided import fit, groups
        from goose_markov.solvers.guided.estimates import GuidedTally
        from goose_markov.solvers.simulator.sizing import suited_run

        aim = aim_of(goal.tolerance)
        run = suited_run(self.game.board, 1, USUAL_SEED if goal.seed is None else goal.seed)
        run = replace(run, games=goal.games or affordable_games(run, aim, goal.budget), position=self.game.position)

        # The fit depends on the number of games up to this one. Stopping sooner, the result could not be had again.
        fewest = fit.MOST_GAMES * fit.GAMES_FOR_ONE
        tally = GuidedTally(run, self.game.turn_seconds)
        with monitor.stage("Playing games for an estimate") as stage:
            guide = fit.fitted_guide(run, stage)
            parts = groups.parts(run.games, run.logged_games, guide.meter.most_blocks)
            stage.advance(0)
            with closing(run.observed(guide, parts, goal.scheduler, stage)) as batches:
                for batch, guided in batches:
                    tally.add(batch, guided)
                    games = batch.part.first + batch.part.games
                    near_aim = (aim / tally.widest_odds()) ** 2 if goal.games is None and games >= fewest else 0
                    if near_aim >= 1:
                        return tally
                    stage.advance(max(games / run.games, near_aim))
        if goal.games is None and aim == goal.tolerance and tally.widest_odds() > aim:
            tally.notes = (
                Explanation(
                    "the margins of these estimates are wider than was asked for.",
                    f"The games did not reach the tolerance of {aim:g} within their budget. Set --games for more.",
                ),
            )
        return tally
