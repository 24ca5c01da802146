# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="call-arg"
"""The two compiled passes over a tensor. Each reads its input and writes its output once.

A tensor is seen as (rows, tiles, entries of a tile): a *row* is one value of axis 0, and a *tile* holds all values of
the last one or two axes. A pass sums a few tiles in a scratch array that stays in the cache. There the term of order
0, and every term that leaves the last axis alone, are vector operations. `tensor_pass.py` lists the terms.
"""

from typing import Any, NamedTuple

import numpy as np

from goose_markov.linalg.pool import aligned
from goose_markov.linalg.simd import FEW, GROUP, LANES, combine, combine_few, transpose
from goose_markov.runtime.jit import bare_kernel, inner_kernel
from goose_markov.support.arrays import Floats, Ints

KEY, BY_BLOCK, BY_ROW, STORED, RUNS, RUN, ALIKE, BY_DIGIT = range(8)
"""The columns of `placements`. KEY is a placement's first key, and the BY columns are the key's strides."""
_PADDING = 16
"""Spare items, which keep a thread's few indices off the cache lines that other threads write."""


class TermIndex(NamedTuple):
    """The entries of all terms, sorted by a key. The first keys are the rows of the image, for the term of order 0."""

    placements: Ints
    """One row for each placement. See `_add_placements`."""
    first: Ints
    """By key, its first entry."""
    sources: Ints
    """By entry, its offset in the input."""
    targets: Ints
    """By entry, its offset in the scratch array."""
    weights: Floats


class Tiling(NamedTuple):
    """How a pass cuts up a tensor. Only `rotate` uses the last two."""

    size: int
    """The values of each axis but axis 0."""
    tiles: int
    """The tiles in a row."""
    width: int
    """The entries of a tile."""
    chunk: int
    """How many tiles are summed together."""
    pitch: int
    """The distance between two rows of the scratch array."""


class Inputs(NamedTuple):
    """What a pass reads. Only a pass within one block of a larger tensor uses the last two."""

    tensor: Floats
    store: Floats
    """Rows that were copied from other blocks."""
    block: int


class Output(NamedTuple):
    """A pass writes min(onto + scale * image, cap) into `out`. An empty `onto` counts as 0."""

    out: Floats
    onto: Floats
    scale: float
    cap: float


class Room(NamedTuple):
    """Arrays for one thread to work in, since a bare kernel cannot make any. They may be longer than it needs."""

    numbers: Floats
    indices: Ints

    @classmethod
    def of(cls, precision: Any, numbers: int, indices: int) -> "Room":
        return cls(aligned(numbers, precision), np.empty(indices + _PADDING, dtype=np.int64))


@bare_kernel
def rotate(index, tiling, inputs, output, room, first_tile, last_tile):
    """Apply the terms and make axis 0 the last. A tile is the last axis alone. These flat arrays have the shapes:

    tensor   (any rows, tiles, width)
    out      (tiles, width, size)
    scratch  (size, pitch)      by row of the image, a chunk of consecutive tiles and some padding
    """
    size, _, width, chunk, pitch = tiling
    out, onto, scale, cap = output
    tensor, number = inputs.tensor, out.dtype.type
    scratch, transposed = room.numbers, room.numbers[size * pitch :]
    digits = room.indices[: index.placements.shape[1] - BY_DIGIT]
    split = 0  # the placements that act alike on every tile are sorted first
    for at in range(len(index.placements)):
        split += index.placements[at, ALIKE]
    alike, varying = index.placements[:split], index.placements[split:]
    for start in range(first_tile, last_tile, chunk):
        count = min(chunk, last_tile - start)
        corner, length = start * width, count * width
        # The term of order 0.
        for row in range(size):
            _sum_order_zero(scratch, row * pitch, tensor, corner, length, row, index)
        # The other terms: first those that act alike on the whole chunk, then the rest tile by tile.
        _add_placements(scratch, inputs, index, alike, size, digits[:0], (0, corner, 0), count)
        for tile in range(count):
            _find_digits(digits, start + tile, size)
            shift = tile * width
            _add_placements(scratch, inputs, index, varying, size, digits, (shift, corner + shift, 0), 1)
        # Write the chunk with axis 0 last.
        if len(onto):
            _transpose(transposed, 0, length, size, scratch, pitch, scale)
            _write(out, corner * size, onto, transposed, length * size, number(1), number(np.inf))
        else:
            _transpose(out, corner, length, size, scratch, pitch, scale)
    if cap < np.inf:
        written = out[first_tile * width * size : last_tile * width * size]
        for i in range(len(written)):
            written[i] = min(written[i], cap)


