"""What some games brought, and their luck: numbers that go with it, and whose mean is known to be 0."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy import sparse

from goose_markov.rules.play.board import Board
from goose_markov.rules.play.ledger import NO_ENTRY
from goose_markov.simulation.batch import Batch
from goose_markov.simulation.run import Run
from goose_markov.simulation.tables import causes
from goose_markov.solvers.guided.tables import HORIZONS, guide_tables, survival_model, throw_chances, throw_matrix
from goose_markov.support.arrays import Floats, Ints

_MOST_CELLS = 128
"""On a board with more places than this, neighbours share a coefficient."""
_SMOOTH = 10.0
"""How much more readily the fit takes a coefficient that many places share than one for a single place."""
_BATCH_FLOATS = 2**18
_PADDING = 16
"""Spare items, which keep a thread's small arrays off the cache lines that other threads write."""


class OfSeat(IntEnum):
    """The measures that each seat has. The ante is left out of FINES."""

    WIN = 0
    FINES = 1
    RECEIVED = 2
    WON = 3


class OfTable(IntEnum):
    """The measures of the whole table. Lengths are turns, rounds and throws, and there is a column for each cause."""

    LENGTHS = 0
    LENGTHS_IF_WON = 3
    PLAYED_TURNS = 6
    WIN = 7
    DEADLOCK = 8
    CUT_OFF = 9
    UNCLAIMED = 10
    RECEIVED = 11
    CAUSES = 12


class Measured(NamedTuple):
    """Sums over each block of games, of the measures or of their luck."""

    of_seats: Floats
    """(blocks, seats, `OfSeat`)."""
    of_table: Floats
    """(blocks, `OfTable`)."""


class Luck(NamedTuple):
    in_payments: Measured
    """What was paid and received in each throw, less its mean. The other measures are 0."""
    in_features: Floats
    """(blocks, seats, columns of `LuckMeter.basis`, 2 × HORIZONS). The later lanes are multiplied by the pot."""


