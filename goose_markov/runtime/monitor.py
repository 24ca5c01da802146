"""Where a call sends its progress and its warnings. The caller passes it in, so calls can run side by side."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from goose_markov.errors import GooseWarning

_TOO_EARLY_TO_TELL = 0.01
"""Below this share of the work, no time left is estimated."""


class Progress(NamedTuple):
    """What a call is doing, the share of it that is done, from 0 to 1, and the time left. None means unknown."""

    label: str
    done: float | None
    seconds_left: float | None


class Monitor:
    """Receives the progress and the warnings of the calls that it is passed to.

    on_progress: called often, perhaps from another thread, with a record of `label`, `done` and `seconds_left`.
        An exception that it raises stops the work.
    on_warning: called with the text of each warning, in place of issuing a GooseWarning.
    on_estimate: called by `analyze` with an Analysis from a second of guided games, before a proof that is expected to
        take over ten seconds. The stages of a call do not pass it on, so a study makes no estimate for its rows.
    """

    def __init__(
        self,
        on_progress: Callable[[Progress], None] | None = None,
        on_warning: Callable[[str], None] | None = None,
        on_estimate: Callable[[Any], None] | None = None,
    ) -> None:
        self._on_progress, self._on_warning, self.on_estimate = on_progress, on_warning, on_estimate
        self._stages: tuple[Stage, ...] = ()  # from the outermost to this one

    def __repr__(self) -> str:
        return "Monitor()"

    def warn(self, *texts: str) -> None:
        """Pass each text to `on_warning`, or else issue a GooseWarning at the line that called the library."""
        for text in texts:
            if self._on_warning:
                self._on_warning(text)
            else:
                warnings.warn(text, GooseWarning, stacklevel=_levels_to_caller())

    def without_warnings(self) -> "Monitor":
        """A monitor that drops warnings. Give it to an inner call whose warnings the caller takes from its result."""
        muted = Monitor(self._on_progress, lambda text: None)
        muted._stages = self._stages
        return muted

    @contextmanager
    def stage(self, label: str) -> Iterator["Stage"]:
        """Open a stage for one piece of the work. Pass the stage on to whatever does that work."""
        stage = Stage(self, label)
        stage._announce()
        yield stage
        if self._stages:
            outer = self._stages[-1]
            outer._done_in_part = max(outer._done_in_part, stage._done or 0)
        self._announce()

    def _announce(self) -> None:
        if self._on_progress and self._stages:
            self._on_progress(_progress(self._stages))


class Stage(Monitor):
    """A piece of work under way. It says how far it is either with `advance`, or by dividing itself into parts."""

    def __init__(self, within: Monitor, label: str) -> None:
        super().__init__(within._on_progress, within._on_warning)
        self._stages = (*within._stages, self)
        self._label, self._began = label, time.monotonic()
        self._done: float | None = None
        self._part = 0.0  # the share of this stage that its current part stands for
        self._done_in_part = 0.0  # how far the inner stages that have closed took that part

    def advance(self, done: float | None = None, label: str | None = None) -> None:
        """Say how far the work is, from 0 to 1, or what it is doing now. The share shown never falls."""
        if done is not None:
            self._done = max(done, self._done or 0)
        self._label = label or self._label
        self._announce()

    def begin_part(self, share: float) -> None:
        """Count the previous part as done. The stages opened from now on stand for this share of the whole."""
        self._done, self._part, self._done_in_part = (self._done or 0) + self._part, share, 0.0
        self._announce()


SILENT = Monitor()
"""The default: no progress is shown, and a warning is a GooseWarning."""


def _levels_to_caller() -> int:
    """The `stacklevel` of the first caller outside this package. Python 3.11 has no `skip_file_prefixes` for this."""
    frame, levels = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("goose_markov."):
        frame, levels = frame.f_back, levels + 1
    return levels


def _progress(stages: tuple[Stage, ...]) -> Progress:
    """The progress of the whole call, which is that of the outermost stage that knows how far it is."""
    at = next((at for at, stage in enumerate(stages) if stage._done is not None), len(stages) - 1)
    whole, inner = stages[at], stages[at + 1 : at + 2]
    label, done = whole._label, whole._done
    if done is not None and whole._part:
        label = inner[0]._label if inner else label
        done += whole._part * max([whole._done_in_part, *(stage._done or 0 for stage in inner)])
        if done >= 1:  # more parts were needed than planned
            done = None
    if done is None or not _TOO_EARLY_TO_TELL < done < 1:
        return Progress(label, done, None)
    return Progress(label, done, (time.monotonic() - whole._began) * (1 - done) / done)
