"""A linear form whose coefficients are bounded or estimated, and what can be derived from one with a true interval."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

import sympy

from goose_markov.errors import GooseError
from goose_markov.formulas import notation
from goose_markov.formulas.expressions import Expr, Monomial, in_rising_degree, terms
from goose_markov.results.differences import minus
from goose_markov.results.quantity import Quantity, Scatter, UndefinedError, exactly, is_zero
from goose_markov.support.text import listing, shorten, suggest

Amounts = Mapping[Expr, object]
"""A number for each symbol, or for each symbol's name."""

_NOTHING = exactly(Fraction(0))


@dataclass(frozen=True, repr=False)
class LinearForm:
    """A sum of amounts, each times a quantity. It is no SymPy expression, since SymPy would drop the errors."""

    coefficients: Mapping[str, Quantity]
    """By the name of each symbol of the ruleset."""

    def __repr__(self) -> str:
        return notation.text(self)

    def coeff(self, symbol: Expr) -> Quantity:
        """The coefficient of a symbol, which may be given by its name."""
        return self.coefficients[self._name(symbol)]

    def subs(self, amounts: Amounts) -> Quantity:
        """The value at these amounts, with its bound or interval. Each symbol that the form has needs an amount."""
        if not isinstance(amounts, Mapping):
            raise GooseError(
                f'amounts = {shorten(repr(amounts))}: give a dict, such as stakes.amounts | {{"ante": 2}}.'
            )
        given = {self._name(symbol): _number(symbol, amount) for symbol, amount in amounts.items()}
        needed = [name for name, coefficient in self.coefficients.items() if not is_zero(coefficient)]
        if missing := [name for name in needed if name not in given]:
            raise GooseError(f"no amount is given for {listing(missing)}. stakes.amounts has those of the ruleset.")
        return weighted_sum((given[name], self.coefficients[name]) for name in needed)

    def break_even(self, symbol: Expr, amounts: Amounts) -> Quantity:
        """The amount of `symbol` at which the form is 0, when the others have these amounts. It may be negative.

        The interval holds every amount at which the interval of the form holds 0. If those have no limit, because the
        coefficient may be 0, this raises a GooseError.
        """
        slope = self.coeff(symbol)
        if slope.kind == "infinite" or is_zero(slope):
            reason = "endless play makes its coefficient infinite" if slope.value else "the form does not depend on it"
            raise UndefinedError(f"no amount of {symbol} breaks even: {reason}.")
        if abs(slope.value) <= slope.error:
            judge, remedy = ("games", "Play more") if slope.kind == "ci99" else ("bounds", "Give a finer tolerance")
            raise UndefinedError(
                f"the {judge} cannot tell what amount of {symbol} breaks even: its coefficient, "
                f"{notation.with_margin(slope)}, may be 0. {remedy}."
            )
        return -LinearForm({**self.coefficients, str(symbol): _NOTHING}).subs(amounts) / slope

    def _name(self, symbol: Expr) -> str:
        if (name := str(symbol)) not in self.coefficients:
            raise GooseError(f"{shorten(name)}: the stakes have no such symbol. {suggest(name, self.coefficients)}")
        return name


@terms.register
def _terms(form: LinearForm) -> tuple[list[Monomial], list[Monomial]]:
    def written(coefficient: Quantity) -> Expr:
        """One that is known to be a whole number or infinite needs no margin."""
        if coefficient.kind == "infinite":
            return sympy.S(coefficient.value)
        return coefficient if coefficient.error or coefficient.value % 1 else sympy.Integer(int(coefficient.value))

    top = [Monomial(written(each), {name: 1}) for name, each in form.coefficients.items() if not is_zero(each)]
    return in_rising_degree(top) or [Monomial(sympy.S.Zero, {})], [Monomial(sympy.S.One, {})]


def weighted_sum(pairs: Iterable[tuple[Fraction, Quantity]]) -> Quantity:
    """The sum of weight times quantity. For estimates from the same guided games, it is surer than plain arithmetic."""

    def less(total: Quantity, part: Quantity) -> Quantity:
        return total - part if "infinite" in (total.kind, part.kind) else minus(total, part)

    return reduce(less, (_scaled(quantity, -weight) for weight, quantity in pairs if weight), _NOTHING)


def _scaled(quantity: Quantity, weight: Fraction) -> Quantity:
    product = quantity * weight
    if not (scatter := quantity.scatter):
        return product
    deviations = tuple(float(weight) * deviation for deviation in scatter.deviations)
    return replace(product, scatter=Scatter(deviations, abs(float(weight)) * scatter.unseen))


def _number(symbol: Expr, amount: object) -> Fraction:
    try:
        return Fraction(str(amount))
    except (ValueError, ZeroDivisionError):
        raise GooseError(f"{symbol} = {shorten(repr(amount))}: give a number, such as 2 or 0.5.") from None
