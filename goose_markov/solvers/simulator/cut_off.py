"""Games that a cap cut off: which of them are proven endless, and what endless play keeps adding to.

From the state where a game stopped, the chain is compiled. It is small as a rule, since the players are trapped. If it
has no ending, the game is endless, and whatever happens in one of its closed classes happens infinitely often.
"""

from dataclasses import replace

import numpy as np

from goose_markov.chain.explore import explore
from goose_markov.chain.graph import Graph
from goose_markov.chain.leaders import changes_lead
from goose_markov.errors import TooLargeError
from goose_markov.rules.play.board import Board
from goose_markov.rules.play.ledger import Account
from goose_markov.support.arrays import Ints

_MOST_STATES = 20_000
_CELLS = 2_000_000
_SEARCHES = 200
_COST_OF_FAILURE = 50


class CutOff:
    """`infinite` holds "turns", "throws", "lead_changes" and the ledger's accounts, if endless play adds to them."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.games = self.endless = 0
        self.infinite: set[str | Account] = set()
        self._trapped: set[tuple[int, ...]] = set()
        self._searches = _SEARCHES

    @property
    def undecided(self) -> int:
        """The games that might have ended, had they gone on."""
        return self.games - self.endless

    def add(self, last_states: Ints) -> None:
        """Each row has each seat's place, and then the seat to move."""
        self.games += len(last_states)
        for *places, seat in last_states.tolist():
            state = (seat, *places[seat:], *places[:seat])
            if state not in self._trapped and self._searches > 0:
                self._searches -= 1 if self._prove(state) else _COST_OF_FAILURE
            self.endless += state in self._trapped

    def _prove(self, state: tuple[int, ...]) -> bool:
        mover, board = state[0], replace(self.board, start=np.array(state[1:]))
        try:
            graph = explore(board, _MOST_STATES, _CELLS // board.players)
        except TooLargeError:
            return False
        if len(graph.steps_into(*board.endings)):
            return False
        states = np.vstack([(graph.seat + mover) % board.players, graph.positions])
        self._trapped.update(map(tuple, states.T.tolist()))
        self._note_what_recurs(graph, mover)
        return True

    def _note_what_recurs(self, graph: Graph, mover: int) -> None:
        recurs = graph.recurrent[graph.source]
        units = {"turns": graph.begins_turn, "throws": graph.throws, "lead_changes": changes_lead(graph)}
        self.infinite.update(unit for unit, steps in units.items() if steps[recurs].any())
        players, due = self.board.players, recurs[graph.booked.step]
        for seat, entry in set(zip(graph.booked.seat[due].tolist(), graph.booked.entry[due].tolist(), strict=True)):
            accounts = self.board.ledger.entries[entry].accounts(players)
            self.infinite.update(account for account, seats in accounts if (seat + mover) % players in seats)
