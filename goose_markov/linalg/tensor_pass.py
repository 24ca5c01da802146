# mypy: allow-untyped-calls, disable-error-code="call-arg"
"""Sparse terms, arranged for the kernels of `tensor_kernel.py` and run on the machine's cores.

A tensor is flat, in C order. Axis 0 has any number of *rows*, and each of the *other* axes has `size` values.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from goose_markov.linalg import tensor_kernel
from goose_markov.linalg.simd import GROUP
from goose_markov.linalg.tensor_kernel import Inputs, Output, Room, TermIndex, Tiling
from goose_markov.runtime import machine
from goose_markov.runtime.threads import share_out
from goose_markov.support.arrays import Flags, Floats, Ints

THREADS_FROM = 1_000_000
"""A pass that writes fewer entries is over before other threads have woken."""
_CHUNK_ENTRIES = 22_000
"""The size of a rotation's scratch array, which has to stay in the level-2 cache."""


class Entries(NamedTuple):
    """A term's entries. `source` and `target` have the shape (axes that it acts on, entries), with axis 0 first."""

    source: Ints
    target: Ints
    weight: Floats

    def where(self, chosen: Flags) -> "Entries":
        return Entries(self.source[:, chosen], self.target[:, chosen], self.weight[chosen])


class BlockTerm(NamedTuple):
    """A term for a pass within one block of a larger tensor. Each entry applies only in its own `block`."""

    entries: Entries
    block: Ints
    stored: bool
    """Whether the entries read rows of the store, and not of the tensor. See `Inputs`."""


class TermPass:
    """A pass over a tensor, which applies `terms[k]` to axis 0 and to every choice of k other axes.

    Each block term is likewise applied to every choice of as many axes as it acts on.
    """

    def __init__(self, tiling: Tiling, index: TermIndex) -> None:
        self.tiling, self._index = tiling, index
        self._threads = threads_for(tiling.size * tiling.tiles * tiling.width)
        self._by_precision: dict[Any, TermIndex] = {}
        self.room = max(2 * tiling.size * tiling.pitch, tiling.width), index.placements.shape[1]
        """The lengths of the `Room` that its kernel needs."""

    def index(self, precision: Any) -> TermIndex:
        if precision not in self._by_precision:
            self._by_precision[precision] = self._index._replace(weights=self._index.weights.astype(precision))
        return self._by_precision[precision]

    def _arguments(self, tensor: Floats, out: Floats, onto: Floats | None, scale: float, cap: float) -> tuple[Any, ...]:
        """The first four arguments of either kernel."""
        precision: Any = tensor.dtype.type
        output = Output(out, tensor[:0] if onto is None else onto, precision(scale), precision(cap))
        return self.index(precision), self.tiling, Inputs(tensor, tensor, 0), output

    def _run(self, kernel: Callable[..., None], precision: Any, threads: int, *arguments: Any) -> None:
        """Share out the tiles between the threads. The kernel's last arguments are its room and a span of tiles."""
        tiles = self.tiling.tiles
        spans = [(0, tiles)] if threads == 1 else even_spans(tiles, 4 * threads)
        share_out(lambda span: kernel(*arguments, Room.of(precision, *self.room), *span), spans, threads)


