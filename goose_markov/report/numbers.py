"""Formatting quantities for people, with no more digits than their errors justify.

`figure` is for the terminal, and may use an exponent. `rounded`, `share`, `how_often`, `length` and `stake` are for
pages, and never do.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from goose_markov.report.figures.scales import LARGEST, in_words
from goose_markov.results.quantity import Quantity, as_ball, is_zero
from goose_markov.support.numbers import decimal_text, fraction_text, integer_text, places_for, rounded_with_margin

SHORT_FRACTION = 40
"""The most characters of a fraction that is shown whole."""
_READABLE_FRACTION = 15
_BOUND_PLACES = 6
_CUT_OFF = " (cut off)"
_NO_AVERAGE = "no average"
_MOST_PLACES = 4
"""A page gives a small amount at most this many decimals."""
_RARE = 0.001
"""A sentence gives a smaller chance as one game in so many."""


def figure(quantity: Quantity | None, places: int = 6, *, percent: bool = False, signed: bool = False) -> str:
    """A quantity to `places` decimals, and with its error if that reaches into them, as in `0.502 ± 0.004`."""
    if quantity is None:  # the quantity is infinity less infinity
        return "undefined"
    if quantity.kind == "infinite":
        return "infinite" if quantity.value > 0 else "-infinite"
    if quantity.censored:
        return figure(replace(quantity, censored=False), places, percent=percent, signed=signed) + _CUT_OFF
    scale, unit = (100, "%") if percent else (1, "")
    value = scale * as_ball(quantity).middle
    error = scale * Fraction(quantity.error)
    sign = "+" if signed and value > 0 else ""
    if not value and not error:
        return "0" + unit
    # An error below a twentieth of the last decimal is not worth showing.
    if quantity.kind == "ci99" or error * 10**places > Fraction(1, 20):
        return sign + _with_error(value, error, places, unit) if abs(value) < 10**12 else sign + _large(value, error)
    # Use an exponent if the value is too large to read, or would show as 0 though it is known not to be.
    if abs(value) >= 10**15 or (abs(value) * 10**places < 1 and abs(value) > 1000 * error):
        return sign + _scientific(value, 6 if abs(value) > 1 else 2) + unit
    return sign + decimal_text(value, places) + unit


def with_one_margin(
    quantities: Sequence[Quantity | None], places: int, *, signed: bool, percent: bool = False
) -> tuple[list[str], str]:
    """The figures of a line, and one margin that covers each of its estimates and their rounding, if it has any."""
    estimates = {
        at: q for at, q in enumerate(quantities) if q and q.kind == "ci99" and q.error and abs(q.value) < 10**12
    }
    cells = [rounded(q, places, signed=signed, percent=percent) if q else _NO_AVERAGE for q in quantities]
    cells = [cell.replace("−", "-") for cell in cells]
    if not estimates:
        return cells, ""
    scale, unit = (100, "%") if percent else (1, "")
    places, margin = places_for(scale * max(q.error for q in estimates.values()), places), Fraction(0)
    for at, quantity in estimates.items():
        shown, own = rounded_with_margin(scale * Fraction(quantity.value), scale * Fraction(quantity.error), places)
        cells[at] = "+" * (signed and shown > 0) + decimal_text(shown, places) + unit + _CUT_OFF * quantity.censored
        margin = max(margin, own)
    return cells, decimal_text(margin, places) + unit


def rounded(quantity: Quantity, places: int, *, percent: bool = False, signed: bool = False) -> str:
    """A quantity for a page: `1,204.5`, `−0.002`, `22.5% ± 0.3%`, `under 0.0001%` or `about 3.2 billion`.

    The value is first rounded to ten digits, so that a float's last bits, which differ between machines, decide no tie.
    """
    if quantity.kind == "infinite":
        return "no limit" if quantity.value > 0 else "loss without limit"
    if quantity.censored:
        return rounded(replace(quantity, censored=False), places, percent=percent, signed=signed) + _CUT_OFF
    if quantity.kind == "bound":
        quantity = replace(quantity, value=float(f"{quantity.value:.10g}" if abs(quantity.value) < 1e6 else quantity))
    scale, unit = (100, "%") if percent else (1, "")
    value, error = scale * as_ball(quantity).middle, scale * Fraction(quantity.error)
    sign = "−" if value < 0 else "+" if signed and value else ""
    if not (value or error):
        return "0" + unit
    if abs(value) >= 10**9 and error * 100 < abs(value):
        return in_words(value, sign) + unit
    if quantity.kind == "ci99" or error * 10**places > Fraction(1, 20):
        return _typeset(_with_error(value, error, places, unit), signed)
    if 1000 * error < abs(value) < Fraction(1, 10**places):  # known not to be 0, so it must not look like 0
        places = math.ceil(-math.log10(max(abs(value), Fraction(1, 10**9))))
        if places > _MOST_PLACES:
            return f"almost 0{unit}" if sign else f"under {10**-_MOST_PLACES}{unit}"
    return _typeset(decimal_text(value, places) + unit, signed)


def share(quantity: Quantity) -> str:
    """A probability as a percentage with one decimal. One that is less than certain is never shown as 100%.

    An estimate of something that may never happen is given as its upper limit.
    """
    if quantity.kind == "ci99" and quantity.error and not quantity.value:
        return f"under {_rounded_up(100 * quantity.error)}%"
    text = rounded(quantity, _report_places(quantity, 1), percent=True)
    return "over 99.9%" if text == "100.0%" and quantity.value + quantity.error < 1 else text


def how_often(chance: Quantity) -> str:
    """A probability, to follow "in": `22.1% of games`, `about 1 game in 19,000` or `every game`."""
    if chance == 1:
        return "every game"
    if not (100 * chance.error < chance.value < _RARE):
        return f"{share(chance)} of games"
    if chance.value * LARGEST <= 1:
        return "fewer than 1 game in 1,000 trillion"
    games = Fraction(f"{1 / chance.value:.2g}")
    return f"about 1 game in {in_words(games, '').removeprefix('about ') if games >= 10**6 else f'{int(games):,}'}"


def certainty(quantities: Iterable[Quantity | None]) -> str:
    """The one word for how sure some figures are."""
    return "estimated" if any(each and each.kind == "ci99" for each in quantities) else "proven"


def with_bound(quantity: Quantity, *, percent: bool = False) -> str:
    """Six decimals, with a margin that covers both the error and the rounding. A short fraction is given whole."""
    if quantity.kind in ("infinite", "ci99") or is_zero(quantity) or abs(quantity.value) >= 10**12:
        return rounded(quantity, _BOUND_PLACES, percent=percent)
    if quantity.exact is not None and len(fraction := fraction_text(quantity.exact)) <= _READABLE_FRACTION:
        return fraction.replace("-", "−")
    scale, unit = (100, "%") if percent else (1, "")
    value = scale * as_ball(quantity).middle
    shown = round(Fraction(f"{float(value):.12g}"), _BOUND_PLACES)  # the last bits of a float must not decide a tie
    units = math.ceil((scale * Fraction(quantity.error) + abs(shown - value)) * 10**_BOUND_PLACES)
    margin = Fraction(max(units, 1), 10**_BOUND_PLACES)
    text = f"{decimal_text(shown, _BOUND_PLACES)}{unit} ± {decimal_text(margin, _BOUND_PLACES)}{unit}"
    return text.replace("-", "−")


def length(quantity: Quantity, signed: bool = False) -> str:
    return rounded(quantity, _report_places(quantity, 1), signed=signed)


def stake(quantity: Quantity | None, signed: bool = False) -> str:
    return rounded(quantity, _report_places(quantity, 2), signed=signed) if quantity else _NO_AVERAGE


def upper_bound(error: float) -> str:
    """An error to two digits, never too low. Rounding loses less than 1 part in 21, so 1 in 20 is added first."""
    return f"{1.05 * error:.1e}"


def fraction_note(quantity: Quantity | None) -> str:
    """An exact quantity's fraction if it is short, and otherwise its number of digits."""
    if quantity is None or quantity.exact is None:
        return ""
    if is_short(quantity):
        return fraction_text(quantity.exact)
    top, bottom = (len(integer_text(abs(part))) for part in quantity.exact.as_integer_ratio())
    return f"{top:,} digits" + (f" over {bottom:,}" if quantity.exact.denominator > 1 else "")


