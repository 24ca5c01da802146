"""Work on a Dask cluster. Dask itself runs again whatever a lost worker had."""

import asyncio
import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, nullcontext
from typing import Any

from goose_markov.errors import GooseError
from goose_markov.runtime import machine
from goose_markov.runtime.monitor import Monitor
from goose_markov.support.text import one_line, shorten
from goose_markov.version import __version__

CONNECT_SECONDS = 4.0
_RECOUNT_SECONDS = 2.0
_LEAST_WINDOW = 8
"""At least this many items are submitted, so that an adaptive cluster starts its first workers."""


class Cluster:
    """A pool like `Processes`, on the scheduler at `address`, with at most `limit` items in flight."""

    def __init__(self, function: Callable[[Any], Any], address: str, limit: int | None, monitor: Monitor) -> None:
        self._function, self._address, self._limit = function, shorten(address), limit
        self._client = _connect(address)
        self._threads, self._counted = 0, -_RECOUNT_SECONDS
        self._monitor, self._waiting = monitor, ExitStack()

    def window(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._recount()
        return self._limit or max(_LEAST_WINDOW, 3 * self._threads)

    def submit(self, item: Any, memory: int) -> "Future[Any]":
        # Dask's own executor fails on a result whose worker is lost just after handing it over. `gather` does not.
        remote = self._client.submit(_run, self._function, item, memory, __version__, pure=False)
        fetching = self._client.gather(remote, asynchronous=True)
        return asyncio.run_coroutine_threadsafe(fetching, self._client.loop.asyncio_loop)

    def result(self, future: "Future[Any]") -> Any:
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        try:
            return future.result()
        except KilledWorker:
            problem = "one task killed several workers in turn. Give them more memory, or use fewer players"
        except ImportError as error:
            problem = f"a worker lacks a package: {error}. Install goose-markov {__version__} on every machine"
        except (CancelledError, CommClosedError):
            raise self._lost() from None
        raise GooseError(f"on the cluster at {self._address}, {problem}.")

    def close(self) -> None:
        self._waiting.close()
        self._client.close()

    def _recount(self) -> None:
        try:
            self._threads = sum(self._client.nthreads().values())
        except Exception:
            raise self._lost() from None
        self._counted = time.monotonic()
        self._waiting.close()
        if not self._threads:
            self._waiting.enter_context(self._monitor.stage(f"Waiting for a worker to join {self._address}"))

    def _lost(self) -> GooseError:
        return GooseError(f"the scheduler at {self._address} went away or cancelled the work. Run the command again.")


def _connect(address: str) -> Any:
    """Connect a Dask client. A thread does so, since Dask's timeout misses a port that accepts and then is silent."""
    try:
        import distributed
    except ImportError:
        raise GooseError(
            "a scheduler needs Dask. Install goose-markov[dask], or leave out --scheduler to use this machine."
        ) from None
    connected: Future[Any] = Future()

    def attempt() -> None:
        try:
            connected.set_result(distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:  # each transport has errors of its own
            connected.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return connected.result(1.5 * CONNECT_SECONDS)
    except Exception as error:
        reason = shorten(one_line(str(error)), 120) or "the port is open, but silent"
        raise GooseError(
            f"no Dask scheduler answers at {shorten(address)}: {reason}. "
            "Give the scheduler's address, such as tcp://127.0.0.1:8786, not its dashboard's, or leave out --scheduler."
        ) from None


def _run(function: Callable[[Any], Any], item: Any, memory: int, version: str) -> Any:
    """Run one item on a Dask worker. Items that need more than their share of memory take turns on each machine."""
    import distributed

    if version != __version__:
        raise GooseError(f"a worker has goose-markov {__version__}, and this machine {version}. Install the same one.")
    worker = distributed.get_worker()
    machine_share = machine.free_memory() // (os.cpu_count() or 1)
    with machine.confined(cores=1, process_bytes=_fatal_size(worker)):
        hungry = memory > min(machine_share, machine.free_memory() // worker.state.nthreads)
        with distributed.Lock(f"goose-markov-memory-{socket.gethostname()}") if hungry else nullcontext():
            return function(item)


def _fatal_size(worker: Any) -> int | None:
    """The size of process at which Dask kills this worker: a fraction of its `--memory-limit`, if it has one."""
    import dask

    limit = worker.memory_manager.memory_limit
    return int(limit * (dask.config.get("distributed.worker.memory.terminate") or 1)) if limit else None
