"""The processes that do all the work on a posted ruleset, so that any of it can be limited and stopped.

Workers are kept between tasks, since importing the solvers takes longer than a small solve.
"""

import asyncio
import json
import os
import time
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from goose_markov.errors import GooseError
from goose_markov.runtime.machine import free_memory
from goose_markov.runtime.worker import Worker, WorkerLostError
from goose_markov.support.explanation import Explanation, message_of, statement_of
from goose_markov.support.text import plural
from goose_markov.workbench.dispatch import perform
from goose_markov.workbench.messages import Event, Task

_FEWEST_WORKERS, _MOST_IDLE, _MOST_BUSY = 2, 3, 6
_WATCH_SECONDS = 0.2
_GRACE_SECONDS = 2.0
"""A worker that has not given up a cancelled task by then is killed."""
_PATIENCE_SECONDS = 0.3
"""How long a task waits for a busy worker, which is often about to finish, before a new one is started."""
_MEGABYTE = 10**6
_LARGEST_IDLE = 600 * _MEGABYTE
"""A worker that a large table has left bigger than this is not kept."""


class TaskPool:
    """Runs each task within `seconds` and `megabytes`, which is by default half of the free memory."""

    def __init__(self, seconds: int, megabytes: int | None) -> None:
        self._seconds, self._megabytes = seconds, megabytes or free_memory() // 2 // _MEGABYTE
        self._workers: dict[Worker, set[str]] = {}  # the tasks that each has run, and so has imported the modules of
        self._idle: list[Worker] = []
        self._has_idle = asyncio.Event()
        self._slots = asyncio.Semaphore(_MOST_BUSY)
        # A thread waits on each busy worker, and on each that has yet to give up a cancelled task.
        self._threads = ThreadPoolExecutor(4 * _MOST_BUSY)
        self._supervisors: set[asyncio.Task[str | None]] = set()  # the loop holds its tasks only weakly
        self._is_closed = False

    def warm_up(self) -> None:
        while len(self._workers) < _FEWEST_WORKERS and not self._is_closed:
            self._idle.insert(0, self._start())

    def close(self) -> None:
        self._is_closed = True
        for worker in self._workers:
            worker.kill()

    async def run(self, task: Task) -> AsyncGenerator[Event]:
        """Yield the task's events. Closing the generator cancels the task.

        Any failure is raised as a GooseError in plain words. A `detail` event before it may give the whole message.
        """
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[str | None] = asyncio.Queue()
        async with self._slots:
            worker = await self._take(task.name)
            self._workers[worker].add(task.name)
            worker.send((task, self._megabytes * _MEGABYTE))
            running = loop.run_in_executor(
                self._threads, worker.wait, lambda event: loop.call_soon_threadsafe(events.put_nowait, event)
            )
            # The supervisor is a task of its own, since it must go on when this one is cancelled.
            supervisor = asyncio.create_task(self._supervise(worker, running))
            self._supervisors.add(supervisor)
            supervisor.add_done_callback(self._supervisors.discard)
            supervisor.add_done_callback(lambda _: events.put_nowait(None))
            try:
                while event := await events.get():
                    yield json.loads(event)
                    await asyncio.sleep(0)  # or a burst of events would all be written to a page that has gone
            finally:
                if not running.done():
                    worker.cancel()
                    deadline = loop.call_later(_GRACE_SECONDS, worker.kill)
                    running.add_done_callback(lambda _: deadline.cancel())
            if problem := supervisor.result():
                if problem != statement_of(problem):
                    yield {"detail": problem}
                raise GooseError(statement_of(problem))

    async def _supervise(self, worker: Worker, running: asyncio.Future[None]) -> str | None:
        """Hold a task to the limits until it ends, then keep its worker or replace it. Return why it failed, if so."""
        began, excess = time.monotonic(), None
        await asyncio.wait([running], timeout=_WATCH_SECONDS)
        while not running.done():
            excess = excess or self._excess(worker, time.monotonic() - began)
            if excess:
                worker.kill()
            await asyncio.wait([running], timeout=_WATCH_SECONDS)
        error = running.exception()
        is_lost = isinstance(error, WorkerLostError)
        if is_lost or not worker.is_alive or len(self._idle) >= _MOST_IDLE or _bytes_in_use(worker) >= _LARGEST_IDLE:
            self._discard(worker)
            self.warm_up()
        else:
            self._idle.append(worker)
            self._has_idle.set()
        if is_lost:
            return excess or "the calculation was stopped from outside, perhaps for want of memory. Try it again."
        return message_of(error) if error else None

    def _excess(self, worker: Worker, seconds: float) -> str | None:
        if seconds > self._seconds:
            why, option = f"at the workbench's limit of {plural(self._seconds, 'second')}", "--max-seconds"
        elif _bytes_in_use(worker) > self._megabytes * _MEGABYTE:
            why, option = "because it needs more memory than the workbench may use", "--max-memory"
        else:
            return None
        return Explanation(
            f"this was stopped {why}. Try fewer players or a smaller board.",
            f"To allow more, start the workbench with a larger {option}.",
        )

    async def _take(self, task_name: str) -> Worker:
        """An idle worker, best of all one that has run this task before, or else a new one."""
        if not self._idle:
            self._has_idle.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_idle.wait(), _PATIENCE_SECONDS)
        if self._is_closed:
            raise GooseError("the workbench is shutting down.")
        self._idle.sort(key=lambda worker: (task_name in self._workers[worker], bool(self._workers[worker])))
        while self._idle:
            worker = self._idle.pop()
            if worker.is_alive:
                return worker
            self._discard(worker)
        return self._start()

    def _start(self) -> Worker:
        worker = Worker(perform, {"OPENBLAS_NUM_THREADS": "1", **os.environ})
        self._workers[worker] = set()
        return worker

    def _discard(self, worker: Worker) -> None:
        del self._workers[worker]
        self._threads.submit(worker.close)  # a large process takes a while to die


def _bytes_in_use(worker: Worker) -> int:
    """The memory of a worker and of any processes that it has started."""
    total = 0
    with suppress(psutil.Error):
        own = psutil.Process(worker.pid)
        for each in (own, *own.children(recursive=True)):
            total += each.memory_info().rss
    return total
