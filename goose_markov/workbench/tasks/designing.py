"""The search of the Design tab."""

from collections.abc import Iterator

from goose_markov.designing.design import design as design_board
from goose_markov.report.display import notebook_html
from goose_markov.runtime.monitor import Monitor
from goose_markov.workbench.messages import Event, Message, Task
from goose_markov.workbench.tasks.boards import rules_of, stem


class Brief(Message):
    """The arguments of `design`."""

    wants: list[str]
    keep: tuple[str, ...] = ()
    seed: int = 1
    seconds: float = 60


class DesignArguments(Message):
    brief: Brief


def design(task: Task, monitor: Monitor) -> Iterator[Event]:
    brief, players = task.arguments(DesignArguments).brief, task.options.players
    result = design_board(rules_of(task.board), players=players, **brief.model_dump(), monitor=monitor)
    yield {"html": notebook_html(result)}
    yield {"new_board": {"name": f"{stem(task.board)}-designed", "text": result.toml, "players": players}}