class LuckMeter:
    """Measures the luck of a run's batches. It holds only arrays, so it can travel to a cluster."""

    def __init__(self, run: Run) -> None:
        board = run.board
        self.first_pot = float(board.program.ante * board.players + (run.position.pot or 0))
        self.survival = survival_model(board, run.steps / board.players)
        self.basis = _basis(board, self.survival)
        """(places + 1, columns): the functions of a seat's own place for which coefficients are fitted."""
        self._tables = guide_tables(board, self.survival, self.first_pot)
        self._of_sums = np.vstack([self.basis, -(throw_matrix(board) @ self.basis)]).T.copy()
        self._payments = _Payments(board)
        floats = board.players * (self._of_sums.shape[1] * 2 * HORIZONS + self._payments.events)
        self.most_blocks = max(_BATCH_FLOATS // floats, 1)
        """How many blocks suit a batch, so that their sums stay in the processor's cache."""

    def luck(self, batch: Batch) -> Luck:
        from goose_markov.solvers.guided.kernel import follow

        assert batch.log, "only an observer's batch can be followed"
        blocks, players = len(batch.by_cause), len(self._tables.start)
        sums = np.zeros((blocks, players, self._of_sums.shape[1], 2 * HORIZONS))
        events = np.zeros((blocks, players, self._payments.events))
        room = np.zeros((3, players + _PADDING), dtype=np.int64), np.zeros((players + _PADDING, 2 * HORIZONS))
        follow(self._tables, *batch.log, batch.part.block, sums, events, *room)
        throws = sums[:, :, len(self.basis) :, 0]  # by place, since every survival is 1 at the first horizon
        return Luck(self._payments.luck(events, throws), self._of_sums @ sums)

    def measured(self, batch: Batch) -> Measured:
        endings, starts = batch.endings, np.arange(0, batch.part.games, batch.part.block)
        winner = batch.ending[:, None] == np.arange(len(endings.wins))
        is_won, is_deadlock = endings.are_wins(batch.ending), batch.ending == endings.deadlock.number
        received = batch.received.sum(axis=1)
        pot = self.first_pot + batch.fines.sum(axis=1) - received
        of_seats = winner, batch.fines, batch.received, winner * pot[:, None]
        lengths = np.array([batch.turns, batch.rounds, batch.throws])
        ends = is_won, is_deadlock, batch.is_cut_off
        of_table = np.array(
            [*lengths, *lengths * is_won, batch.turns - batch.missed, *ends, is_deadlock * pot, received]
        )
        return Measured(
            np.stack([np.add.reduceat(each, starts, dtype=float) for each in of_seats], axis=2),
            np.hstack([np.add.reduceat(of_table, starts, axis=1).T, batch.by_cause[:, :, 0]]),
        )


def _basis(board: Board, survival: Floats) -> Floats:
    """Each horizon's survival, the goal, and a 1 for each place or group of places."""
    places = len(board.places)
    cells = min(places, _MOST_CELLS)
    by_cell = np.zeros((places + 1, cells + 1))
    by_cell[np.arange(places), np.arange(places) * cells // places] = 1
    by_cell[places, cells] = _SMOOTH
    return np.hstack([_SMOOTH * survival, by_cell])


class _Payments:
    """Turns the kernel's `events` into luck in payments. A payment to or from each other player counts them all."""

    def __init__(self, board: Board) -> None:
        moves, ledger, others = board.moves, board.ledger, board.players - 1
        self.events = len(moves.place) + ledger.of_meeting.size

        def counted(by_move: Ints, by_meeting: Ints) -> sparse.csr_array:
            """(events + places + 1, entries): the entries of each event, and then minus those of a mean throw."""
            made, met = (_entry_counts(table, len(ledger.entries)) for table in (by_move, by_meeting.reshape(-1, 1)))
            throws = throw_chances(board), (moves.place, np.arange(len(moves.place)))
            mean = sparse.csr_array(throws, shape=(len(board.places) + 1, len(moves.place))) @ made
            return sparse.vstack([made, met, -mean], format="csr")

        no_meetings = np.full_like(ledger.of_meeting, NO_ENTRY)
        with_each, of_each = (counted(ledger.with_each[moves.outcome, :, side], no_meetings) for side in range(2))
        own = counted(ledger.of_outcome[moves.outcome], ledger.of_meeting) + others * with_each
        amounts = np.array([float(entry.amount) for entry in ledger.entries])
        paid, received = (amounts * [entry.side == side for entry in ledger.entries] for side in ("pays", "receives"))
        numbers = {cause: at for at, cause in enumerate(causes(board))}
        cells = np.arange(len(amounts)), np.array([numbers[entry.cause] for entry in ledger.entries], dtype=int)
        by_cause = sparse.csr_array((paid, cells), shape=(len(amounts), len(numbers)))
        sides = np.transpose([paid, received])
        self._own, self._of_each, self._by_cause = own @ sides, of_each @ sides, (own + others * of_each) @ by_cause

    def luck(self, events: Floats, throws: Floats) -> Measured:
        counts = np.concatenate([events, throws], axis=2)
        of_each = counts @ self._of_each
        of_seats = np.zeros((*counts.shape[:2], len(OfSeat)))
        of_seats[:, :, [OfSeat.FINES, OfSeat.RECEIVED]] = counts @ self._own + of_each.sum(axis=1)[:, None] - of_each
        of_table = np.hstack([np.zeros((len(counts), OfTable.CAUSES)), counts.sum(axis=1) @ self._by_cause])
        of_table[:, OfTable.RECEIVED] = of_seats[:, :, OfSeat.RECEIVED].sum(axis=1)
        return Measured(of_seats, of_table)


def _entry_counts(table: Ints, entries: int) -> sparse.csr_array:
    """(rows of the table, entries): how often each row has each entry."""
    row, column = np.nonzero(table != NO_ENTRY)
    return sparse.csr_array((np.ones(len(row)), (row, table[row, column])), shape=(len(table), entries))
