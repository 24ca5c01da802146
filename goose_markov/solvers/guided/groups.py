"""Guided games are added up by blocks, and the blocks are dealt round to a fixed number of independent groups.

The spread of the groups gives the intervals. A game's group depends on its number alone, so that two runs from one seed
have the same games in each group.
"""

from collections.abc import Iterator

import numpy as np

from goose_markov.simulation.batch import Part
from goose_markov.support.arrays import Ints

GROUPS = 512
_DEALT = (1, 4, 16, 64, 256)
"""How many games each group gets in the first deal, in the second, and so on. The last number stays."""
_DEAL_BEGINS = np.cumsum([0, *_DEALT[:-1]]) * GROUPS


def parts(games: int, most_games: int, most_blocks: int) -> Iterator[Part]:
    """Divide a run, so that no block is in two groups. The first parts of a longer run are the same."""
    first, largest_block = 0, 1 << most_games.bit_length() - 1
    while first < games:
        deal = _deal(first)
        block = min(_DEALT[deal], largest_block)
        end = min(first + block * min(most_games // block, most_blocks), games, *_DEAL_BEGINS[deal + 1 :].tolist())
        yield Part(first, end - first, block)
        first = end


def blocks(part: Part) -> tuple[Ints, Ints]:
    """Each block's group, and its number of games."""
    deal, starts = _deal(part.first), np.arange(part.first, part.first + part.games, part.block)
    return (starts - _DEAL_BEGINS[deal]) // _DEALT[deal] % GROUPS, np.diff(starts, append=part.first + part.games)


def _deal(game: int) -> int:
    return int(np.searchsorted(_DEAL_BEGINS, game, side="right")) - 1
