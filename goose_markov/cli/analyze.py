"""`goose-markov analyze`."""

import sys
from typing import Annotated

from goose_markov.cli import console, options
from goose_markov.cli.options import option
from goose_markov.cli.progress import monitored
from goose_markov.rules.loading.loader import load


def command(
    ruleset: options.RulesetName,
    players: options.Seats = None,
    *,
    position: options.Position,
    solving: options.Solving,
    digits: Annotated[int | None, option("--digits N", "Add N proven decimals.", "Method")] = None,
    scheduler: Annotated[
        str | None, option("--scheduler ADDRESS", "Play any games on this Dask cluster.", "Method")
    ] = None,
    changes: options.Changes,
    as_json: options.Json = False,
) -> None:
    """Each seat's odds, the game's length, and where the stakes go.

    \b
    Examples:
      goose-markov analyze laurie --exact
      goose-markov analyze laurie@overshoot=bounce --players 3
      goose-markov analyze laurie --players 6
      goose-markov analyze french-kings --set squares.42.goto=30 --json
      goose-markov analyze laurie --start 52,40,28 --turn 2 --pot 7
    """
    rules = load(ruleset, **changes)
    from goose_markov.analysis.analyze import analyze
    from goose_markov.report.views.analysis import estimate_blocks

    with monitored(lambda estimate: console.show(estimate_blocks(estimate), sys.stderr)) as monitor:
        result = analyze(rules, players, **position, **solving, digits=digits, scheduler=scheduler, monitor=monitor)
    console.show_result(result, as_json)
