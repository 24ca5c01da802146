"""Tells a display when a kernel is being compiled, in whichever thread. It does not import Numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

NOTICE = "Warming up, which happens once after an install"

_watchers: list[Callable[[bool], None]] = []
_depth = 0
"""How many compilations are under way, one within another. Numba's lock admits one thread at a time."""


@contextmanager
def watched(watcher: Callable[[bool], None]) -> Iterator[None]:
    """Call `watcher` with True when the compiler begins, and with False when it is done."""
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.remove(watcher)


@contextmanager
def under_way() -> Iterator[None]:
    global _depth
    _depth += 1
    try:
        _tell(is_compiling=True)
        yield
    finally:
        _depth -= 1
        _tell(is_compiling=_depth > 0)


def _tell(*, is_compiling: bool) -> None:
    for watcher in list(_watchers):
        watcher(is_compiling)
