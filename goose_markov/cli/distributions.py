"""`goose-markov distributions`."""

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
    turn_seconds: options.TurnSeconds = None,
    tail: Annotated[float, option("--tail P", "List values until the games beyond are rarer than this.")] = 1e-9,
    max_turns: Annotated[int, option("--max-turns N", "The last turn to list.")] = 100_000,
    stakes: Annotated[
        bool | None,
        option("--stakes/--no-stakes", "Prove outflow and pot even if that takes minutes, or leave them out."),
    ] = None,
    feel: Annotated[
        bool | None,
        option("--feel/--no-feel", "Prove lead changes and comebacks even if that takes minutes, or leave them out."),
    ] = None,
    purse: Annotated[
        str | None, option("--purse X", "What each player brings. Adds the chance that it is not enough.")
    ] = None,
    method: Annotated[
        str,
        option(
            "--method NAME",
            "auto, numeric, guided or simulation. auto proves what is quick, and estimates the rest.",
            "Method",
            offers=("auto", "numeric", "guided", "simulation"),
        ),
    ] = "auto",
    games: Annotated[int | None, option("--games N", "Games to play for the estimates.", "Method")] = None,
    seed: Annotated[int | None, option("--seed S", "Their seed. The default is fixed.", "Method")] = None,
    full: Annotated[bool, option("--full", "One row for every value, rather than groups.")] = False,
    changes: options.Changes,
    as_json: options.Json = False,
) -> None:
    """The spread of length and stakes, the purse that is needed, how the game feels, and where players land.

    \b
    Examples:
      goose-markov distributions laurie --turn-seconds 10
      goose-markov distributions laurie --players 6 --purse 10
      goose-markov distributions french-kings --players 3 --max-turns 60 --full
    """
    rules = load(ruleset, **changes)
    from goose_markov.analysis.distributions import distributions
    from goose_markov.report.views.distributions import blocks

    asked: options.Keywords = {**position, "turn_seconds": turn_seconds, "purse": purse}
    asked |= {"method": method, "games": games, "seed": seed}
    with monitored() as monitor:
        result = distributions(
            rules, players, **asked, tail=tail, max_turns=max_turns, stakes=stakes, feel=feel, monitor=monitor
        )
    if as_json:
        console.write(result.to_json())
    else:
        console.show(blocks(result, full=full))
