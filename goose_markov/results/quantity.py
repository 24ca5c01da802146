"""One number of a result, with what is known of its accuracy."""

import math
import operator
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_05UP, Context, Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, Literal, NamedTuple, TypeGuard, get_args

from goose_markov.errors import GooseError
from goose_markov.linalg.ball import Ball
from goose_markov.support.numbers import LongFraction, decimal_text, float_above, fraction_text, parse_fraction
from goose_markov.support.text import shorten

Kind = Literal["exact", "bound", "ci99", "infinite"]

_LARGEST = int(sys.float_info.max)
_FORMAT_DIGITS = 10_400
"""The precision for formatting an exact quantity: the digits of the largest float, plus the most that `digits` adds."""


class UndefinedError(GooseError, ArithmeticError):
    """Arithmetic on quantities has no result with a true bound."""


class Scatter(NamedTuple):
    """How an estimate varies among groups of games. Estimates from one seed have the same games in each group."""

    deviations: tuple[float, ...]
    """By group: what its games add to the estimate, less their share of it. The groups are independent."""
    unseen: float
    """The part of the error that allows for rare events."""


@dataclass(frozen=True, repr=False, eq=False)
class Quantity:
    """A number, and what is known of its accuracy. That depends on its `kind`:

    exact: `exact` is the true fraction, and `value` the nearest float.
    bound: the true value is proven to lie within `value ± error`.
    ci99: a 99% confidence interval lies within `value ± error`.
    infinite: `value` is ±math.inf.

    It can be formatted, rounded and ordered like its value, and `low` and `high` give the ends of its interval. It
    equals a number only if it is known to be that number. Arithmetic gives a quantity of its weakest operand's kind.
    """

    kind: Kind
    value: float
    error: float = 0.0
    exact: Fraction | None = None
    decimal: str | None = None
    """The decimals asked for by `digits`."""
    censored: bool = False
    """Whether a simulated mean counts some games only up to a cap. Its interval then need not hold the true mean."""
    scatter: Scatter | None = None
    """What guided games give for the error of a difference. Arithmetic and JSON leave it out."""

    def __float__(self) -> float:
        return self.value

    @property
    def low(self) -> float:
        """The lower end of the bound or the interval, rounded down."""
        return -(-self).high

    @property
    def high(self) -> float:
        """The upper end, rounded up."""
        if self.kind == "infinite":
            return self.value
        end = as_ball(self).middle + as_ball(self).radius
        return math.inf if end > _LARGEST else float_above(*max(end, Fraction(-_LARGEST)).as_integer_ratio())

    def __format__(self, spec: str) -> str:
        """Format like a float, except that an exact quantity gives true digits however many are asked for."""
        if not spec:
            return str(self)
        as_float = format(self.value, spec)
        if self.exact is None or spec[-1] not in "fF%":
            return as_float
        # After ROUND_05UP, a second rounding to fewer digits gives what rounding the fraction itself would.
        return format(Context(_FORMAT_DIGITS, ROUND_05UP).divide(*map(Decimal, self.exact.as_integer_ratio())), spec)

    def __round__(self, digits: int | None = None) -> float:
        if digits is None:
            return round(self._middle)
        return round(self.value, digits) if self.exact is None else float(round(self.exact, digits))

    @property
    def _middle(self) -> Fraction | float:
        return self.value if self.exact is None else self.exact

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Quantity):
            return vars(self) | {"scatter": None} == vars(other) | {"scatter": None}
        if isinstance(other, Real | Decimal):
            return not (self.error or self.censored) and bool(self._middle == other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._middle)

    def _compared(self, other: object, relation: Callable[[Any, Any], Any]) -> bool:
        if not isinstance(other, Quantity | Real | Decimal):
            return NotImplemented  # type: ignore[no-any-return]
        return bool(relation(self._middle, other._middle if isinstance(other, Quantity) else other))

    def __lt__(self, other: "Operand") -> bool:
        return self._compared(other, operator.lt)

    def __le__(self, other: "Operand") -> bool:
        return self._compared(other, operator.le)

    def __gt__(self, other: "Operand") -> bool:
        return self._compared(other, operator.gt)

    def __ge__(self, other: "Operand") -> bool:
        return self._compared(other, operator.ge)

    def __neg__(self) -> "Quantity":
        exact = None if self.exact is None else LongFraction(-self.exact)
        return replace(self, value=0.0 - self.value, exact=exact, decimal=None, scatter=None)

    def __pos__(self) -> "Quantity":
        return self

    def __abs__(self) -> "Quantity":
        return -self if self._middle < 0 else self

    def __add__(self, other: "Operand") -> "Quantity":
        return _combined(operator.add, self, other)

    def __radd__(self, other: "Operand") -> "Quantity":
        return _combined(operator.add, other, self)

    def __sub__(self, other: "Operand") -> "Quantity":
        return _combined(operator.sub, self, other)

    def __rsub__(self, other: "Operand") -> "Quantity":
        return _combined(operator.sub, other, self)

    def __mul__(self, other: "Operand") -> "Quantity":
        return _combined(operator.mul, self, other)

    def __rmul__(self, other: "Operand") -> "Quantity":
        return _combined(operator.mul, other, self)

    def __truediv__(self, other: "Operand") -> "Quantity":
        return _combined(operator.truediv, self, other)

    def __rtruediv__(self, other: "Operand") -> "Quantity":
        return _combined(operator.truediv, other, self)

    def __pow__(self, exponent: int) -> "Quantity":
        """Raise to a whole power, by repeated squaring."""
        exponent = operator.index(exponent)
        if exponent < 0:
            return 1 / self**-exponent
        if exponent < 2:
            return self if exponent else exactly(Fraction(1))
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __repr__(self) -> str:
        shown = {name: shorten(v) if name == "exact" else v for name, v in self.to_dict().items()}
        return "Quantity(" + ", ".join(f"{name}={v!r}" for name, v in (shown | {"value": self.value}).items()) + ")"

    def to_dict(self) -> dict[str, Any]:
        if self.kind == "infinite":
            return {"kind": self.kind, "value": None, "sign": 1 if self.value > 0 else -1}
        fields: dict[str, Any] = {"kind": self.kind, "value": self.value, "error": self.error or 0}
        if self.exact is not None:
            fields["exact"] = fraction_text(self.exact)
        if self.decimal is not None:
            fields["decimal"] = self.decimal
        if self.censored:
            fields["censored"] = True
        return fields


