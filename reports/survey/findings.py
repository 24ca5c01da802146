"""The survey's findings. Each is made from the solved boards, and claims nothing of boards outside the survey.

A count is always followed by what it counts, since a bare "on 20" reads as a square's number.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from goose_markov.report import numbers
from goose_markov.report.comparison.jams import where
from goose_markov.report.views.answer import seat_gap
from goose_markov.results.quantity import exceeds
from goose_markov.support.text import listing, plural
from survey.facts import (
    dated_name,
    jam_cures,
    jams,
    name,
    range_of_readings,
    slowest_rules,
    won_turns,
)
from survey.study import PLAYERS, Survey, SurveyedBoard


def findings(survey: Survey) -> list[tuple[str, str]]:
    boards = survey.boards
    topics = {
        "Length": _length(boards),
        "What makes it long": _slowest(boards),
        "What makes it jam": _jams(boards),
        "When": _when(survey.dated),
        "Fairness": _fairness(boards),
    }
    return [(topic, text) for topic, sentences in topics.items() if (text := " ".join(sentences))]


def _length(boards: Sequence[SurveyedBoard]) -> Iterator[str]:
    ranked = sorted(boards, key=lambda board: round(won_turns(board.result).value, 6))
    least, most = (numbers.length(won_turns(board.result)) for board in (ranked[0], ranked[-1]))
    yield f"A game that is won takes from {least} turns in {name(ranked[0])} to {most} turns in {name(ranked[-1])}."
    for change in slowest_rules(ranked[-1])[:1]:
        yield f"Without {change.label}, the latter would take {numbers.length(won_turns(change.result))} turns."
    if ranked[-1].readings:
        yield f"Its doubtful readings give {range_of_readings(ranked[-1])} turns."


def _slowest(boards: Sequence[SurveyedBoard]) -> Iterator[str]:
    """Say which kind of rule adds most turns. Files without gaps are also counted apart, as others may borrow rules."""
    tally = _tally(boards)
    if not tally:
        return
    (commonest, count), *others = tally.most_common()
    yield f"In {count} of {_boards(tally.total())}, the one rule that adds most turns is {commonest}."
    yield from (f"In {_boards(count)} it is {kind}." for kind, count in others)
    whole = _tally([board for board in boards if not board.rules.gaps])
    if 0 < whole.total() < tally.total():
        yield f"Leaving out those with gaps, {commonest} adds most in {whole[commonest]} of {_boards(whole.total())}."


def _boards(count: int) -> str:
    return plural(count, "board")


def _tally(boards: Sequence[SurveyedBoard]) -> Counter[str]:
    """Count the boards by the kind of their slowest rule. A board on which two kinds tie counts for neither."""
    kinds = [{change.kind for change in slowest_rules(board)} for board in boards]
    return Counter(kind for found in kinds if len(found) == 1 for kind in found)


def _jams(boards: Sequence[SurveyedBoard]) -> Iterator[str]:
    jamming = [board for board in boards if jams(board.result)]
    if not jamming:
        yield "None of these boards can jam."
        return
    shares = sorted((board.result.deadlock for board in jamming), key=float)
    often = " to ".join(dict.fromkeys(map(numbers.share, (shares[0], shares[-1]))))
    yield f"With two players, {len(jamming)} of the {_boards(len(boards))} can jam, in {often} of games."
    ((stuck, count),) = Counter(where(board.rules, PLAYERS, with_names=False) for board in jamming).most_common(1)
    yield f"In {count} of these boards, a jam comes when {stuck}."
    fewest = min(len(board.holding_squares) for board in jamming)
    most_elsewhere = max((len(board.holding_squares) for board in boards if not jams(board.result)), default=fewest)
    if fewest > most_elsewhere:
        yield f"The boards that can jam are just those with at least {plural(fewest, 'square')} where a player is held."
    if cured := sum(bool(jam_cures(board)) for board in jamming):
        yield f"In {cured} of these boards, taking out one rule ends all jams."


def _when(dated: Sequence[SurveyedBoard]) -> Iterator[str]:
    """Say which board is the earliest that can jam.

    A file with gaps may borrow its traps, so one without is named too.
    """
    jamming = [board for board in dated if jams(board.result)]
    if not jamming:
        return
    earliest = jamming[0]
    if earlier := dated[: dated.index(earliest)]:
        yield f"{listing(map(dated_name, earlier))} cannot jam."
    if not earliest.rules.gaps:
        yield f"The earliest among these boards that can jam is {dated_name(earliest)}."
        return
    doubtful = list(takewhile(lambda board: board.rules.gaps, jamming))
    yield f"The earliest among these boards that can jam is {dated_name(earliest)}, but our copy of its rules has gaps."
    if doubtful[1:]:
        yield f"The same holds for the next, {listing(map(name, doubtful[1:]))}."
    if whole := jamming[len(doubtful) :]:
        yield f"The earliest without gaps is {dated_name(whole[0])}."


def _fairness(boards: Sequence[SurveyedBoard]) -> Iterator[str]:
    leads = [(gap, board) for board in boards if (gap := seat_gap(board.result))]
    if not leads:
        return
    first_leads = sum(exceeds(*board.result.win) for _, board in leads)
    gap, board = max(leads, key=lambda each: round(each[0].value, 9))
    which = "every board" if first_leads == len(boards) else f"{first_leads} of the {len(boards)} boards"
    yield f"Whoever throws first has the better chance in {which}."
    yield f"The seats differ most in {name(board)}, by {numbers.share(gap).replace('%', '')} wins in 100 games."