def is_short(quantity: Quantity) -> bool:
    return quantity.exact is None or len(fraction_text(quantity.exact)) <= SHORT_FRACTION


def _report_places(quantity: Quantity, places: int) -> int:
    """An estimate may have more decimals than a proven figure, or the rounding would swamp a narrow interval."""
    return places + 2 if quantity.kind == "ci99" and quantity.error else places


def _with_error(value: Fraction, error: Fraction, places: int, unit: str) -> str:
    """`value ± error`, with two digits of the error, rounded up so that it also covers the rounding of the value."""
    places = places_for(error, places)
    shown, margin = rounded_with_margin(value, error, places)
    return f"{decimal_text(shown, places)}{unit} ± {decimal_text(margin, places)}{unit}"


def _typeset(text: str, signed: bool) -> str:
    """Give a figure its sign and its separators of thousands. One that is rounded to 0 has no sign."""
    is_shown_as_zero = not re.search("[1-9]", text.partition("±")[0])
    sign = "" if is_shown_as_zero else "−" if text.startswith("-") else "+" if signed else ""
    return sign + re.sub(r"(?<![.\d])\d{4,}", lambda digits: f"{int(digits[0]):,}", text.removeprefix("-"))


def _rounded_up(value: float) -> str:
    places = places_for(value, _MOST_PLACES)
    return decimal_text(Fraction(math.ceil(value * 10**places), 10**places), places)


def _large(value: Fraction, error: Fraction) -> str:
    """A large value to seven digits, with its error if that affects them."""
    if error * 10**8 < abs(value):
        return _scientific(value, 6)
    return f"{_scientific(value, 6)} ± {_scientific(error * Fraction(11, 10) + abs(value) / 10**6, 1)}"


def _scientific(value: Fraction, places: int) -> str:
    return f"{Decimal(value.numerator) / Decimal(value.denominator):.{places}e}"