Operand = Quantity | int | float | Fraction | Decimal


def quantity_from_dict(fields: Mapping[str, Any]) -> Quantity:
    """The inverse of `Quantity.to_dict`. Raises KeyError, TypeError or ValueError."""
    kind = fields["kind"]
    if kind not in get_args(Kind):
        raise ValueError(f"{shorten(repr(kind))} is no kind of quantity")
    if kind == "infinite":
        return infinite(fields["sign"])
    value, error = float(fields["value"]), float(fields["error"])
    if not (math.isfinite(value) and 0 <= error < math.inf):
        raise ValueError("a quantity needs a finite value and an error of 0 or more")
    exact = LongFraction(parse_fraction(fields["exact"])) if kind == "exact" else None
    return Quantity(kind, value, error, exact, fields.get("decimal"), bool(fields.get("censored")))


def is_finite(quantity: Quantity | None) -> TypeGuard[Quantity]:
    return quantity is not None and quantity.kind != "infinite"


def is_zero(quantity: Quantity) -> bool:
    """Whether the quantity is known to be 0, and is not merely too small to see."""
    return not (quantity.value or quantity.error or quantity.exact)


def exceeds(larger: Quantity, smaller: Quantity) -> bool:
    """Whether the first quantity is the larger, by more than both errors."""
    return larger.value - larger.error > smaller.value + smaller.error


def zero(method: str) -> Quantity:
    """The 0 that this method gives for something that never happens."""
    return exactly(Fraction(0)) if method == "exact" else Quantity("bound", 0.0)


def infinite(sign: float = 1) -> Quantity:
    return Quantity("infinite", math.copysign(math.inf, sign))


def exactly(number: Fraction, digits: int | None = None) -> Quantity:
    largest = Fraction(_LARGEST)
    value = float(max(-largest, min(number, largest)))
    return Quantity("exact", value, 0.0, LongFraction(number), _decimals(Ball(number), digits))


