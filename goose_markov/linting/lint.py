"""`lint`: choose the table to search, and gather the findings."""

from goose_markov.chain.explore import most_states, states_with
from goose_markov.chain.graph import Graph
from goose_markov.chain.limits import graph_within
from goose_markov.errors import TooLargeError
from goose_markov.linting import board_checks
from goose_markov.linting.dead_rules import dead_rules
from goose_markov.linting.findings import SEVERITIES, Finding, Findings
from goose_markov.linting.table_checks import TableChecks
from goose_markov.results.provenance import provenance
from goose_markov.rules.loading.loader import RulesLike, resolve
from goose_markov.rules.play.board import Board
from goose_markov.rules.play.building import board_of, build_board
from goose_markov.rules.play.coverage import Coverage
from goose_markov.rules.play.loops import endless_walks, refusable_walks
from goose_markov.rules.play.position import StartLike, require_in_play, seats, starting_places
from goose_markov.rules.play.reachability import Reachability
from goose_markov.runtime.monitor import SILENT, Monitor
from goose_markov.support.explanation import Explanation
from goose_markov.support.text import plural

MAX_STEPS = 7_000_000
"""A table is searched only if it is estimated to have at most this many transitions."""
_SKIPPED = "Jams, endless play and the shortest game"


def lint(
    rules: RulesLike, players: int | None = None, *, start: StartLike | None = None, monitor: Monitor = SILENT
) -> Findings:
    """Search a ruleset for endless loops, deadlock, an unreachable goal, and rules that can never fire.

    It accepts a ruleset that `load` refuses for a walk that never comes to rest. If the table is too large to
    search, the largest one that fits takes its place, and a finding says so. With `start`, as in `analyze`, the
    findings are about the play that can follow from that position.
    """
    loaded = resolve(rules)
    players, entries = seats(players, start)
    reachable = Reachability(loaded, players, starting_places(loaded, entries))
    walks = list(refusable_walks(loaded)) or endless_walks(reachable)
    graph = None if walks else _largest_table(board_of(reachable), monitor, or_smaller=entries is None)
    checked = graph.board.players if graph else None
    found = list(board_checks.looping_walks(reachable.program, walks))
    with monitor.stage("Checking the board"):
        if graph and checked == players:
            coverage = Coverage.of_table(reachable, graph.board, graph.positions, graph.source, graph.move)
        else:
            coverage = Coverage.of_board(reachable)
        table = players if checked == players else None
        found += board_checks.unreachable_goal(coverage, table)
        found += dead_rules(coverage, table, with_meetings=players > 1)
        found += board_checks.unreached_squares(coverage, table)
        if entries is None:
            found += board_checks.first_throw_wins(coverage)
        if graph:
            checks, goal = TableChecks(graph), reachable.program.goal
            found += checks.findings()
            # The board alone may allow a win that the smaller table does not.
            if checked != players and goal in coverage.rested and not any(checks.can_win):
                message = f"With {plural(checks.players, 'player')}, nobody can reach the goal."
                found.append(Finding("goal-unreachable", message, checked, (goal,)))
    if checked != players:
        found.append(_not_checked(players, checked, has_endless_walk=bool(walks)))
    found.sort(key=lambda finding: list(SEVERITIES).index(finding.code))
    return Findings(
        findings=tuple(found), players=players, players_checked=checked, start=entries, **provenance(loaded)
    )


def _largest_table(board: Board, monitor: Monitor, *, or_smaller: bool) -> Graph | None:
    """The graph of the largest table that can be searched, or None if none can.

    The table that was asked for is always tried, since it may be far smaller than its estimate.
    """
    require_in_play(board)
    players, most = board.players, states_with(board, MAX_STEPS)
    smaller = [count for count in range(players - 1, 1, -1) if count * len(board.places) ** count <= most]
    for count in dict.fromkeys([players, *smaller, 1] if or_smaller else [players]):
        try:
            table = board if count == players else build_board(board.rules, count)
            return graph_within(table, min(most, most_states(table)), monitor)
        except TooLargeError:
            continue
    return None


def _not_checked(players: int, checked: int | None, has_endless_walk: bool) -> Finding:
    too_large = f"With {plural(players, 'player')}, there are too many positions to search."
    if has_endless_walk:
        message = f"{_SKIPPED} cannot be checked until every move comes to rest."
    elif checked is None:
        message = Explanation(f"{too_large} {_SKIPPED} were not checked.", "analyze may still give the probabilities.")
    else:
        message = Explanation(
            f"{too_large} {_SKIPPED} were checked for {plural(checked, 'player')} only, and may differ for {players}.",
            f"analyze --players {players} gives the probabilities of jams and endless play.",
        )
    return Finding("table-not-checked", message, players)
