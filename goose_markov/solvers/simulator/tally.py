"""Every measure from simulated games, each with a 99% interval. Only sums are kept, so memory does not grow."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goose_markov.results.analysis import Analysis, Length, Measures, Stakes, labelled
from goose_markov.results.quantity import Quantity, infinite
from goose_markov.rules.play.ledger import Account, Caused, Paid, Received
from goose_markov.simulation.batch import Batch
from goose_markov.simulation.run import Run
from goose_markov.simulation.tables import causes
from goose_markov.solvers.minutes import minutes_a_turn
from goose_markov.solvers.simulator.cut_off import CutOff
from goose_markov.solvers.simulator.intervals import share_interval
from goose_markov.solvers.simulator.traps import Reach, Traps
from goose_markov.support.explanation import Explanation
from goose_markov.support.text import plural


class _Sums:
    """For each of several quantities: the sum over games, the sum of squares, and the largest absolute value."""

    def __init__(self, size: int, cut_off: CutOff) -> None:
        self.cut_off = cut_off
        self.total, self.squares, self.largest = np.zeros((3, size))

    def add(self, values: NDArray[Any]) -> None:
        """A row a quantity, and a column a game."""
        values = np.ascontiguousarray(values, dtype=np.float64)
        self.merge(
            values.sum(axis=1),
            np.einsum("ij,ij->i", values, values),
            np.maximum(values.max(axis=1, initial=0), -values.min(axis=1, initial=0)),
        )

    def merge(self, total: NDArray[Any], squares: NDArray[Any], largest: NDArray[Any]) -> None:
        self.total += total
        self.squares += squares
        self.largest = np.maximum(self.largest, largest)

    def mean(self, at: int, traps: Traps, reach: Reach, *, games: int | None = None, offset: float = 0) -> Quantity:
        mean = traps.mean(float(self.total[at]), float(self.squares[at]), float(self.largest[at]), reach, games)
        return replace(mean, value=offset + mean.value, censored=mean.censored or self.cut_off.undecided > 0)


class Tally:
    """Takes a run's batches as they come, and gives the estimate at the end."""

    error = Fraction(1)
    """An estimate proves nothing."""

    def __init__(self, run: Run, turn_seconds: float | None = None) -> None:
        self.run, self.players, self.turn_seconds = run, run.board.players, turn_seconds
        self.ante = float(run.board.program.ante)
        self.first_pot = float(run.board.program.ante * self.players + (run.position.pot or 0))
        self.causes = causes(run.board)
        self.cut_off = CutOff(run.board)
        self.can_receive = any(entry.side == "receives" for entry in run.board.ledger.entries)
        self.endings = run.board.endings
        self.by_ending = np.zeros(self.endings.unfinished + 1, dtype=np.int64)
        sums = partial(_Sums, cut_off=self.cut_off)
        self.length, self.length_in_wins, self.pot_fines = sums(3), sums(3), sums(1)
        self.fines, self.received, self.net = sums(self.players), sums(self.players), sums(self.players)
        self.taken = sums(len(self.by_ending))  # the pot, by ending
        self.by_cause = sums(len(self.causes))
        self.played_turns = sums(1)

    def add(self, batch: Batch) -> None:
        ending = batch.ending
        won = np.flatnonzero(self.endings.are_wins(ending))
        self.by_ending += np.bincount(ending, minlength=len(self.by_ending))
        self.cut_off.add(batch.last_states)
        length = np.array([batch.turns, batch.rounds, batch.throws])
        self.length.add(length)
        self.length_in_wins.add(length[:, won])
        self.played_turns.add((batch.turns - batch.missed)[None])
        fines = np.ascontiguousarray(batch.fines.T)
        self.fines.add(fines)
        balance = -fines  # (seats, games): received less paid
        if self.can_receive:
            self.received.add(batch.received.T)
            balance += batch.received.T
        self.pot_fines.add(-balance.sum(axis=0, keepdims=True))
        for block in batch.by_cause:
            self.by_cause.merge(*block.T)
        pot = self.first_pot - balance.sum(axis=0)
        total, squares = (np.bincount(ending, weights, len(self.by_ending)) for weights in (pot, pot * pot))
        self.taken.merge(total, squares, np.zeros(1))
        net = balance - self.ante
        net[ending[won], won] += pot[won]
        self.net.add(net)

    def traps(self) -> Traps:
        """What the run's games may have missed, once they have all been added."""
        games = self.run.games
        return Traps(self.run.board, games, float(self.length.largest[0]), float(self.length.total[0]) / games)

    def analysis(self) -> Analysis:
        games, cut_off, turn_seconds = self.run.games, self.cut_off, self.turn_seconds
        wins = sum(int(self.by_ending[win.number]) for win in self.endings.wins)

        def odds(count: int) -> Quantity:
            low, high = share_interval(count, count + cut_off.undecided, games)
            return Quantity("ci99", count / games, max(count / games - low, high - count / games))

        *win, deadlock = (odds(int(self.by_ending[ending.number])) for ending in self.endings)
        traps = self.traps()
        reaches = traps.turns, traps.rounds, traps.throws

        def length_in(unit: str, sums: _Sums, at: int) -> Quantity:
            return infinite() if unit in cut_off.infinite else sums.mean(at, traps, reaches[at])

        length = Length(*(length_in(unit, self.length, at) for at, unit in enumerate(("turns", "turns", "throws"))))
        won = (self.length_in_wins.mean(at, traps, traps.in_wins(reaches[at]), games=wins) for at in range(3))
        given_win = Length(*won) if wins else None
        found = Measures(tuple(win), deadlock, odds(cut_off.endless), length, given_win, self._stakes(traps))
        played = length_in("turns", self.played_turns, 0) if turn_seconds else None
        notes = self.truncation() + traps.warnings()
        if not wins:
            notes += ("no game was won, so the length of a won game is unknown.",)
        labels = {"method": "simulation", "solver": "simulator", "games": games, "seed": self.run.seed}
        result = labelled(found, self.run.board.rules, self.run.position, **labels, warnings=notes)
        if played is None or not turn_seconds:
            return result
        return replace(result, turn_seconds=turn_seconds, minutes=played * minutes_a_turn(turn_seconds))

    def _stakes(self, traps: Traps) -> Stakes:
        seats, unending = range(self.players), self.cut_off.infinite
        antes = float(self.run.board.program.ante * self.players)
        change = traps.paid.joined(traps.received)
        pot = change._replace(size=self.first_pot + max(change.size, float(self.pot_fines.largest[0])))
        taken = traps.in_wins(pot)  # nobody takes the pot of an endless game

        def signed(
            mean: Callable[[], Quantity], gains: Iterable[Account], losses: Iterable[Account]
        ) -> Quantity | None:
            """Infinite if endless play adds to one side, and without a value if it adds to both."""
            up, down = (bool(unending.intersection(side)) for side in (gains, losses))
            return mean() if not (up or down) else None if up and down else infinite(1 if up else -1)

        def total(account: Account, sums: _Sums, at: int, reach: Reach, offset: float = 0) -> Quantity:
            return infinite() if account in unending else sums.mean(at, traps, reach, offset=offset)

        by_cause = {"ante": Quantity("ci99", antes)} if antes else {}
        for at, cause in enumerate(self.causes):
            if cause in traps.by_cause:
                by_cause[str(cause)] = total(Caused(cause), self.by_cause, at, traps.by_cause[cause])
        mean_pot = partial(self.pot_fines.mean, 0, traps, change, offset=self.first_pot)
        return Stakes(
            paid=tuple(total(Paid(seat), self.fines, seat, traps.paid, self.ante) for seat in seats),
            received=tuple(
                total(Received(seat), self.received, seat, traps.received)
                if self.can_receive
                else Quantity("ci99", 0.0)
                for seat in seats
            ),
            won=tuple(self.taken.mean(seat, traps, taken) for seat in seats),
            net=tuple(signed(partial(self.net.mean, s, traps, pot), [Received(s)], [Paid(s)]) for s in seats),
            pot=signed(mean_pot, map(Paid, seats), map(Received, seats)),
            unclaimed=self.taken.mean(self.endings.deadlock.number, traps, taken),
            by_cause=by_cause,
        )

    def truncation(self) -> tuple[str, ...]:
        run, cut_off = self.run, self.cut_off
        if not cut_off.games:
            return ()
        statement = f"of {plural(run.games, 'game')} played, {cut_off.games:,} went on too long to finish."
        if cut_off.endless:
            statement += f" {cut_off.endless:,} of those are proven endless."
        if cut_off.undecided:
            statement += (
                f" {cut_off.undecided:,} might have gone on to any ending, and the margins of the odds allow for that. "
                "Average lengths and stakes count them only as far as they went: these are biased, too low as a rule, "
                "by more than their margins may show."
            )
        caps = f"{plural(run.max_turns, 'turn')}, or of {plural(run.max_throws, 'throw')} in a turn"
        return (Explanation(statement, f"Games were truncated at the cap of {caps}."),)