@bare_kernel
def fill_rows(index, tiling, inputs, output, rows, in_turn, room, first_tile, last_tile):
    """Apply the terms for some rows of the image. The axes keep their order.

    `rows` is (n, 2): a row of the image, and the row of `out` and `onto` that holds it. With `in_turn` each row is
    finished before the next is begun, so `out` may be the input.
    """
    size, tiles, width, _, _ = tiling
    out, onto, scale, cap = output
    tensor, placements = inputs.tensor, index.placements
    scratch, digits = room.numbers, room.indices[: placements.shape[1] - BY_DIGIT]
    count = last_tile - first_tile
    for piece in range(len(rows) * count):
        if in_turn:
            at, tile = piece // count, piece % count
        else:  # neighbouring rows read much the same input, which then is still in the cache
            tile, at = piece // len(rows), piece % len(rows)
        tile += first_tile
        _find_digits(digits, tile, size)
        _sum_order_zero(scratch, 0, tensor, tile * width, width, rows[at, 0], index)
        _add_placements(scratch, inputs, index, placements, size, digits, (0, tile * width, rows[at, 0]), 1)
        _write(out, (rows[at, 1] * tiles + tile) * width, onto, scratch, width, scale, cap)


@inner_kernel
def _find_digits(digits, tile, size):
    """Write into `digits` the value that a tile has on each of the axes that number the tiles."""
    for axis in range(len(digits) - 1, -1, -1):
        tile, digits[axis] = tile // size, tile % size


@inner_kernel
def _sum_order_zero(scratch, to, tensor, corner, length, row, index):
    """Fill scratch[to : to + length] with a row of the term of order 0, from the input's columns from `corner` on."""
    _, first, sources, _, weights = index
    begin, end = first[row], first[row + 1]
    if length >= GROUP:
        for step in range(0, length, GROUP):
            i = min(step, length - GROUP)  # the last group overlaps the one before
            combine(scratch, to + i, tensor, corner + i, sources, weights, begin, end)
    elif length >= FEW:
        for step in range(0, length, FEW):
            i = min(step, length - FEW)
            combine_few(scratch, to + i, tensor, corner + i, sources, weights, begin, end)
    else:
        for i in range(length):
            scratch[to + i] = 0
            for entry in range(begin, end):
                scratch[to + i] += weights[entry] * tensor[corner + sources[entry] + i]


@inner_kernel
def _add_placements(scratch, inputs, index, placements, size, digits, where, count):
    """Add the terms of higher order to `count` tiles.

    `where` is the tiles' start in the scratch array, their start within a row of the input, and their row of the image.

    A *placement* is a term with a choice of the axes that it acts on. Its entries for a tile begin at `first[key]`,
    where the key is linear in the block, the row and the tile's digits, and must be the same for all these tiles. An
    entry adds, to each tile, RUNS runs of RUN numbers, which lie `size` apart. They come from the store if the
    placement is STORED, and otherwise from the tensor.
    """
    tensor, store, block = inputs
    shift, origin, row = where
    _, first, sources, targets, weights = index
    u = np.uint64  # an unsigned index spares Numba's check for a negative one
    for at in range(len(placements)):
        key = placements[at, KEY] + block * placements[at, BY_BLOCK] + row * placements[at, BY_ROW]
        for axis in range(len(digits)):
            key += digits[axis] * placements[at, BY_DIGIT + axis]
        begin, end = u(first[u(key)]), u(first[u(key + 1)])
        if begin == end:
            continue
        origins, run, runs = store if placements[at, STORED] else tensor, placements[at, RUN], placements[at, RUNS]
        if run == 1 and runs * count == 1:
            for entry in range(begin, end):
                scratch[u(targets[entry] + shift)] += weights[entry] * origins[u(sources[entry] + origin)]
            continue
        length = run * count
        for entry in range(begin, end):
            to, start, weight = targets[entry] + shift, sources[entry] + origin, weights[entry]
            if run == 1:
                stop = to + runs * count * size
                while to < stop:
                    scratch[u(to)] += weight * origins[u(start)]
                    to, start = to + size, start + size
            else:
                for i in range(length):
                    scratch[u(to + i)] += weight * origins[u(start + i)]


@inner_kernel
def _write(out, to, onto, scratch, length, scale, cap):
    """out[to : to + length] = scale * scratch[:length] + onto[to : to + length], as `Output` describes."""
    u = np.uint64
    if len(onto):
        for i in range(length):
            scratch[u(i)] = onto[u(to + i)] + scale * scratch[u(i)]
        for i in range(length):  # a second loop lets both be vectorised, although `onto` may be `out`
            out[u(to + i)] = min(scratch[u(i)], cap)
    else:
        for i in range(length):
            out[u(to + i)] = min(scale * scratch[u(i)], cap)


@inner_kernel
def _transpose(out, corner, length, size, scratch, pitch, scale):
    """Write scratch[:, :length], transposed, to the rows from `corner` on of `out`, seen as (any, size)."""
    if min(size, length) < LANES:
        for i in range(length):
            for j in range(size):
                out[np.uint64((corner + i) * size + j)] = scale * scratch[np.uint64(j * pitch + i)]
        return
    for step in range(0, length, LANES):
        i = min(step, length - LANES)
        for column in range(0, size, LANES):
            j = min(column, size - LANES)
            transpose(out, (corner + i) * size + j, size, scratch, j * pitch + i, pitch, scale)
