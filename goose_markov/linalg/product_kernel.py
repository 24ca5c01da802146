# mypy: allow-untyped-defs, allow-untyped-calls
"""The compiled passes that apply a sum of products, by running sums. `product_pass.py` lists the products.

A row of the input is copied into a work tensor, and each product of that row changes the copy a little further. A
*shift* adds one slice of an axis to another, and clears it. A move that goes one square further than the last needs one
more shift on each axis, however many squares it passes in all.
"""

from typing import NamedTuple

import numpy as np

from goose_markov.runtime.jit import bare_kernel, inlined, inner_kernel
from goose_markov.support.arrays import Floats, Ints

TARGET, BEGINS, HAS_GAINS, FIRST_SHIFT, LAST_SHIFT = range(5)
"""The columns of `products`. BEGINS is the latest product, up to this one, that starts from a new copy."""
ROW, STORED, FIRST, LAST, BLOCK = range(5)
"""The columns of `runs`. A run is one ROW of the tensor, or of the store, with the span of the products that read it.

In a pass within one block of a larger tensor, BLOCK is the block that the row comes from. Otherwise it is NOWHERE.
"""
NOWHERE = -1


class ProductIndex(NamedTuple):
    """The products as the kernels read them. The last three are as in `ProductList`."""

    products: Ints
    shifts: Ints
    """(shifts, 2): the slice that is moved, and the slice that it is added to."""
    sends: Ints
    weights: Floats
    gains: Floats


@bare_kernel
def push(index, others, inputs, runs, out, scale, rows, anew, room):
    """Add `scale` times some rows of the image to `out`, or with `anew` write them there. The axes keep their order.

    `rows` is (n, 2): a row of the image, and the row of `out` that holds it. A product of a run that has a BLOCK counts
    only if it sends that block to the block of the `inputs`.
    """
    products, shifts, sends, weights, gains = index
    tensor, store, block = inputs
    size = sends.shape[1]
    length = size**others
    work, out_row = room.numbers[:length], room.indices
    for row in range(size):
        out_row[row] = NOWHERE
    for at in range(len(rows)):
        out_row[rows[at, 0]] = rows[at, 1]
        if anew:
            _clear(_row(out, rows[at, 1], length))
    for run in runs:
        source = _row(store if run[STORED] else tensor, run[ROW], length)
        made = NOWHERE  # the last product whose shifts `work` has been through
        for product in range(run[FIRST], run[LAST]):
            to = out_row[products[product, TARGET]]
            if to == NOWHERE or (run[BLOCK] != NOWHERE and sends[product, run[BLOCK]] != block):
                continue
            weight = weights[product] * scale
            if products[product, HAS_GAINS]:
                _copy_weighed(work, source, weights[product], gains[product], others)
                made, weight = product - 1, scale
            elif made < products[product, BEGINS]:
                _copy(work, source)
                made = products[product, BEGINS] - 1
            for shift in range(products[made + 1, FIRST_SHIFT], products[product, LAST_SHIFT]):
                _shift(work, size, shifts[shift, 0], shifts[shift, 1])
            made = product
            _add_scaled(_row(out, to, length), work, weight)


@bare_kernel
def pull(index, others, tensor, out, runs, work):
    """The transpose of `push`, with its steps in reverse. It writes each run's row of `out`, and ignores gains.

    `work` has the length of a row, and is 0 before and after.
    """
    products, shifts, sends, weights, _ = index
    size = sends.shape[1]
    length, one = size**others, tensor.dtype.type(1)
    for run in runs:
        total = _row(out, run[ROW], length)
        _clear(total)
        for product in range(run[LAST] - 1, run[FIRST] - 1, -1):
            _add_scaled(work, _row(tensor, products[product, TARGET], length), weights[product])
            for shift in range(products[product, LAST_SHIFT] - 1, products[product, FIRST_SHIFT] - 1, -1):
                _shift_back(work, size, shifts[shift, 0], shifts[shift, 1])
            if products[product, BEGINS] == product:
                _add_scaled(total, work, one)
                _clear(work)


@inner_kernel
def _shift(work, size, origin, target):
    """On each axis in turn, move the slice `origin` onto the slice `target`, or to NOWHERE."""
    u = np.uint64  # an unsigned index spares Numba's check for a negative one
    if len(work) > 1:  # the last axis, whose slices are single entries
        for at in range(0, len(work), size):
            if target != NOWHERE:
                work[u(at + target)] += work[u(at + origin)]
            work[u(at + origin)] = 0
    width = size
    while width < len(work):
        for corner in range(0, len(work) // width, size):
            leaving = _row(work, corner + origin, width)
            if target != NOWHERE:
                _add_scaled(_row(work, corner + target, width), leaving, work.dtype.type(1))
            _clear(leaving)
        width *= size


@inner_kernel
def _shift_back(work, size, origin, target):
    """The transpose of `_shift`: the slice `origin` takes the values of the slice `target`."""
    u = np.uint64
    if len(work) > 1:
        for at in range(0, len(work), size):
            work[u(at + origin)] = work[u(at + target)] if target != NOWHERE else 0
    width = size
    while width < len(work):
        for corner in range(0, len(work) // width, size):
            if target != NOWHERE:
                _copy(_row(work, corner + origin, width), _row(work, corner + target, width))
            else:
                _clear(_row(work, corner + origin, width))
        width *= size


@inner_kernel
def _copy_weighed(work, source, weight, gains, others):
    """Copy each entry of `source`, multiplied by `weight` plus the `gains` of its value on each axis."""
    size = len(gains)
    for line in range(len(work) // size):
        factor, digits = weight, line
        for _ in range(others - 1):
            factor += gains[digits % size]
            digits //= size
        values, weighed = _row(source, line, size), _row(work, line, size)
        for i in range(size):
            weighed[i] = values[i] * (factor + gains[i])


@inlined
def _row(tensor, row, length):
    return tensor[row * length : (row + 1) * length]


@inner_kernel
def _clear(out):
    for i in range(len(out)):
        out[i] = 0


@inner_kernel
def _copy(out, source):
    for i in range(len(out)):
        out[i] = source[i]


@inner_kernel
def _add_scaled(out, source, weight):
    for i in range(len(out)):
        out[i] += weight * source[i]
