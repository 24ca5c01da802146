"""Stakes as exact linear forms. No amount affects play, so a fine's coefficient is how often it falls due."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy

from goose_markov.chain.limits import MAX_EXACT_STATES
from goose_markov.errors import TooLargeError
from goose_markov.formulas.expressions import Expr, safe_to_print
from goose_markov.formulas.results import StakeForms
from goose_markov.linalg.ball import Unsolved
from goose_markov.rules.language.keys import symbol_name
from goose_markov.rules.play.board import Board
from goose_markov.runtime.monitor import Monitor
from goose_markov.solvers.explicit.solution import Solution
from goose_markov.solvers.explicit.solver import ExplicitSolver
from goose_markov.solvers.interface import SeatedGame
from goose_markov.support.arrays import Ints


def amounts_of(board: Board) -> dict[str, Fraction]:
    """By key: the ante, and then each amount that play can bring."""
    return {"ante": board.program.ante} | {pay.key: pay.amount for pay in board.program.payments}


def symbol_fields(amounts: Mapping[str, Fraction]) -> dict[str, Any]:
    """The fields of `StakeForms` that say what each symbol stands for."""
    keys = {sympy.Symbol(symbol_name(key)): key for key in amounts}
    return {"keys": keys, "amounts": {each: safe_to_print(sympy.Rational(amounts[key])) for each, key in keys.items()}}


def stake_forms(board: Board, monitor: Monitor) -> StakeForms:
    """The stakes as linear forms. Raises TooLargeError, with a clause that gives the reason."""
    fields = symbol_fields(amounts_of(board))
    symbols = {key: symbol for symbol, key in fields["keys"].items()}
    try:
        solution = ExplicitSolver(SeatedGame(board)).solution(Fraction(0), monitor, MAX_EXACT_STATES)
        paid, received, (*won, unclaimed) = _flows(solution, symbols)
    except Unsolved as failure:
        raise TooLargeError(str(failure)) from None
    net = [pot + got - gave for pot, got, gave in zip(won, received, paid, strict=True)]
    is_finite = not sympy.Tuple(*net).has(sympy.oo, -sympy.oo, sympy.nan)
    fair = sympy.Add(*net) / board.players
    return StakeForms(
        **fields,
        paid=tuple(map(safe_to_print, paid)),
        received=tuple(map(safe_to_print, received)),
        won=tuple(map(safe_to_print, won)),
        net=tuple(map(_if_defined, net)),
        side_payments=tuple(safe_to_print(fair - gain) for gain in net) if is_finite else None,
        equal_net=safe_to_print(fair) if is_finite else None,
        pot=_if_defined(sympy.Add(*paid) - sympy.Add(*received)),
        unclaimed=safe_to_print(unclaimed),
    )


def _flows(solution: Solution, symbols: dict[str, Expr]) -> tuple[list[Expr], list[Expr], list[Expr]]:
    """What each seat pays, what each seat receives during play, and what the pot holds at each ending."""
    graph, players = solution.graph, solution.graph.board.players

    def count(steps: Ints) -> Expr:
        return sympy.oo if (times := solution.count(steps)) is None else sympy.Rational(times.middle)

    paid, received = [symbols["ante"]] * players, [sympy.S.Zero] * players
    pots = [players * count(graph.steps_into(ending)) * symbols["ante"] for ending in graph.board.endings]
    for entry, steps, seats in solution.booked():
        flow = paid if entry.side == "pays" else received
        for seat in range(players):
            flow[seat] += count(steps[seats == seat]) * symbols[entry.key]
        if entry.into_pot:
            for ending, times in enumerate(solution.count_by_ending(steps)):
                pots[ending] += sympy.Rational(entry.into_pot * times.middle) * symbols[entry.key]
    return paid, received, pots


def _if_defined(form: Expr) -> Expr:
    """None if a coefficient would be infinity less infinity."""
    return None if form.has(sympy.nan) else safe_to_print(form)
