"""Showing progress on standard error: as a bar on a terminal, and as an occasional line in a log."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from goose_markov.cli import console
from goose_markov.runtime import compiling
from goose_markov.runtime.monitor import Monitor, Progress
from goose_markov.support.text import one_line

_QUIET_SECONDS = 2.0
_BAR_SECONDS = 0.25
_LOG_SECONDS = 10.0


@contextmanager
def monitored(on_estimate: Callable[[Any], None] | None = None) -> Iterator[Monitor]:
    """The monitor for a command's work. Its warnings are printed at the end, when the bar has gone."""
    display, warnings = _Display(), list[str]()
    display.start()
    try:
        with compiling.watched(display.note_compiler):
            yield Monitor(display.update, warnings.append, on_estimate)
    finally:
        display.finished.set()
        display.join()
        console.warn(warnings)


class _Display(threading.Thread):
    """Shows the progress from a thread, so that the clock keeps running while a solver has nothing to report."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._began, self._latest = time.monotonic(), Progress("Working", None, None)
        self._is_compiling = False

    def note_compiler(self, is_compiling: bool) -> None:
        self._is_compiling = is_compiling

    def update(self, progress: Progress) -> None:
        self._latest = progress

    def run(self) -> None:
        if self.finished.wait(_QUIET_SECONDS):
            return
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            self._draw_bar()
        else:
            self._write_log()

    def _write_log(self) -> None:
        """The compiler's first wait gets a line at once, since it may be over before the next is due."""
        due, is_explained = 0.0, False
        for _ in self._ticks(min(_BAR_SECONDS, _LOG_SECONDS)):
            if time.monotonic() >= due or (self._is_compiling and not is_explained):
                words = self._words()
                due, is_explained = time.monotonic() + _LOG_SECONDS, is_explained or words.startswith(compiling.NOTICE)
                console.tell(words)

    def _draw_bar(self) -> None:
        from rich import progress  # imported here, so that a short command does not wait for it
        from rich.console import Console

        columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(20)
        # Standard output may be a file of games that is being written, and must not pass through the bar's terminal.
        bar = progress.Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        with bar:
            task = bar.add_task("", total=1)
            for _ in self._ticks(_BAR_SECONDS):
                bar.update(task, description=self._words(), completed=self._latest.done or 0, refresh=True)

    def _ticks(self, seconds: float) -> Iterator[None]:
        yield
        while not self.finished.wait(seconds):
            yield

    def _words(self) -> str:
        label, done, seconds_left = Progress(compiling.NOTICE, None, None) if self._is_compiling else self._latest
        share = "" if done is None else f" {min(done, 1):.0%},"
        left = "" if seconds_left is None else f", about {_duration(seconds_left)} left"
        return f"{one_line(label)}:{share} {_duration(time.monotonic() - self._began)} so far{left}"


def _duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
