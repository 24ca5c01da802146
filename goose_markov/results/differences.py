"""Setting quantities against each other: their difference, the largest of several, and how far they spread.

Estimates from one seed rest on the same random numbers, so much of their noise cancels in a difference. What is left
shows in the differences of their groups of games, which give Student's interval for paired samples.

Of many 99% intervals a few will miss, and those are the ones that catch the eye. So wherever a claim is picked from
several, each interval is widened until all hold together with 99% confidence, by Bonferroni's inequality.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from goose_markov.results.quantity import Quantity, Scatter, as_ball, bounded, exactly, exceeds, infinite

_TAIL = 0.005
"""The chance that an interval may miss on each side."""


def difference(new: Quantity | None, old: Quantity | None, among: int = 1) -> Quantity | None:
    """`new` minus `old`, or None if that has no value. For guided games it is surer than `new - old`.

    among: the interval of an estimate is made wide enough for so many of them to hold together.
    """
    if new is None or old is None:
        return None
    if "infinite" not in (new.kind, old.kind):
        return widened(minus(new, old), among)
    return None if new.value == old.value else infinite(1 if new.value > old.value else -1)


def minus(new: Quantity, old: Quantity) -> Quantity:
    """The difference of two finite quantities."""
    if new.exact is not None and old.exact is not None:
        return exactly(new.exact - old.exact)
    if "ci99" not in (new.kind, old.kind):
        return bounded(as_ball(new) - as_ball(old), least=None)
    # However two estimates are related, their difference deviates by no more than both together.
    error, scatter = new.error + old.error, _paired(new, old)
    if scatter:
        error = min(error, _noise(scatter) + scatter.unseen)
    return Quantity("ci99", new.value - old.value, error, censored=new.censored or old.censored, scatter=scatter)


def widened(quantity: Quantity, among: int) -> Quantity:
    """An estimate with an interval that holds together with `among - 1` others. Any other quantity stays as it is."""
    if quantity.kind != "ci99" or among <= 1:
        return quantity
    # The allowance for unseen events grows with the logarithm of the odds against a miss, and noise more slowly.
    growth = math.log(_TAIL / among) / math.log(_TAIL)
    scatter = quantity.scatter
    error = _noise(scatter, among) + growth * _allowance(quantity) if scatter else growth * quantity.error
    return replace(quantity, error=error, scatter=None)


def is_above(larger: Quantity, smaller: Quantity, among: int = 1) -> bool:
    """Whether the first is surely the larger. `among` counts the comparisons from which this one was picked."""
    if "ci99" not in (larger.kind, smaller.kind):
        return exceeds(larger, smaller)
    gap = difference(larger, smaller, among)
    return gap is not None and gap.value > gap.error and not gap.censored


def contenders(quantities: Sequence[Quantity], sign: int = 1) -> list[int]:
    """The indices of all that may be the largest, or with a `sign` of -1 the least. The one that seems so is first."""
    values = [each.value if each.exact is None else each.exact for each in quantities]
    order = sorted(range(len(values)), key=values.__getitem__, reverse=sign > 0)
    top, rivals = quantities[order[0]], len(order) - 1
    if sign > 0:
        return [at for at in order if not is_above(top, quantities[at], rivals)]
    return [at for at in order if not is_above(quantities[at], top, rivals)]


def extreme(quantities: Sequence[Quantity], sign: int = 1) -> Quantity:
    """The largest of several, or with a `sign` of -1 the least.

    The largest estimate tends to be one that noise has raised. So its interval reaches down to a value that one of them
    surely has, and up to any that another may have.
    """
    first, *rivals = (quantities[at] for at in contenders(quantities, sign))
    if not rivals or first.kind == "infinite" or all(each.kind != "ci99" for each in (first, *rivals)):
        return first
    down = min(sign * (first.value - each.value) + widened(each, len(quantities)).error for each in (first, *rivals))
    up = max(sign * (each.value - first.value) + each.error for each in (first, *rivals))
    return Quantity("ci99", first.value, max(down, up), censored=any(each.censored for each in (first, *rivals)))


def spread(quantities: Sequence[Quantity]) -> Quantity:
    """The largest of two or more finite quantities minus the least."""
    highs, lows = ([quantities[at] for at in contenders(quantities, sign)] for sign in (1, -1))
    gap = minus(highs[0], lows[0])
    if len(highs) == len(lows) == 1:
        return gap
    # The true ends may be other quantities than those that seem so.
    up = max(each.value + each.error for each in highs) - min(each.value - each.error for each in lows) - gap.value
    if gap.kind != "ci99":
        return Quantity("bound", gap.value, max(up, gap.error) + 2 * math.ulp(max(abs(highs[0].value), gap.value)))
    down = widened(gap, math.comb(len(quantities), 2)).error
    return replace(gap, error=max(down, up), scatter=None)


def _paired(new: Quantity, old: Quantity) -> Scatter | None:
    """The scatter of a difference, if each side has one or is proven."""
    scatters = [each.scatter for each in (new, old) if each.kind == "ci99"]
    sizes = {len(scatter.deviations) if scatter else 0 for scatter in scatters}
    if len(sizes) > 1 or not (groups := sizes.pop()):
        return None
    ours, theirs = (each.scatter.deviations if each.scatter else (0.0,) * groups for each in (new, old))
    # Boards that differ only in a rare event can give the very same games, so the allowances never cancel.
    return Scatter(tuple(a - b for a, b in zip(ours, theirs, strict=True)), _allowance(new) + _allowance(old))


def _allowance(quantity: Quantity) -> float:
    """The part of an error that the groups of games do not show."""
    if not (scatter := quantity.scatter):
        return quantity.error
    return max(scatter.unseen, quantity.error - _noise(scatter))


def _noise(scatter: Scatter, among: int = 1) -> float:
    """Half the width of Student's interval."""
    groups = len(scatter.deviations)
    return _student(groups - 1, among) * math.hypot(*scatter.deviations) * math.sqrt(groups / (groups - 1))


@cache
def _student(degrees: int, among: int) -> float:
    from scipy import special

    return -float(special.stdtrit(degrees, _TAIL / among))
