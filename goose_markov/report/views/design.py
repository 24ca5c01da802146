"""The layout of a design."""

from collections.abc import Iterator

from goose_markov.designing.brief import SHARES, quantile_of
from goose_markov.designing.result import Design, WantResult, games_behind
from goose_markov.report.document import Bullets, Heading, Paragraph, PlainBlock, Table
from goose_markov.report.numbers import figure
from goose_markov.report.views.provenance import in_force
from goose_markov.results.quantity import Quantity
from goose_markov.support.text import listing, plural

_WHY_IT_STOPPED = {
    "met": "The search met the brief at the tables that it searched.",
    "exhausted": "No board that it may try does better. Let more change, or loosen the brief.",
    "time": "The time ran out. Give more --seconds or another --seed, let more change, or loosen the brief.",
    "interrupt": "The search was interrupted.",
}
_ALL_PROVEN = "The new board is solved in full, and a want is met only if the whole error bound meets it."
_PARTLY_ESTIMATED = (
    "A want is met only if its whole error bound or its whole 99% interval meets it. The new board's estimates come "
    "from games that the search did not use."
)


def blocks(design: Design) -> Iterator[PlainBlock]:
    yield Heading(f"{design.original.title}: the brief is {'met' if design.met else 'missed'}", 1)
    estimated = list(games_behind(design.wants))
    standard = _PARTLY_ESTIMATED if estimated else _ALL_PROVEN
    yield Paragraph(f"Seed {design.seed}, {plural(design.boards_tried, 'board')} tried. {standard}")
    yield from in_force(design.original)
    rows = [
        [each.want, str(each.players), _shown(each, each.before), _shown(each, each.after), "yes" if each.met else "NO"]
        for each in design.wants
    ]
    headings = ["Want", "Players", "Before", "After", "Met"]
    if estimated:
        rows = [[*row, _basis(each)] for row, each in zip(rows, design.wants, strict=True)]
        yield from (Table([*headings, "Figure"], rows, "lrrrll"), Paragraph(" ".join(estimated)))
    else:
        yield Table(headings, rows, "lrrrl")
    if seeds := {each.seed_before for each in design.wants if each.games_before and each.seed_before != each.seed}:
        yield Paragraph(f"The estimates under Before come from fewer games, with seed {listing(seeds)}.")
    if losses := [f"{figure(loss, 4)} with {players} players" for players, loss in design.equal_losses.items()]:
        yield Paragraph(
            "Pots are lost in deadlock, so equal nets are still losses. In a game on the new board, the average seat "
            f"loses {listing(losses)}. The want deadlock=0 would prevent that."
        )
    if not design.met:
        misses = [f"{each.want} with {plural(each.players, 'player')}" for each in design.wants if not each.met]
        yield Paragraph(
            f"This is the nearest board found. It misses {listing(misses)}. {_WHY_IT_STOPPED[design.stopped]}"
        )
    yield Heading("Changes")
    yield Bullets(design.changes) if design.changes else Paragraph("None.")
    if design.gaps_kept:
        yield Paragraph(
            f"The new file keeps {len(design.gaps_kept)} of the original's {plural(len(design.original.gaps), 'gap')}."
        )
    if design.gaps_dropped:
        yield Paragraph("The new file drops the gaps that speak of a square which has moved, or of a reading:")
        yield Bullets(design.gaps_dropped)


def _basis(want: WantResult) -> str:
    return "" if want.after is None else "estimated" if want.games else "proven"


def _shown(want: WantResult, quantity: Quantity | None) -> str:
    if quantity is None:
        return "unknown"
    if quantile_of(want.measure) and quantity.kind == "ci99":
        return " to ".join(dict.fromkeys(f"{end:.0f}" for end in (quantity.low, quantity.high)))
    return figure(quantity, 0 if quantile_of(want.measure) else 6 if want.measure in SHARES else 3)
