"""Games that the rules cannot give at all."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from goose_markov.checking.reading import cells
from goose_markov.checking.reading.bulk import by_pieces
from goose_markov.checking.reading.headers import holds_amounts, measure_of, seat_of
from goose_markov.checking.reading.sample import Sample
from goose_markov.checking.stats.expectations import Expected, NullModel
from goose_markov.checking.stats.histograms import CENSORED, ENDING, Histogram, Kind, Lattice, SampleCounts, kinds_of
from goose_markov.checking.verdict import Impossible
from goose_markov.rules.play.board import NONE, Board
from goose_markov.support.arrays import Flags
from goose_markov.support.text import plural

Violation = tuple[Flags, Callable[[int], str]]
"""Which games are at fault, and the words for any one of them."""
_ENDINGS: dict[int, str] = {Kind.DEADLOCK: "a deadlock", Kind.SOME_WINNER: "a win", Kind.ENDED: "an ending"}
_SHARE_OF_ALPHA = 1 / 1000
"""A probability of 0 is trusted if the distribution's error could cause false alarms no more often than this share of
alpha."""


def located(sample: Sample, violations: Iterator[Violation]) -> list[Impossible]:
    """Describe each violation that occurs by the first game that has it."""
    found = []
    for games, words in violations:
        if sample.weights is not None:
            games = games & (sample.weights > 0)
        if not games.any():
            continue
        first = int(np.argmax(games))
        if sample.weights is None:
            row = first + 1 if sample.lines is None else int(sample.lines[first])
            found.append(Impossible(words(first), int(games.sum()), first + 1, row))
        else:
            found.append(Impossible(words(first), int(sample.weights[games].sum()), None, None))
    return found


def contradictions(sample: Sample, players: int) -> Iterator[Violation]:
    """Games that no ruleset gives at a table of this size."""
    winner, won, ended = sample.winner, sample.outcome == cells.WIN, sample.outcome != cells.TRUNCATED
    if not sample.marks_truncated:
        ended &= winner != cells.NOBODY  # a game with no winner may have been cut off
    yield winner > players, lambda at: f"seat {winner[at]} wins at a table of {players}"
    yield won & (winner == cells.NOBODY), lambda at: "the outcome is a win, and there is no winner"
    yield ~won & (winner > 0), lambda at: f"seat {winner[at]} wins, and the outcome is not a win"
    if (turns := sample.numbers.get("turns")) is None:
        return

    def mover_of(turn: Any) -> Any:
        return (turn.astype(np.int64) - 1) % players + 1

    def round_of(turn: Any) -> Any:
        return np.ceil(turn / players)

    yield (
        won & (winner > 0) & (winner <= players) & by_pieces(lambda seat, turn: seat != mover_of(turn), winner, turns),
        lambda at: f"seat {winner[at]} wins in turn {turns[at]:.0f}, which is a turn of seat {mover_of(turns[at])}",
    )
    if (rounds := sample.numbers.get("rounds")) is not None:
        yield (
            ended & by_pieces(lambda given, turn: given != round_of(turn), rounds, turns),
            lambda at: f"turn {turns[at]:.0f} is in round {round_of(turns[at]):.0f}, not {rounds[at]:.0f}",
        )


def ruled_out(sample: Sample, counts: SampleCounts, model: NullModel, alpha: float) -> Iterator[Violation]:
    """Games that these rules do not give. `counts` are the sample's, with amounts as they were written."""
    board, numbers = model.board, sample.numbers
    # A simulation cannot show that deadlock is impossible, but the board can.
    if model.columns[ENDING].games and sample.marks_truncated and not board.places.held.any():
        yield sample.outcome == cells.DEADLOCK, lambda at: "the game ends in deadlock, and no square holds a player"
    if "turns" in numbers and "throws" in numbers and not board.moves.again.any():
        turns, throws = numbers["turns"], numbers["throws"]
        yield (
            (throws > turns) & (sample.outcome != cells.TRUNCATED),
            lambda at: f"{throws[at]:.0f} throws in {turns[at]:.0f} turns, and no square gives another throw",
        )
    for name in numbers:
        if measure_of(name) == "square":
            yield from _misplaced(sample, name, board)
    yield from _barred_values(sample, counts, model, alpha)


