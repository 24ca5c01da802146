"""The pool of workers, on an event loop of the test's own."""

import asyncio
import time
from contextlib import closing

from served import PATIENCE_SECONDS

from goose_markov.workbench.messages import Options, PostedBoard, Task
from goose_markov.workbench.pool import TaskPool


def test_the_loop_gets_a_turn_between_events_that_came_in_a_burst():
    """Or the server would not notice that the page has gone, and asyncio would print warnings on the terminal."""
    text = "goal = 12\ndice = [4]\n"
    board = PostedBoard(text=text, original=text, name="board.toml", folder=None, allowed=[])

    async def turns_between_events():
        had_turn, turns = asyncio.Event(), []
        with closing(TaskPool(PATIENCE_SECONDS, None)) as pool:
            async for _ in pool.run(Task(name="figures", board=board, options=Options(players=2))):
                turns.append(had_turn.is_set())
                had_turn.clear()
                asyncio.get_running_loop().call_soon(had_turn.set)
                if len(turns) == 1:
                    time.sleep(2)  # the loop is held up, and the other events gather
        return turns[1:]

    turns = asyncio.run(turns_between_events())
    assert len(turns) > 1
    assert all(turns)
