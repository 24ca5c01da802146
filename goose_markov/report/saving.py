"""Saving a board to print or a game to play."""

import os
from pathlib import Path

from goose_markov.errors import GooseError
from goose_markov.rules.loading.loader import RulesLike, input_files, load
from goose_markov.rules.loading.outputs import require_output
from goose_markov.runtime.monitor import SILENT, Monitor
from goose_markov.support.files import write_bytes, write_text
from goose_markov.support.text import shorten

BOARD_SUFFIXES = (".pdf", ".svg", ".png")


def save_board(
    rules: RulesLike, path: str | os.PathLike[str], *, paper: str = "a4", force: bool = False, monitor: Monitor = SILENT
) -> Path:
    """Write a board to print and play on, with its rules beside it, and return the path.

    The path ends in .pdf, .svg or .png. `paper` is "a4", "letter" or "a3".
    """
    from goose_markov.report.board.sheet import printed_board

    loaded = load(rules, monitor=monitor)
    target = require_output(_as_path(path), input_files(loaded), force)
    if target.suffix.lower() not in BOARD_SUFFIXES:
        raise GooseError(f"cannot write a board to {target}: end the name in .pdf, .svg or .png.")
    write_bytes(target, printed_board(loaded, target.suffix.lower().lstrip("."), paper, monitor))
    return target


def save_game(
    rules: RulesLike, path: str | os.PathLike[str], *, players: int = 2, force: bool = False, monitor: Monitor = SILENT
) -> Path:
    """Write a game to play in a browser, as one HTML file that works offline, and return the path."""
    from goose_markov.report.game.page import game_page

    loaded = load(rules, monitor=monitor)
    target = require_output(_as_path(path), input_files(loaded), force)
    write_text(target, game_page(loaded, players, monitor))
    return target


def _as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise GooseError(f"path = {shorten(repr(path))}: give the name of a file.")
    return Path(path)