def _misplaced(sample: Sample, name: str, board: Board) -> Iterator[Violation]:
    """Last squares that no game has: only the winner is on the goal, and the others are where a player can rest."""
    squares, seat, goal = sample.numbers[name], seat_of(name), board.program.goal
    ended, winner = sample.outcome != cells.TRUNCATED, sample.winner

    def where(at: int) -> str:
        return "has no square, as if out of the game" if squares[at] == NONE else f"ends on square {squares[at]:.0f}"

    yield (winner == seat) & (squares != goal), lambda at: f"seat {seat} wins and {where(at)}, not on the goal, {goal}"
    has_lost = (sample.outcome == cells.DEADLOCK) | ((winner > 0) & (winner != seat))
    yield has_lost & (squares == goal), lambda at: f"seat {seat} ends on the goal, {goal}, and does not win"
    # A game with no winner may have been cut off, and then need not give its squares.
    is_given = (squares != NONE) | (ended & (sample.marks_truncated | (winner != cells.NOBODY)))
    yield (
        is_given & (winner != seat) & ~np.isin(squares, [goal, *board.square]),
        lambda at: f"seat {seat} {where(at)}, which the rules do not allow",
    )


def _barred_values(sample: Sample, counts: SampleCounts, model: NullModel, alpha: float) -> Iterator[Violation]:
    """Endings and values that have no probability, and amounts that no fines add up to."""
    possible = np.ones(len(counts.kinds), dtype=bool)  # ENDING comes first, and what it bars is not told again
    for name, seen in counts.columns.items():
        values, fits = seen.values, seen.values >= (NONE if measure_of(name) == "square" else 0)
        if holds_amounts(name):
            values, fits = Lattice(model.board, name).snapped(seen.values)
        expected = model.columns[name]
        barred = np.zeros(seen.counts.shape, dtype=bool)  # (kinds, values)
        if not expected.games and (expected.exact_zeros or counts.games * expected.error < alpha * _SHARE_OF_ALPHA):
            barred = _without_probability(Histogram(values, seen.counts), expected)
        barred[:, ~fits] = True
        barred[CENSORED] = False  # those values are only lower bounds
        barred &= (seen.counts > 0) & possible[:, None]
        if name == ENDING:
            possible = ~barred[:, 0]
        if barred.any():
            yield _games_in(barred, name, sample, counts, model)


def _without_probability(seen: Histogram, expected: Expected) -> Flags:
    """By kind and value. The distribution's last value may be only part of a round, so it counts only if the
    distribution ends there."""
    joint = expected.histogram
    mass = joint.counts.copy()  # (kinds, values), in which a vague kind gets the mass of all that it may be
    mass[Kind.SOME_WINNER], mass[Kind.ENDED] = joint.counts[: Kind.DEADLOCK].sum(axis=0), joint.by_value
    at = np.minimum(np.searchsorted(joint.values, seen.values), len(joint.values) - 1)  # where each seen value would be
    known = (seen.values < joint.values[-1]) | expected.complete
    barred: Flags = known & ((joint.values[at] != seen.values) | (mass[:, at] == 0))
    return barred


def _games_in(barred: Flags, name: str, sample: Sample, counts: SampleCounts, model: NullModel) -> Violation:
    players = counts.players
    kinds = kinds_of(sample, players, model.endless > 0)
    values = np.zeros(len(sample)) if name == ENDING else sample.numbers[name]

    def words(at: int) -> str:
        kind = int(kinds[at]) - len(barred)  # from the end, as `Kind` counts
        ending = _ENDINGS.get(kind, f"a win by seat {kinds[at] + 1}")
        if name != ENDING:
            return f"the rules cannot give {ending} with {name} = {values[at]:.12g}"
        text = f"the rules cannot give {ending} with {plural(players, 'player')}"
        if kind == Kind.DEADLOCK and not sample.marks_truncated:
            text += " (a game with no winner is taken for one, unless its outcome is given as truncated)"
        return text

    # The square of a truncated game was not counted, and so may lie past all that were.
    return barred[kinds, np.searchsorted(counts.columns[name].values[:-1], values)], words
