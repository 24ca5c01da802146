"""`goose-markov formula`."""

from typing import Annotated

from goose_markov.cli import console, options
from goose_markov.cli.options import option
from goose_markov.cli.progress import monitored
from goose_markov.errors import GooseError
from goose_markov.rules.loading.loader import load


def command(
    ruleset: options.RulesetName,
    players: Annotated[int | None, option("--players -p N", "The number of players for the stakes: 2.")] = None,
    parts: Annotated[
        list[str] | None,
        option(
            "--part NAME",
            "stakes, length or die. Repeatable. Without it, every part that applies.",
            offers=("stakes", "length", "die"),
        ),
    ] = None,
    latex: Annotated[bool, option("--latex", "Print LaTeX.")] = False,
    start: options.Start = None,
    *,
    how: options.Method,
    changes: options.Changes,
    as_json: options.Json = False,
) -> None:
    """Closed forms: stakes in the ante and the fines, fair side payments, and one player's length.

    \b
    Examples:
      goose-markov formula french-kings
      goose-markov formula laurie --players 6 --part stakes
      goose-markov formula laurie --part length --latex
      goose-markov formula small-board.toml --part die
    """
    if latex and as_json:
        raise GooseError("--latex contradicts --json. Leave out one of them.")
    rules = load(ruleset, **changes)
    from goose_markov.formulas.formula import formula

    with monitored() as monitor:
        result = formula(rules, players, parts=options.comma_separated(parts), start=start, **how, monitor=monitor)
    if latex:
        console.write(result.to_latex())
    else:
        console.show_result(result, as_json)
