"""`impact` and `compare`, as pieces of HTML for their tabs."""

from collections.abc import Iterator

from goose_markov.report import impact_page
from goose_markov.report.comparison.overview import fragments
from goose_markov.report.document import Heading
from goose_markov.report.formats.html import as_fragment
from goose_markov.rules.language.model import Ruleset
from goose_markov.runtime.monitor import Monitor
from goose_markov.study.compare import compare as compare_rulesets
from goose_markov.study.impact import impact as weigh_rules
from goose_markov.support.text import plural
from goose_markov.workbench.messages import Event, Task
from goose_markov.workbench.tasks.boards import rules_of


def impact(task: Task, monitor: Monitor) -> Iterator[Event]:
    study = weigh_rules(rules_of(task.board), task.options.players, monitor=monitor.without_warnings())
    yield {"html": as_fragment([Heading(f"With {plural(study.players, 'player')}", 1), *impact_page.body(study)])}


def compare(task: Task, monitor: Monitor) -> Iterator[Event]:
    """The warnings stand in the result, so that they are kept with it."""
    monitor = monitor.without_warnings()
    comparison = compare_rulesets(compared(task), task.options.players, monitor=monitor)
    for html in fragments(comparison, monitor):
        yield {"html": html}


def compared(task: Task) -> list[Ruleset | str]:
    """The other board, if there is one, comes first: a comparison sets the rest against the first."""
    if task.other is None:
        return [rules_of(task.board)]
    return [
        task.other if isinstance(task.other, str) else rules_of(task.other, "the other board"),
        rules_of(task.board),
    ]
