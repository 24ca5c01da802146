"""A draft's card in the list of boards."""

from collections.abc import Iterator

from goose_markov.errors import GooseError
from goose_markov.rules.loading.jumps.recognising import is_jump_list
from goose_markov.rules.loading.loader import resolve
from goose_markov.runtime.monitor import Monitor
from goose_markov.workbench.catalogue import marks_of
from goose_markov.workbench.messages import Event, Task
from goose_markov.workbench.naming import written_title
from goose_markov.workbench.tasks.boards import document_of


def card(task: Task, monitor: Monitor) -> Iterator[Event]:
    source = task.board
    untitled = source.name.removesuffix(".toml")
    try:
        rules = resolve(document_of(source), readings=source.readings)
    except GooseError:
        title = written_title(source.text) or untitled
        yield {"card": {"title": title, "has_fault": True, "is_jump_list": is_jump_list(source.text)}}
    else:
        yield {"card": {"title": rules.title.strip() or untitled, "goal": rules.goal, "marks": marks_of(rules)}}
