# mypy: allow-untyped-calls
"""A sum of products, arranged for the kernels of `product_kernel.py` and run on the machine's cores.

A *product* takes one row of a tensor to another, and sends the values of every other axis through one and the same map.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from goose_markov.linalg import product_kernel
from goose_markov.linalg.product_kernel import BLOCK, FIRST_SHIFT, LAST_SHIFT, NOWHERE, ROW, STORED, ProductIndex
from goose_markov.linalg.tensor_kernel import Inputs, Room
from goose_markov.linalg.tensor_pass import in_place, threads_for
from goose_markov.runtime.threads import share_out
from goose_markov.support.arrays import Floats, Ints

Shift = tuple[int, int]


class ProductList(NamedTuple):
    """The products, sorted by their `source` row. The work is least if each map differs little from the one before."""

    source: Ints
    target: Ints
    weight: Floats
    sends: Ints
    """(products, size): where each value of an axis goes, which may be NOWHERE."""
    gains: Floats
    """(products, size): what an entry's value on each of the axes adds to the weight."""


class ProductPass:
    """A pass over a tensor of `rows` rows. The other axes, and the rows of the image, have `size` values."""

    def __init__(self, rows: int, products: ProductList) -> None:
        self.products, self.size = products, products.sends.shape[1]
        first = np.searchsorted(products.source, np.arange(rows + 1))
        columns = [np.arange(rows), np.zeros(rows, int), first[:-1], first[1:], np.full(rows, NOWHERE)]
        self.runs: Ints = np.stack(columns, axis=1)
        """One run for each row of the input, with the columns that `product_kernel.py` names."""
        has_gains, unmoved = np.asarray(products.gains.any(axis=1)), np.arange(self.size)
        table, shifts, begins = [], list[Shift](), 0
        for at, sends in enumerate(products.sends):
            # A product goes on from the work tensor of the one before if it can, and otherwise from a new copy.
            may_go_on = at > first[products.source[at]] and not has_gains[at - 1 : at + 1].any()
            further = _shifts_between(products.sends[at - 1], sends) if may_go_on else None
            if further is None:
                begins, further = at, _shifts_between(unmoved, sends)
            if further is None:
                raise NotImplementedError("a map that sends values round in a circle cannot be made of shifts")
            table.append((products.target[at], begins, has_gains[at], len(shifts), len(shifts) + len(further)))
            shifts += further
        self._table = np.array(table, dtype=np.int64).reshape(-1, 5)
        self._shifts = np.array(shifts, dtype=np.int64).reshape(-1, 2)
        shift_counts = self._table[:, LAST_SHIFT] - self._table[:, FIRST_SHIFT]
        self.most_shifts = int(np.bincount(products.source, shift_counts).max(initial=0))
        """The most shifts that the products of one row make."""
        self._by_precision: dict[Any, ProductIndex] = {}

    def index(self, precision: Any) -> ProductIndex:
        if precision not in self._by_precision:
            self._by_precision[precision] = ProductIndex(
                self._table,
                self._shifts,
                np.ascontiguousarray(self.products.sends, np.int64),
                np.ascontiguousarray(self.products.weight, precision),
                np.ascontiguousarray(self.products.gains, precision),
            )
        return self._by_precision[precision]

    def runs_into(self, block: int, stored: Ints) -> Ints:
        """The runs that make one block of a larger tensor: its own rows, and the stored rows that reach it.

        A block is the part with one value on a further axis. `stored` is (n, 2): for each row of the store, the block
        that it was taken from, and its row there.
        """
        own = self.runs.copy()
        own[:, BLOCK] = block
        sent = np.zeros((self.size, len(own)), dtype=bool)  # by block and row, whether any of it comes to this block
        product, origin = np.nonzero(self.products.sends == block)
        sent[origin, self.products.source[product]] = origin != block
        (chosen,) = np.nonzero(sent[stored[:, 0], stored[:, 1]])
        arriving = self.runs[stored[chosen, 1]]
        arriving[:, ROW], arriving[:, STORED], arriving[:, BLOCK] = chosen, True, stored[chosen, 0]
        return np.concatenate([own, arriving])

    def push(self, tensor: Floats, out: Floats, others: int) -> None:
        """Write the image of a tensor that has so many other axes. The threads share out the rows of the image."""
        precision, threads = tensor.dtype.type, threads_for(len(tensor))
        arguments = (self.index(precision), others, Inputs(tensor, tensor, 0), self.runs, out, precision(1))
        shares = np.array_split(in_place(np.arange(self.size)), threads)
        room = partial(Room.of, precision, self.size**others, self.size)
        share_out(lambda rows: product_kernel.push(*arguments, rows, True, room()), shares, threads)

    def pull(self, tensor: Floats, out: Floats, others: int) -> None:
        """Write the image under the transposed map."""
        arguments, threads = (self.index(tensor.dtype.type), others, tensor, out), threads_for(len(tensor))
        work = partial(np.zeros, self.size**others, tensor.dtype)
        share_out(
            lambda runs: product_kernel.pull(*arguments, runs, work()), np.array_split(self.runs, threads), threads
        )


def _shifts_between(earlier: Ints, later: Ints) -> list[Shift] | None:
    """The shifts that turn an axis as the `earlier` map leaves it into the same under the `later` one, or else None."""
    onward = np.append(np.arange(len(earlier)), NOWHERE)  # NOWHERE indexes the last entry, and stays nowhere
    kept = earlier != NOWHERE
    onward[earlier[kept]] = later[kept]
    if (onward[earlier] != later).any():
        return None
    waiting = {origin: int(onward[origin]) for origin in np.flatnonzero(onward[:-1] != np.arange(len(later))).tolist()}
    shifts: list[Shift] = []
    while waiting:  # a slice must have left before another is moved onto it
        ready = [(origin, target) for origin, target in waiting.items() if target not in waiting]
        if not ready:
            return None
        shifts += ready
        for origin, _ in ready:
            del waiting[origin]
    return shifts
