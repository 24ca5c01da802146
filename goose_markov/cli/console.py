"""Printing: results go to standard output, and warnings and errors to standard error."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from typing import Any, TextIO

import typer

from goose_markov.report import display
from goose_markov.report.document import PlainBlock
from goose_markov.report.formats.text import as_text
from goose_markov.support.display import Recorded
from goose_markov.support.text import printable

_WIDEST = 110


def show_result(result: Recorded, as_json: bool) -> None:
    if as_json:
        write(result.to_json())
    else:
        show(display.blocks(result))


def show(blocks: Iterable[PlainBlock], stream: TextIO | None = None) -> None:
    live = (stream or sys.stdout).isatty()
    colour = live and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    write(as_text(blocks, min(shutil.get_terminal_size().columns, _WIDEST) if live else _WIDEST, colour), stream)


def show_json(data: Any) -> None:
    write(json.dumps(data, indent=2, allow_nan=False))


def write(text: str, stream: TextIO | None = None) -> None:
    """Print text that is already safe for a terminal. Typer knows how to show bold in the console of Windows."""
    typer.echo(text, file=stream or sys.stdout)


def tell(text: str) -> None:
    """Print a message on standard error."""
    write(printable(text), sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        tell(f"warning: {warning}")
