"""Checked arguments, and fractions too long for the interpreter's limit on integer strings."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral, Real

from goose_markov.errors import GooseError
from goose_markov.support.text import shorten

_SHORT_BITS = 2000
"""The interpreter can always print an integer of so many bits, whatever its limit, so FLINT need not be loaded."""


def whole(name: str, value: object, least: int, most: int | None = None) -> int:
    """Check that an argument is an integer within limits, and return it."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    allowed = f"of at least {least:,}" if most is None else f"from {least:,} to the limit of {most:,}"
    raise GooseError(f"{name} = {shorten(repr(value))}: give a whole number {allowed}.")


def share(name: str, value: object) -> float:
    """Check that an argument lies strictly between 0 and 1, and return it."""
    if isinstance(value, Real) and 0 < float(value) < 1:
        return float(value)
    raise GooseError(f"{name} = {shorten(repr(value))}: give a number above 0 and below 1.")


def in_units(amounts: Sequence[Fraction]) -> tuple[list[int], Fraction]:
    """The amounts as whole multiples of the largest unit that divides them all, and that unit."""
    denominator = math.lcm(*(amount.denominator for amount in amounts))
    unit = Fraction(math.gcd(*(int(amount * denominator) for amount in amounts)) or 1, denominator)
    return [int(amount / unit) for amount in amounts], unit


def integer_text(number: int) -> str:
    if number.bit_length() <= _SHORT_BITS:
        return str(number)
    from flint import fmpz

    return str(fmpz(number))


def fraction_text(number: Fraction) -> str:
    """Write a fraction of any length as `n/d` in lowest terms, or as `n`."""
    top = integer_text(number.numerator)
    return top if number.denominator == 1 else f"{top}/{integer_text(number.denominator)}"


def parse_fraction(text: str) -> Fraction:
    """The inverse of `fraction_text`. Raises ValueError."""
    from flint import fmpz

    if not re.fullmatch(r"-?[0-9]+(/0*[1-9][0-9]*)?", text):
        raise ValueError(f"{shorten(text)!r} is not a fraction")
    return Fraction(*(int(fmpz(part)) for part in text.split("/")))


def decimal_text(number: Fraction, places: int) -> str:
    """`number` rounded to `places` decimals."""
    scaled = round(number * 10**places)
    digits = integer_text(abs(scaled)).rjust(places + 1, "0")
    return ("-" if scaled < 0 else "") + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def places_for(error: Fraction | float, most: int) -> int:
    """The decimals that show two digits of an error."""
    return max(0, min(most, 1 - math.floor(math.log10(error)))) if error else most


def rounded_with_margin(value: Fraction, error: Fraction, places: int) -> tuple[Fraction, Fraction]:
    """The value to so many decimals, and the error rounded up so that it also covers that rounding."""
    shown = Fraction(round(value * 10**places), 10**places)
    return shown, Fraction(math.ceil((error + abs(shown - value)) * 10**places), 10**places)


def float_above(numerator: int, denominator: int) -> float:
    """The least float that is not below a fraction."""
    nearest = numerator / denominator
    top, bottom = nearest.as_integer_ratio()
    return nearest if top * denominator >= numerator * bottom else math.nextafter(nearest, math.inf)


class LongFraction(Fraction):
    """A Fraction that prints, copies and pickles whatever its length."""

    __slots__ = ()

    def __str__(self) -> str:
        return fraction_text(self)

    def __repr__(self) -> str:
        return f"Fraction({integer_text(self.numerator)}, {integer_text(self.denominator)})"

    def __format__(self, spec: str) -> str:
        return format(Fraction(self), spec) if spec else str(self)

    def __reduce__(self) -> tuple[type["LongFraction"], tuple[int, int]]:
        return LongFraction, (self.numerator, self.denominator)