class Rotation(TermPass):
    """A pass whose image has `size` rows, and is written with axis 0 last. A tile is the last axis."""

    def __init__(self, size: int, others: int, terms: Sequence[Entries], block_terms: Sequence[BlockTerm] = ()) -> None:
        inner = min(others, 1)
        tiles, width = size ** (others - inner), size**inner
        most = min(tiles, max(1, _CHUNK_ENTRIES // (size * width)))
        # The kernel sums whole groups, so take the number of tiles that wastes least of the last one.
        chunk = min(range(most, most // 2, -1), key=lambda count: (-count * width % GROUP) / count)
        # An odd number of cache lines, each of 16 entries, spreads a column over the cache.
        lines = math.ceil(chunk * width / 16)
        pitch = 16 * (lines if lines % 2 else lines + 1)
        tiling = Tiling(size, tiles, width, chunk, pitch)
        super().__init__(tiling, _build_index(tiling, size, others - inner, inner, terms, block_terms))

    def __call__(self, tensor: Floats, out: Floats, scale: float, *, add: bool = False) -> None:
        """Write `scale` times the image into `out`, another array, or add it there."""
        arguments = self._arguments(tensor, out, out if add else None, scale, math.inf)
        self._run(tensor_kernel.rotate, tensor.dtype, self._threads, *arguments)


class RowPass(TermPass):
    """A pass whose image has `rows` rows, any of which can be made alone. A tile is the last two axes."""

    def __init__(
        self, size: int, others: int, rows: int, terms: Sequence[Entries], block_terms: Sequence[BlockTerm] = ()
    ) -> None:
        inner = min(others, 2)
        tiling = Tiling(size, size ** (others - inner), size**inner, chunk=0, pitch=0)
        super().__init__(tiling, _build_index(tiling, rows, others - inner, inner, terms, block_terms))
        self.all_rows = in_place(np.arange(rows))
        reading_the_tensor = [*terms[1:], *(term.entries for term in block_terms if not term.stored)]
        within_a_row = [term.where(term.source[0] == term.target[0]) for term in reading_the_tensor]
        self.tiles_apart = all((term.source == term.target).all() for term in within_a_row)
        """Whether no tile reads another of its own row. Only then can threads share a row that is made in place."""

    def __call__(
        self,
        tensor: Floats,
        out: Floats,
        scale: float,
        rows: Ints,
        *,
        onto: Floats | None = None,
        cap: float = math.inf,
    ) -> None:
        """Write `scale` times some rows of the image, plus those of `onto`, into `out`. No entry exceeds `cap`.

        `rows` is (n, 2): a row of the image, and the row of `out` and `onto` that holds it. If `out` is `tensor`
        the rows are made one after another, each from the latest values.
        """
        arguments, in_turn = self._arguments(tensor, out, onto, scale, cap), out is tensor
        entries_at_once = self.tiling.tiles * self.tiling.width * (1 if in_turn else len(rows))
        if self._threads == 1 or entries_at_once < THREADS_FROM or (in_turn and not self.tiles_apart):
            self._run(tensor_kernel.fill_rows, tensor.dtype, 1, *arguments, rows, in_turn)
            return
        for some in np.split(rows, len(rows) if in_turn else 1):
            self._run(tensor_kernel.fill_rows, tensor.dtype, self._threads, *arguments, some, in_turn)


def _build_index(
    tiling: Tiling, rows: int, outer: int, inner: int, terms: Sequence[Entries], block_terms: Sequence[BlockTerm]
) -> TermIndex:
    """Sort the entries of the terms as the kernels read them, for an image of so many `rows`.

    After axis 0 come `outer` axes that number the tiles, and then `inner` axes that lie within a tile.
    """
    size, pitch, others = tiling.size, tiling.pitch, outer + inner
    strides = size ** np.arange(others + 1)[::-1]
    # By entry: its key, its offsets in the input and in the scratch array, and its weight.
    (source,), (target,), weight = terms[0]
    columns = [(target, source * strides[0], np.zeros_like(target), weight)]
    placements, keys = [], rows
    for chosen, (source, target, weight), block, stored in _placements(others, terms, block_terms):
        numbering = [axis for axis in chosen if axis <= outer]  # the other chosen axes lie within a tile
        # The key counts through the target's digits on those axes, then its rows, then the blocks.
        by_digit = np.zeros(outer, dtype=np.int64)
        by_digit[[axis - 1 for axis in numbering]] = size ** np.arange(len(numbering))
        count, by_row, by_block = size ** len(numbering), 0, 0
        if not pitch:  # the scratch array holds one row of the image, where that of a rotation holds all
            by_row, count = count, count * rows
        key = keys + target[0] * by_row
        if block is not None:
            by_block, count = count, count * size
            key += block * by_block
        in_input, in_scratch = source[0] * strides[0], target[0] * pitch
        for at, axis in enumerate(chosen, start=1):
            in_input += source[at] * strides[axis]
            if axis <= outer:
                key += target[at] * by_digit[axis - 1]
                in_input -= target[at] * strides[axis]
            else:
                in_scratch += target[at] * strides[axis]
        free = size ** (inner - len(chosen) + len(numbering))  # the entries of a tile that one entry adds to
        runs, run = (free, 1) if others in chosen else (1, free)
        placements.append([keys, by_block, by_row, stored, runs, run, not numbering, *by_digit])
        columns.append((key, in_input, in_scratch, weight))
        keys += count
    key, in_input, in_scratch, weight = (np.concatenate(column) for column in zip(*columns, strict=True))
    del columns  # where players meet in passing, these are the largest arrays after the tensors
    placements.sort(key=lambda placement: not placement[tensor_kernel.ALIKE])
    order = np.argsort(key, kind="stable")
    return TermIndex(
        placements=np.array(placements, dtype=np.int64).reshape(-1, tensor_kernel.BY_DIGIT + outer),
        first=np.append(0, np.cumsum(np.bincount(key, minlength=keys))),
        sources=in_input[order],
        targets=in_scratch[order].astype(np.int32),
        weights=weight[order],
    )


def _placements(
    others: int, terms: Sequence[Entries], block_terms: Sequence[BlockTerm]
) -> Iterator[tuple[tuple[int, ...], Entries, Ints | None, bool]]:
    """Every term but that of order 0, with each choice of other axes for it, and the other fields of a `BlockTerm`."""
    for entries, block, stored in [*((term, None, False) for term in terms[1:]), *block_terms]:
        if len(entries.weight):
            for chosen in combinations(range(1, others + 1), len(entries.source) - 1):
                yield chosen, entries, block, stored


def threads_for(entries: int) -> int:
    return machine.cores() if entries >= THREADS_FROM else 1


def even_spans(count: int, parts: int) -> list[tuple[int, int]]:
    """Cut range(count) into at most so many spans of nearly equal length, none of them empty."""
    parts = min(parts, count)
    return list(pairwise([0, *(count * part // parts for part in range(1, parts + 1))]))


def in_place(rows: Ints) -> Ints:
    """The `rows` argument of a `RowPass` that writes each of these rows of the image to the same row of its output."""
    return np.repeat(rows, 2).reshape(-1, 2)


def unchanged(rows: int) -> list[Entries]:
    """The terms of a pass that only copies a tensor of so many rows."""
    every_row = np.arange(rows)[None]
    return [Entries(every_row, every_row, np.ones(rows))]
