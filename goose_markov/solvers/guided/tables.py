"""What the kernel of guided games reads: the exact chances of one throw, and a rough model of one player's survival."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from goose_markov.rules.play.board import NONE, Board
from goose_markov.rules.play.destinations import NO_MEETING
from goose_markov.support.arrays import Floats, Ints, ratios

HORIZONS = 4
LANDING, PASSING = range(2)
"""The two ways in which a mover meets another player."""
_LEAST_SURVIVAL = 1e-3
"""The kernel divides by a survival, so none is less than this."""
_RELIEF = 0.15
"""The model frees a held player with this chance a round."""
_THROWS_A_TURN = 6
"""The model follows a turn for so many throws."""
_MOST_ROUNDS, _MODEL_WORK = 2_000, 3 * 10**7
_MOST_TARGETS = 2 * 10**6
"""On a board with more pairs of a place and a square, the luck of meetings is left out."""


class GuideTables(NamedTuple):
    """Places have one more number here, the *goal*, to which a winning move leads. The rest is as in `Board`."""

    start: Ints
    first_pot: float
    survival: Floats
    """(places + 1, 2 × HORIZONS): `survival_model`, twice side by side. So are the next two."""
    inverse: Floats
    mean_survival: Floats
    """Its mean after one throw from each place, if nobody is met."""
    is_throw: Ints
    """By move, as are the next four."""
    after: Ints
    mover_after: Ints
    rest: Ints
    on_landing: Ints
    into_pot: Floats
    """By move, and then by meeting from the end, so that a row of a `Log` gives the index."""
    meeting_chance: Floats
    """(ways, places, squares + 1): the chance that a throw from the place comes to rest on the square, or goes by it.

    Ways that never bring a meeting are left out, and the chance is 0 where a landing brings none.
    """
    typical_move: Ints
    """In the same shape: the likeliest of the moves that do so."""
    square: Ints
    memory: Ints
    free: Ints
    in_passing: Ints
    sends: Ints


def throw_chances(board: Board) -> Floats:
    """By move: its chance once its player throws. It is 0 for a missed turn."""
    return np.where(board.moves.throw == NONE, 0, ratios(board.moves.weight, board.total))


def throw_matrix(board: Board) -> sparse.csr_array:
    """From place to place in one throw, if nobody is met. The goal is the last, and its row is empty."""
    moves, goal = board.moves, len(board.places)
    steps = moves.place, np.where(moves.wins, goal, moves.after)
    return sparse.csr_array((throw_chances(board), steps), shape=(goal + 1, goal + 1))


def survival_model(board: Board, rounds: float) -> Floats:
    """(places + 1, HORIZONS): about the chance that a player has not won after each of a few numbers of rounds.

    These run from 0 to a little more than `rounds`, the length of a game. A poor model costs time, but brings no bias.
    """
    places, moves, size = board.places, board.moves, len(board.places)
    waits = places.waits.mean(axis=0)[moves.place]
    relief = _RELIEF * (places.held[1] & (places.square != NONE) & (board.players > 1))
    chance = np.where(moves.throw == NONE, waits, (1 - waits) * throw_chances(board)) * (1 - relief[moves.place])
    ending_turn, going_on = (
        sparse.csr_array((chance[chosen], (moves.place[chosen], moves.after[chosen])), shape=(size, size))
        for chosen in (~moves.wins & ~moves.again, moves.again)
    )
    freed = places.free[places.square, places.memory]
    throws = _THROWS_A_TURN if moves.again.any() else 1
    last = min(1.5 * rounds, _MOST_ROUNDS, _MODEL_WORK / (throws * len(chance)))
    horizons = [0]
    for horizon in np.geomspace(1, max(last, 1), HORIZONS - 1):
        horizons.append(max(horizons[-1] + 1, round(horizon)))

    found, survival = [], np.ones(size)
    for elapsed in range(horizons[-1] + 1):
        if elapsed in horizons:
            found.append(survival)
        turn_ends = ending_turn @ survival + relief * survival[freed]
        for _ in range(throws):
            survival = turn_ends + going_on @ survival
    return np.vstack([np.maximum(np.transpose(found), _LEAST_SURVIVAL), np.zeros(HORIZONS)])


def guide_tables(board: Board, survival: Floats, first_pot: float) -> GuideTables:
    places, moves, meetings, ledger = board.places, board.moves, board.meetings, board.ledger
    goal, both = len(places), np.tile(survival, 2)
    rest = np.where(moves.wins, NONE, moves.rest)
    into_pot = np.array([*map(float, ledger.into_pot), 0.0])  # by entry, with a last item for NO_ENTRY
    by_move, by_meeting = (
        into_pot[ledger.of_outcome].sum(axis=1)[moves.outcome],
        into_pot[ledger.of_meeting].sum(axis=1),
    )
    meeting_chance, typical_move = _targets(board, rest)
    # The kernel is compiled for one kind of array, so read-only ones are copied.
    return GuideTables(
        start=np.array(board.start, dtype=np.int64),
        first_pot=first_pot,
        survival=both,
        inverse=1 / np.maximum(both, _LEAST_SURVIVAL),
        mean_survival=throw_matrix(board) @ both,
        is_throw=(moves.throw != NONE).astype(np.int64),
        after=np.where(moves.wins, goal, moves.after),
        mover_after=np.array(meetings.mover_after),
        rest=rest,
        on_landing=np.array(meetings.on_landing),
        into_pot=np.concatenate([by_move, by_meeting[:0:-1]]),
        meeting_chance=meeting_chance,
        typical_move=typical_move,
        square=np.where(places.square == NONE, len(places.free) - 1, places.square),
        memory=np.array(places.memory),
        free=np.array(places.free),
        in_passing=np.array(meetings.in_passing[1]),
        sends=np.array(meetings.sends),
    )


def _targets(board: Board, rest: Ints) -> tuple[Floats, Ints]:
    """`meeting_chance` and `typical_move`."""
    places, meetings = board.places, board.meetings
    ways = 2 if meetings.on_the_way else int(meetings.on_landing.any())
    shape = len(places), len(places.free)
    if board.players == 1 or not ways or shape[0] * shape[1] > _MOST_TARGETS:
        return np.zeros((0, *shape)), np.zeros((0, *shape), dtype=np.int32)
    chances = throw_chances(board)
    resting = np.flatnonzero(rest != NONE)
    by_rank = resting[np.argsort(chances[resting], kind="stable")]  # the likeliest last
    cells = board.moves.place[by_rank], rest[by_rank]
    chance, rank = np.zeros((2, *shape)), np.zeros((2, *shape), dtype=np.int64)
    np.add.at(chance[LANDING], cells, chances[by_rank])
    np.maximum.at(rank[LANDING], cells, np.arange(len(by_rank)))

    # A move goes by the squares between its origin and a higher resting square.
    chance[PASSING, :, :-1] = np.cumsum(chance[LANDING, :, :0:-1], axis=1)[:, ::-1]
    rank[PASSING, :, :-1] = np.maximum.accumulate(rank[LANDING, :, :0:-1], axis=1)[:, ::-1]
    chance[PASSING] *= np.arange(shape[1]) > places.square[:, None]
    typical = by_rank[rank].astype(np.int32)
    chance[LANDING] *= meetings.on_landing[typical[LANDING]] != NO_MEETING
    return chance[:ways], typical[:ways]
