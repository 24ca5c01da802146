"""`impact` and `compare`, shown as the commands show them."""

from collections.abc import Iterator

from goose_markov.report.display import notebook_html
from goose_markov.rules.language.model import Ruleset
from goose_markov.runtime.monitor import Monitor
from goose_markov.study.compare import compare as compare_rulesets
from goose_markov.study.impact import impact as weigh_rules
from goose_markov.workbench.messages import Event, Task
from goose_markov.workbench.tasks.boards import rules_of


def impact(task: Task, monitor: Monitor) -> Iterator[Event]:
    study = weigh_rules(rules_of(task.board), task.options.players, monitor=monitor)
    yield {"html": notebook_html(study)}


def compare(task: Task, monitor: Monitor) -> Iterator[Event]:
    yield {"html": notebook_html(compare_rulesets(compared(task), task.options.players, monitor=monitor))}


def compared(task: Task) -> list[Ruleset | str]:
    """The other board, if there is one, comes first: a comparison sets the rest against the first."""
    if task.other is None:
        return [rules_of(task.board)]
    return [task.other if isinstance(task.other, str) else rules_of(task.other), rules_of(task.board)]
