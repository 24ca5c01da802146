"""The whole report, section by section."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from goose_markov.report.comparison import causes, doubts, pictures, sources, tables
from goose_markov.report.comparison.findings import findings
from goose_markov.report.comparison.games import ComparedGame, named_games, table_sizes, with_results, with_rules
from goose_markov.report.document import Block, Bullets, Caution, Heading, Paragraph, Report, Table, Terms
from goose_markov.report.views.provenance import from_position, gaps_lines, override_options
from goose_markov.runtime.monitor import SILENT, Monitor
from goose_markov.study.attribution import Attribution
from goose_markov.study.compare import Comparison
from goose_markov.study.evidence import Evidence
from goose_markov.support.text import listing, shorten

_LONG_TABLE = 12
"""A table of more rows than this is folded."""
_TURN = "A turn is one player's go, even if it is missed."


def report(comparison: Comparison, file_name: str, monitor: Monitor = SILENT) -> Report:
    """Assemble the report. `file_name` is the name that it gives itself in the command that makes it again."""
    games = named_games(comparison)
    attributions, evidence = comparison.attribution(monitor=monitor), comparison._evidence(monitor)
    opening = list(_findings(comparison, games, attributions, evidence))
    blocks: list[Block] = []
    if with_rules(games):
        boards = pictures.boards(games, evidence.landings)
        lengths = pictures.lengths(games, comparison.players, evidence.spreads)
        opening += pictures.lead(boards, lengths)
        blocks += [Heading("The rules side by side" if games[1:] else "The rules"), *tables.rules_side_by_side(games)]
        blocks += [Heading("Odds, length and stakes"), *tables.section(games, comparison.players, evidence)]
        blocks += [Heading("Pictures"), *pictures.section(games, comparison.players, boards, lengths)]
        blocks += [Heading("Doubtful readings"), *doubts.section(games, evidence.readings)]
        if games[1:]:
            blocks += [Heading("Why they differ"), *causes.section(games, attributions)]
    blocks += [Heading("Sources and method"), *sources.section(comparison, games, evidence, file_name)]
    names = [game.name for game in games]
    title = " against ".join(names) if len(names) <= 2 else f"{len(names)} games side by side"
    table = table_sizes(comparison.players) + from_position(comparison.start)
    return Report(title, f"The odds, length and stakes for {table}", list(map(_folded_if_long, blocks)), opening)


def _findings(
    comparison: Comparison, games: Sequence[ComparedGame], attributions: Sequence[Attribution], evidence: Evidence
) -> Iterator[Block]:
    yield from _changes(games)
    found = findings(games, comparison.players)
    if playable := with_rules(games):
        found.append(("Why", causes.finding(attributions)))
        found.append(("Doubts", doubts.finding(games, evidence.readings)))
    yield Terms([(topic, text) for topic, text in found if text], prominent=True)
    if reasons := [f"{game.name} is unplayable: {game.ruleset.reason}" for game in games if game.ruleset.reason]:
        yield Bullets(reasons)
    if playable:
        yield Paragraph(_scope(comparison, games))
    if gaps := [block for game, rules in playable for block in gaps_lines(rules.gaps, f"The ruleset {game.name}")]:
        yield Caution(gaps)


def _scope(comparison: Comparison, games: Sequence[ComparedGame]) -> str:
    """Say which games and which table size the findings are about, and how they were reached."""
    simulated = any(result.method == "simulation" for _, result in with_results(games, comparison.players[0]))
    how = "a figure with ± is estimated by simulation" if simulated else "they are calculated from the rules"
    titles = [shorten(game.ruleset.title, 200) for game in games]
    *others, last = titles if len(set(titles)) == len(titles) else [game.name for game in games]
    subject = f"compares {others[0]} and {last}" if others else f"is about {last}"
    if len(others) > 1:  # titles often hold commas
        subject = f"compares {'; '.join(others)}; and {last}"
    size = table_sizes(comparison.players[:1])
    if comparison.players != (2,):  # the findings on causes and on doubts are always for two players
        size += " unless they say otherwise"
    return f"This report {subject}. The findings are for {size}, and {how}. {_TURN}"


def _changes(games: Sequence[ComparedGame]) -> Iterator[Block]:
    """State the overrides. They come before the findings, so that nobody takes those to be about the source's game."""
    changed: dict[str, list[str]] = {}
    for game in games:
        if overrides := (game.ruleset.rules or game.ruleset).overrides:
            changed.setdefault(" ".join(override_options(overrides)), []).append(game.name)
    for options, names in changed.items():
        yield Paragraph(f"The rules of {listing(names)} were changed for this report: {options}")


def _folded_if_long(block: Block) -> Block:
    return replace(block, folded=True) if isinstance(block, Table) and len(block.rows) > _LONG_TABLE else block
