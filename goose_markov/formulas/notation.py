"""Formulas as text and as LaTeX: exactly, with long coefficients as decimals, or with the error of each."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction

import sympy

from goose_markov.formulas.expressions import Expr, Monomial, safe_to_print, terms
from goose_markov.results.quantity import Quantity
from goose_markov.support.numbers import decimal_text, places_for, rounded_with_margin

DIGITS = 12
"""Significant digits of a coefficient that is shown as a decimal."""
_PLACES_OF_A_BOUND = 6
"""The decimals that people are shown of a bounded coefficient. Any other with an error has up to `DIGITS`."""
_SHORT = 10**8
_LATEX_LINE = 70


def _is_short(value: Expr) -> bool:
    return isinstance(value, Quantity) or not value.is_Rational or max(abs(value.p), value.q) < _SHORT


def is_rounded(formula: Expr) -> bool:
    """Whether any exact coefficient is shown as a decimal."""
    return not all(_is_short(term.coefficient) for side in terms(formula) for term in side)


def text(formula: Expr, *, exact: bool = False) -> str:
    """The formula in the notation of Python. With `exact` SymPy can read it, and so it shows no errors."""
    top, bottom = (" ".join(_signed(side, lambda term: _text_term(term, exact))) for side in terms(formula))
    return top if bottom == "1" else f"({top}) / ({bottom})"


def latex_lines(name: str, formula: Expr) -> Iterator[str]:
    """The formula as rows of an `align*`. A long sum is broken into lines, and a long quotient is given as N / D."""
    top, bottom = (_broken(_signed(side, _latex_term)) for side in terms(formula))
    relation = r"\approx" if is_rounded(formula) else "="
    if bottom == ["1"]:
        sums = {name: top}
    elif len(top) == len(bottom) == 1:
        sums = {name: [rf"\frac{{{top[0]}}}{{{bottom[0]}}}"]}
    else:
        yield rf"{name} &= \frac{{N}}{{D}}, \text{{ where}}"
        sums = {"N": top, "D": bottom}
    for left, (first, *later) in sums.items():
        yield f"{left} &{relation} {first}"
        yield from (rf"&\quad {line}" for line in later)


def _signed(parts: Sequence[Monomial], spell: Callable[[Monomial], str]) -> list[str]:
    first, *later = (f"- {spell(Monomial(-c, p))}" if c < 0 else f"+ {spell(Monomial(c, p))}" for c, p in parts)
    return [first.removeprefix("+ ").replace("- ", "-", 1), *later]


def _decimal(value: Expr) -> str:
    return f"{Context(prec=DIGITS).divide(Decimal(value.p), Decimal(value.q)):g}"


def with_margin(quantity: Quantity, between: str = " ± ") -> str:
    return between.join(_decimals(quantity, _PLACES_OF_A_BOUND if quantity.kind == "bound" else DIGITS))


def _decimals(quantity: Quantity, most: int) -> list[str]:
    """The value and its margin, to the error's second digit."""
    places = places_for(quantity.error, most)
    shown = rounded_with_margin(Fraction(quantity.value), Fraction(quantity.error), places)
    return [decimal_text(each, places) for each in shown]


def _text_term(term: Monomial, exact: bool) -> str:
    value = term.coefficient
    if isinstance(value, Quantity):
        size = _decimals(value, DIGITS)[0] if exact else f"({with_margin(value)})"
    else:
        size = str(safe_to_print(value)) if exact or _is_short(value) else _decimal(value)
    factors = [name if power == 1 else f"{name}**{power}" for name, power in term.powers.items()]
    return "*".join(factors if value == 1 and factors else [size, *factors])


def _latex_term(term: Monomial) -> str:
    value = term.coefficient
    if isinstance(value, Quantity):
        size = "(" + with_margin(value, r" \pm ") + ")"
    else:
        size = sympy.latex(value) if _is_short(value) else re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", _decimal(value))
    factors = [_latex_power(name, power) for name, power in term.powers.items()]
    return r"\,".join(factors if value == 1 and factors else [size, *factors])


def _latex_power(name: str, power: int) -> str:
    stem = name.rstrip("0123456789")
    word, index = stem.rstrip("_").replace("_", r"\_"), name[len(stem) :]
    symbol = word if len(word) == 1 else rf"\mathrm{{{word}}}"
    if index:
        symbol += f"_{{{index}}}"
    return f"{symbol}^{{{power}}}" if power > 1 else symbol


def _broken(parts: Sequence[str]) -> list[str]:
    """Join the terms into lines of about equal printed width."""
    lines = [parts[0]]
    for part in parts[1:]:
        if len(re.sub(r"\\[a-z]+|[\\,{}^_ ]", "", lines[-1] + part)) > _LATEX_LINE:
            lines.append(part)
        else:
            lines[-1] += " " + part
    return lines
