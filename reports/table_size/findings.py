"""The opening sentences. A claim is made only where the intervals support it, together with the rest of its kind."""

from collections.abc import Iterable, Sequence

import goose_markov as gm
from goose_markov.results.differences import contenders, is_above
from goose_markov.support.text import listing, runs
from table_size.study import PURSE, Print, Sitting, sure_sign


def findings(prints: Sequence[Print]) -> list[tuple[str, str]]:
    parts = {"Length": _length, "The pot": _pot, "Who wins": _edge, "Who gains": _net, "The purse": _purse}
    return [(term, " ".join(map(sentence, prints))) for term, sentence in parts.items()]


def _length(each: Print) -> str:
    first, last = each.sittings[0], each.sittings[-1]
    turns = [sitting.means.length.turns for sitting in each.sittings]
    rounds = [sitting.means.length.rounds for sitting in (first, last)]
    text = (
        f"On average {each.name} takes {turns[0]:.0f} turns ({rounds[0]:.0f} rounds) with {first.players} players, and "
        f"{turns[-1]:.0f} turns ({rounds[1]:.0f} rounds) with {last.players}."
    )
    least, *rivals = contenders(turns, -1)
    if not rivals and 0 < least < len(turns) - 1:
        text += f" It has the fewest turns, {turns[least]:.0f}, with {each.sittings[least].players} players."
    return text


def _pot(each: Print) -> str:
    first, last = each.sittings[0], each.sittings[-1]
    shares = [sitting.pot / sitting.players for sitting in (first, last)]
    text = (
        f"In {each.name} it averages {first.pot:.0f} counters with {first.players} players and {last.pot:.0f} with "
        f"{last.players}"
    )
    if is_above(shares[1], shares[0]):
        return f"{text}, and what a player pays rises from {shares[0]:.1f} to {shares[1]:.1f}."
    return f"{text}."


def _edge(each: Print) -> str:
    best = _tables_where_best(each, [sitting.means.win for sitting in each.sittings])
    most = max(100 * edge.high for sitting in each.sittings for edge in sitting.edges)
    claim = f"{_by_seat(best, each, 'wins most often')}, but no" if best else "no"
    return f"In {each.name} {claim} seat is more than {most + 0.05:.1f} percentage points above the average."


def _net(each: Print) -> str:
    best = _tables_where_best(each, [sitting.nets for sitting in each.sittings])
    cells = sum(sitting.players for sitting in each.sittings)
    losing = [s for s in each.sittings if all(sure_sign(net, cells) < 0 for net in s.nets)]
    most = max(net.high for sitting in each.sittings for net in sitting.nets)
    claim = f"{_by_seat(best, each, 'comes off best')}. No" if best else "no"
    text = f"In {each.name} {claim} seat gains more than {most + 0.005:.2f} counters a game."
    for sitting in losing:
        jams = f"{sitting.means.deadlock:.0%} of games jam and leave the pot unclaimed"
        text += f" With {sitting.players} players every seat loses, because {jams}."
    return text


def _purse(each: Print) -> str:
    first, last = each.sittings[0], each.sittings[-1]
    enough = max(sitting.purse.intervals[0.95][1] or float("inf") for sitting in each.sittings)
    return (
        f"In {each.name}, {enough:g} counters each are enough in 95% of games at any of these tables. With {PURSE} "
        f"each, somebody runs short in {first.purse.short:.0%} of games with {first.players} players, and in "
        f"{last.purse.short:.0%} with {last.players}."
    )


def _tables_where_best(each: Print, by_table: Sequence[Sequence[gm.Quantity]]) -> dict[str, list[int]]:
    """For the first seat and the last: the sizes of table at which it is surely above every other."""
    among = sum(sitting.players - 1 for sitting in each.sittings)

    def is_best(seats: Sequence[gm.Quantity], at: int) -> bool:
        return all(is_above(seats[at], other, among) for number, other in enumerate(seats) if number != at % len(seats))

    def sizes(at: int) -> list[int]:
        pairs: Iterable[tuple[Sitting, Sequence[gm.Quantity]]] = zip(each.sittings, by_table, strict=True)
        return [sitting.players for sitting, seats in pairs if is_best(seats, at)]

    return {seat: found for seat, at in (("seat 1", 0), ("the last seat", -1)) if (found := sizes(at))}


def _by_seat(best: dict[str, list[int]], each: Print, does: str) -> str:
    def where(sizes: list[int]) -> str:
        if len(sizes) == len(each.sittings):
            return "at every table"
        return f"with {listing(runs(sizes))} players"

    (seat, sizes), *others = sorted(best.items(), key=lambda pair: pair[1])
    return ", and ".join([f"{seat} {does} {where(sizes)}", *(f"{seat} {where(sizes)}" for seat, sizes in others)])
