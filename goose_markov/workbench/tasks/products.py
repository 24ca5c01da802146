"""The files that the page offers. They go to the browser, and never to the disk."""

import base64
from collections.abc import Iterator
from typing import Literal

from goose_markov.report.board.sheet import printed_board
from goose_markov.report.game.page import game_page
from goose_markov.runtime.monitor import Monitor
from goose_markov.study.compare import compare
from goose_markov.workbench.messages import Event, Message, Task
from goose_markov.workbench.tasks.boards import rules_of, stem
from goose_markov.workbench.tasks.editing import with_readings_written_in
from goose_markov.workbench.tasks.studies import compared

_MEDIA_TYPES = {
    "toml": "application/toml",
    "html": "text/html",
    "pdf": "application/pdf",
    "svg": "image/svg+xml",
    "png": "image/png",
}


class PrintArguments(Message):
    format: Literal["pdf", "svg", "png"] = "pdf"
    paper: Literal["a4", "letter"] = "a4"


def ruleset(task: Task, monitor: Monitor) -> Iterator[Event]:
    """The ruleset's file, with any chosen readings written in, so that it gives the game that the page shows."""
    source = task.board
    yield _file(stem(source), "toml", (with_readings_written_in(source) if source.readings else source.text).encode())


def printed(task: Task, monitor: Monitor) -> Iterator[Event]:
    asked = task.arguments(PrintArguments)
    content = printed_board(rules_of(task.board), asked.format, asked.paper, monitor)
    yield _file(f"{stem(task.board)}-board", asked.format, content)


def game(task: Task, monitor: Monitor) -> Iterator[Event]:
    page = game_page(rules_of(task.board), task.options.players, monitor)
    yield _file(f"{stem(task.board)}-game", "html", page.encode())


def report(task: Task, monitor: Monitor) -> Iterator[Event]:
    comparison = compare(compared(task), task.options.players, monitor=monitor)
    yield _file(f"{stem(task.board)}-report", "html", comparison.to_html(monitor=monitor).encode())


def _file(name: str, kind: str, content: bytes) -> Event:
    encoded = base64.b64encode(content).decode()
    return {"file": {"name": f"{name}.{kind}", "media_type": _MEDIA_TYPES[kind], "base64": encoded}}
