"""What a command shows on standard error while it works."""

import io
import re
import sys

import pytest
from parallel_jobs import until

from goose_markov.cli import progress
from goose_markov.runtime import compiling

LABEL = "[red]Pond[/oops] \x1b[2J"
WORDS = r"\[red\]Pond\[/oops\] \\x1b\[2J: 25%, \d+ s so far, about \d+ s left"


def shown(monkeypatch, on_terminal):
    """Standard error after some work that lasts until its progress has been seen."""
    screen = io.StringIO()
    screen.isatty = lambda: on_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0.01)
    monkeypatch.setenv("COLUMNS", "100")
    with progress.monitored() as monitor, monitor.stage(LABEL) as stage:
        stage.advance(0.25)
        stage.warn("mind this", "mind this")
        until(lambda: "25%" in screen.getvalue())
        print("a result")
    return screen.getvalue()


@pytest.mark.parametrize(("on_terminal", "term"), [(False, "xterm"), (True, "dumb")])
def test_a_log_gets_plain_lines_and_each_warning_once(monkeypatch, on_terminal, term):
    monkeypatch.setenv("TERM", term)
    text = shown(monkeypatch, on_terminal)
    assert re.search(f"^{WORDS}\nwarning: mind this\n\\Z", text, re.MULTILINE)
    assert "\x1b" not in text


def test_a_terminal_gets_a_bar_that_reads_no_markup_and_is_wiped(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    text = shown(monkeypatch, on_terminal=True)
    assert re.search(WORDS, text)
    assert text.endswith("\x1b[2Kwarning: mind this\n")
    assert capsys.readouterr().out == "a result\n"


def test_the_compiler_is_named_at_once_even_in_a_log(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_LOG_SECONDS", 10**6)
    with progress.monitored():
        until(lambda: "Working" in screen.getvalue())
        with compiling.under_way():
            until(lambda: "Warming up, which happens once after an install: " in screen.getvalue())
