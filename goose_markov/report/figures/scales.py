"""Plain numbers of any size, written without an exponent."""

from decimal import Decimal
from fractions import Fraction

LARGEST = 10**15
"""Larger numbers are not told apart."""
_LARGE_NUMBERS = {10**12: "trillion", 10**9: "billion", 10**6: "million"}


def plain(number: float, digits: int = 3, *, signed: bool = False) -> str:
    """A number on a chart's scale, to so many digits and with no exponent."""
    sign = "−" if number < 0 else "+" if signed and number else ""
    if abs(number) >= 10**6:
        return in_words(Fraction(number), sign).removeprefix("about ")
    return f"{sign}{Decimal(f'{abs(number):.{digits}g}'):,f}"


def in_words(value: Fraction, sign: str) -> str:
    """A number of a million or more, to two or three digits."""
    if abs(value) >= LARGEST:
        return f"{'under' if value < 0 else 'over'} {sign}1,000 trillion"
    size = next(size for size in _LARGE_NUMBERS if abs(value) >= size)
    return f"about {sign}{float(f'{float(abs(value) / size):.3g}'):,g} {_LARGE_NUMBERS[size]}"
