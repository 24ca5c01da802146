"""`goose-markov show`."""

from pathlib import Path
from typing import Annotated

from goose_markov.cli import console, options
from goose_markov.cli.options import option
from goose_markov.cli.progress import monitored
from goose_markov.errors import GooseError
from goose_markov.report.saving import BOARD_SUFFIXES, USUAL_PIECES, save_board, save_game
from goose_markov.report.views.ruleset import blocks, summary
from goose_markov.rules.loading.loader import load

_GAME_SUFFIXES = (".html", ".htm")


def command(
    ruleset: options.RulesetName,
    out: Annotated[
        str | None, option("--out FILE", "Write a board to print (.pdf, .svg, .png) or a game to play (.html).")
    ] = None,
    force: options.Force = False,
    players: Annotated[
        int | None, option("--players -p N", "The number of players that the game offers first (2), or of pieces (6).")
    ] = None,
    paper: Annotated[
        str | None, option("--paper NAME", "The size of the print: a4, letter or a3.", offers=("a4", "letter", "a3"))
    ] = None,
    sheets: Annotated[
        int | None, option("--sheets N", "Spread a large board over 2, 4, 6 or 12 sheets of a PDF, to join up.")
    ] = None,
    pieces: Annotated[bool, option("--pieces", "Add a page of pieces and counters to cut out.")] = False,
    *,
    changes: options.Changes,
    as_json: options.Json = False,
) -> None:
    """The rules in plain words, a board to print, or a game to play.

    \b
    Examples:
      goose-markov show french-kings
      goose-markov show laurie@overshoot=bounce --fine-scale 2
      goose-markov show laurie --out board.pdf --paper letter
      goose-markov show laurie --out large.pdf --sheets 6 --pieces
      goose-markov show laurie --players 3 --out game.html
    """
    suffix = Path(out or "").suffix.lower()
    if out is not None and suffix not in (*BOARD_SUFFIXES, *_GAME_SUFFIXES):
        raise GooseError(f"--out {out}: end the name in .pdf, .svg or .png for a board, or in .html for a game.")
    if out and as_json:
        raise GooseError("--json prints the rules, and --out writes a board or a game. Give one of them.")
    if players is not None and suffix not in _GAME_SUFFIXES and not pieces:
        raise GooseError("--players is for a game to play, or for --pieces. Add --out game.html, or leave it out.")
    for flag, is_given in (("--paper", paper is not None), ("--sheets", sheets is not None), ("--pieces", pieces)):
        if is_given and suffix not in BOARD_SUFFIXES:
            raise GooseError(f"{flag} is for a board to print. Add --out board.pdf, or leave it out.")
    rules = load(ruleset, **changes)
    if out:
        with monitored() as monitor:
            if suffix in BOARD_SUFFIXES:
                save_board(
                    rules,
                    out,
                    paper="a4" if paper is None else paper.lower(),
                    sheets=1 if sheets is None else sheets,
                    pieces=pieces,
                    players=USUAL_PIECES if players is None else players,
                    force=force,
                    monitor=monitor,
                )
            else:
                save_game(rules, out, players=2 if players is None else players, force=force, monitor=monitor)
        console.tell(f"Wrote {Path(out)}")
    elif as_json:
        console.show_json(summary(rules))
    else:
        console.show(blocks(rules))
