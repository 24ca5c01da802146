"""Plain estimates with caps of the test's choice, and with no warning raised."""

from goose_markov.simulation.run import plan
from goose_markov.solvers.simulator.tally import Tally


def estimated(board, games, seed, **caps):
    run = plan(board, games, seed, **caps)
    tally = Tally(run)
    for batch in run.batches(threads=1):
        tally.add(batch)
    return tally.analysis()
