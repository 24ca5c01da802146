"""Taking SymPy expressions apart into terms, and printing expressions with integers of any length.

SymPy prints an integer with `str`, which the interpreter refuses past 4,300 digits.
"""

import math
import sys
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import singledispatch
from typing import Any, NamedTuple

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.repr import ReprPrinter
from sympy.printing.str import StrPrinter

from goose_markov.support.numbers import fraction_text, integer_text

Expr = Any
"""A SymPy expression."""


class Monomial(NamedTuple):
    coefficient: Expr
    """A rational number, an infinity, or a Quantity."""
    powers: Mapping[str, int]


@singledispatch
def terms(quotient: Expr) -> tuple[list[Monomial], list[Monomial]]:
    """The terms of the numerator and of the denominator, in rising degree. A polynomial has the denominator 1."""
    factors = sympy.Mul.make_args(quotient)
    below = [1 / factor for factor in factors if factor.is_Pow and factor.exp < 0]
    above = [factor for factor in factors if not (factor.is_Pow and factor.exp < 0)]
    return _terms(sympy.Mul(*above)), _terms(sympy.Mul(*below))


def _terms(polynomial: Expr) -> list[Monomial]:
    found = []
    for part in sympy.Add.make_args(polynomial):
        coefficient, symbols = part.as_coeff_mul(rational=False)
        powers = [symbol.as_base_exp() for symbol in symbols]
        found.append(Monomial(coefficient, dict(sorted(((base.name, int(n)) for base, n in powers), key=_by_name))))
    return in_rising_degree(found)


def in_rising_degree(found: Iterable[Monomial]) -> list[Monomial]:
    return sorted(found, key=lambda term: (sum(term.powers.values()), [*map(_by_name, term.powers.items())]))


def _by_name(power: tuple[str, int]) -> tuple[str, int, int]:
    """A sort key that puts pay_6 before pay_19, and p1**2 before p1*p2."""
    stem = power[0].rstrip("0123456789")
    return stem, int(power[0][len(stem) :] or -1), -power[1]


class _TextPrinter(StrPrinter):  # type: ignore[misc]
    printmethod = None  # otherwise the printer would call the expression's own method, which calls the printer

    def _print_Rational(self, value: Expr) -> str:
        return fraction_text(Fraction(value.p, value.q))

    _print_Integer = _print_Rational


class _ReprPrinter(ReprPrinter):  # type: ignore[misc]
    printmethod = None

    def _print_Rational(self, value: Expr) -> str:
        return f"Rational({integer_text(value.p)}, {integer_text(value.q)})"

    _print_Integer = _print_Rational


class _LatexPrinter(LatexPrinter):  # type: ignore[misc]
    printmethod = None

    def _print_Rational(self, value: Expr) -> str:
        sign, top = "- " if value.p < 0 else "", integer_text(abs(value.p))
        return sign + (top if value.q == 1 else rf"\frac{{{top}}}{{{integer_text(value.q)}}}")


class _Long:
    """Stands in for the expression `plain`, and equals it. Any operation but `subs` gives a plain expression again.

    SymPy's printers call `_sympystr`, `_sympyrepr`, `_latex` and `_pretty` on an expression that has them.
    """

    plain: Expr

    def _sympystr(self, printer: Any) -> Any:
        return _TextPrinter().doprint(self.plain)

    def _sympyrepr(self, printer: Any) -> Any:
        return _ReprPrinter().doprint(self.plain)

    def _latex(self, printer: Any) -> Any:
        return _LatexPrinter().doprint(self.plain)

    def _pretty(self, printer: Any) -> Any:
        return printer.emptyPrinter(self)

    @property
    def func(self) -> Any:
        return self.plain.func

    def subs(self, *arguments: Any, **options: Any) -> Expr:
        return safe_to_print(self.plain.subs(*arguments, **options))

    def __eq__(self, other: object) -> bool:
        return bool(self.plain == getattr(other, "plain", other))

    def __hash__(self) -> int:
        return hash(self.plain)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return safe_to_print, (self.plain,)


# SymPy orders the terms of an expression by the names of their classes, so each stand-in keeps its class's name.
_KINDS = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Rational, sympy.Integer)
_LONG = {kind: type(kind.__name__, (_Long, kind), {}) for kind in _KINDS}


def safe_to_print(plain: Expr) -> Expr:
    """Return `plain`, or a stand-in that can be printed if its integers may be too long for the interpreter."""
    most_bits = 3 * (sys.get_int_max_str_digits() or math.inf)  # a digit holds a little over 3 bits
    sizes = (max(abs(value.p), value.q).bit_length() for value in plain.atoms(sympy.Rational))
    if (kind := _LONG.get(type(plain))) is None or max(sizes, default=0) <= most_bits:
        return plain
    if plain.is_Rational:
        long = kind(plain.p) if plain.is_Integer else kind(plain.p, plain.q)
    else:
        long = kind(*plain.args, evaluate=False)
    long.plain = plain
    return long
