"""`goose-markov new`."""

from typing import Annotated, cast

from goose_markov.cli import console, options
from goose_markov.cli.options import option
from goose_markov.cli.progress import monitored
from goose_markov.errors import GooseError
from goose_markov.report.views.ruleset import blocks, summary
from goose_markov.rules.variants.templates import TEMPLATES, Template
from goose_markov.support.text import printable


def command(
    goal: Annotated[int, option("--goal N", "The last square, which wins.", show_default=False)],
    jumps: Annotated[
        str | None, option("--jumps FILE", "A list of jumps: two columns, a spreadsheet's CSV, JSON, or a dict.")
    ] = None,
    template: Annotated[
        str, option("--template NAME", "What to start from: plain, goose or snakes.", offers=tuple(TEMPLATES))
    ] = "plain",
    out: Annotated[str | None, option("--out FILE", "Write the ruleset here, and not to standard output.")] = None,
    force: options.Force = False,
    *,
    changes: options.Changes,
    as_json: options.Json = False,
) -> None:
    """Begin a board: a plain track, a goose board, snakes and ladders, or your own list of jumps.

    \b
    Examples:
      goose-markov new --goal 30 --jumps jumps.csv --out board.toml
      goose-markov new --goal 100 --template snakes --set title="Our board" --out board.toml
      goose-markov new --goal 63 --template goose --set dice=[6,6] --out board.toml
    """
    if changes.pop("readings"):
        raise GooseError("--reading: a new board has no readings. Change its rules with --set.")
    from goose_markov.rules.variants.new import new

    with monitored() as monitor:
        rules = new(goal, jumps, template=cast(Template, template), out=out, force=force, monitor=monitor, **changes)
    if as_json:
        console.show_json(summary(rules))
    elif out:
        console.show(blocks(rules))
    else:
        console.write(printable(rules._document.texts[-1].rstrip()))
    if out:
        console.tell(f"Wrote {out}")
