"""A comparison for the workbench: the findings and one table at once, and then why the boards differ."""

from collections.abc import Iterator, Sequence

from goose_markov.report.comparison import causes, tables
from goose_markov.report.comparison.findings import findings
from goose_markov.report.comparison.games import ComparedGame, changes, gaps, named_games, with_results
from goose_markov.report.document import Block, Caution, Heading, Paragraph, Terms
from goose_markov.report.formats.html import as_fragment
from goose_markov.report.views.answer import doubts
from goose_markov.runtime.monitor import Monitor
from goose_markov.study.compare import Comparison


def fragments(comparison: Comparison, monitor: Monitor) -> Iterator[str]:
    """Each piece of HTML follows the last. The open board is the last of those compared."""
    games = named_games(comparison)
    yield as_fragment(_figures(games, comparison.players, comparison.warnings))
    if games[1:]:
        attributions = comparison.attribution(monitor=monitor)
        yield as_fragment([Heading("Why they differ", 1), *causes.in_words(games, attributions)])


def _figures(games: Sequence[ComparedGame], sizes: Sequence[int], warnings: Sequence[str]) -> Iterator[Block]:
    if games[-1].is_numbered:
        yield Paragraph(f"{games[-1].name} is the board that you have open.")
    yield from changes(games)
    yield Terms(findings(games, sizes), prominent=True)
    is_estimated = any(result.method == "simulation" for size in sizes for _, result in with_results(games, size))
    if cautions := list(doubts(warnings, is_estimated=is_estimated)):
        yield Caution(cautions)
    yield from gaps(games)
    yield from tables.in_brief(games, sizes)