def bounded(ball: Ball, digits: int | None = None, least: int | None = 0, most: int | None = None) -> Quantity:
    """A quantity known to lie in `ball` and between the limits.

    If `least` is None and the ball holds 0, the value is 0.
    """
    middle, radius, scale = ball.scaled_middle, ball.scaled_radius, ball.scale
    if not radius and abs(middle) > _LARGEST * scale:
        return exactly(ball.middle, digits)
    if most is not None:
        middle = min(middle, most * scale)
    if least is not None:
        middle = max(middle, least * scale)
    value = 0.0 if least is None and abs(middle) <= radius else middle / scale
    top, bottom = value.as_integer_ratio()
    error = float_above(radius * bottom + abs(top * scale - middle * bottom), scale * bottom)
    return Quantity("bound", value, error, None, _decimals(Ball.scaled(middle, radius, scale), digits))


def as_ball(quantity: Quantity) -> Ball:
    return Ball.of(quantity._middle, quantity.error)


def _as_quantity(number: Any) -> Quantity:
    """Convert a number.

    A float is exact only if it equals the decimal that it prints as: 0.5 does, and 0.1 does not.
    """
    if isinstance(number, Quantity):
        return number
    if isinstance(number, Rational):
        return exactly(Fraction(int(number.numerator), int(number.denominator)))
    if math.isnan(number):
        raise UndefinedError("a quantity cannot be combined with NaN. Give a number.")
    if math.isinf(number):
        return infinite(1 if number > 0 else -1)
    if isinstance(number, Decimal):
        return exactly(Fraction(number))
    value = float(number)
    if Fraction(value) == Fraction(repr(value)):
        return exactly(Fraction(value))
    return Quantity("bound", value, math.ulp(value))


def _combined(operation: Callable[[Any, Any], Any], *operands: object) -> Quantity:
    """Interval arithmetic: the result holds every value that the operation gives within the operands' errors."""
    if not all(isinstance(operand, Quantity | Real | Decimal) for operand in operands):
        return NotImplemented  # type: ignore[no-any-return]
    left, right = map(_as_quantity, operands)
    if operation is operator.truediv and _may_be_zero(right):
        raise UndefinedError("the divisor is 0, or within its error of 0. Divide the values, or solve more tightly.")
    kinds = {left.kind, right.kind}
    if "infinite" in kinds:
        return _with_infinity(operation, left, right)
    on_balls = _product if operation is operator.mul else operation
    ball = on_balls(as_ball(left), as_ball(right))
    if kinds == {"exact"}:
        return exactly(ball.middle)
    if abs(ball.middle) + ball.radius > _LARGEST:
        raise UndefinedError("the result is too large for a float. Work with exact quantities.")
    value = float(ball.middle)
    error = float_above(*(ball.radius + abs(Fraction(value) - ball.middle)).as_integer_ratio())
    return Quantity("ci99" if "ci99" in kinds else "bound", value, error, censored=left.censored or right.censored)


def _product(left: Ball, right: Ball) -> Ball:
    radius = abs(left.middle) * right.radius + abs(right.middle) * left.radius + left.radius * right.radius
    return Ball(left.middle * right.middle, radius)


def _may_be_zero(quantity: Quantity) -> bool:
    return -quantity.error <= quantity._middle <= quantity.error


def _with_infinity(operation: Callable[[Any, Any], Any], left: Quantity, right: Quantity) -> Quantity:
    """Apply an operation to operands of which at least one is infinite. Only the sign of a finite one matters."""

    def stand_in(operand: Quantity) -> float:
        if operand.kind == "infinite":
            return operand.value
        return -1.0 if operand < 0 else 1.0

    outcome = operation(stand_in(left), stand_in(right))
    if math.isnan(outcome) or (operation is operator.mul and (_may_be_zero(left) or _may_be_zero(right))):
        raise UndefinedError("infinity less infinity, over infinity, or times what may be 0 has no value.")
    return infinite(outcome) if outcome else exactly(Fraction(0))


def _decimals(ball: Ball, digits: int | None) -> str | None:
    """The decimals, truncated to `digits` places.

    The ball's outer end is used, so that 1/2 does not become 0.4999...
    """
    if digits is None:
        return None
    cut = Fraction(math.floor((abs(ball.middle) + ball.radius) * 10**digits), 10**digits)
    return decimal_text(-cut if ball.middle < 0 else cut, digits)
