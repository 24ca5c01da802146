# mypy: allow-untyped-defs, allow-untyped-calls
"""Compiled arithmetic on long vectors. Each function reads its vectors once, on every core, and makes no temporary."""

from goose_markov.linalg.vectors import by_chunks
from goose_markov.runtime.jit import bare_kernel, summing_kernel
from goose_markov.support.arrays import Flags, Floats


def norm1(vector: Floats) -> float:
    return float(by_chunks(_norm1, (vector,)))


def add_scaled(source: Floats, factor: float, out: Floats) -> None:
    """Add `factor` times `source` to the start of `out`. The arithmetic is in double precision."""
    by_chunks(_add_scaled, (source, out), float(factor))


def confine(vector: Floats, kept: Flags) -> None:
    """Clear the entries that are negative, and those that are not kept."""
    by_chunks(_confine, (vector, kept))


def merge(counts: Floats, mask: Flags) -> bool:
    """Flag the entries that have a count, and tell whether any is new. `counts` may stop short of the mask's end."""
    return bool(by_chunks(_merge, (counts, mask)))


@summing_kernel
def _norm1(vector):
    total = 0.0
    for i in range(len(vector)):
        total += abs(vector[i])
    return total


@bare_kernel
def _add_scaled(source, out, factor):
    for i in range(len(source)):
        out[i] += factor * source[i]


@bare_kernel
def _confine(vector, kept):
    for i in range(len(vector)):
        vector[i] = 0.0 if vector[i] < 0 else vector[i] * kept[i]  # a NaN stays, and so shows in the residual


@bare_kernel
def _merge(counts, mask):
    grew = False
    for i in range(len(counts)):
        found = counts[i] > 0.5
        grew |= found & ~mask[i]
        mask[i] |= found
    return grew
