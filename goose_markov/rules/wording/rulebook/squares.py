"""The sentences on what the squares do, and on how being sent, waiting and throwing again go together."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from goose_markov.rules.language import phrases
from goose_markov.rules.language.keys import settings
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import Again, Draw, Hold, Miss, Out
from goose_markov.rules.wording import describe
from goose_markov.rules.wording.describe import said
from goose_markov.rules.wording.rulebook.situations import Situations
from goose_markov.support.text import listing

_MOST_LISTED = 5


def lead(rules: Ruleset, squares: Iterable[int]) -> str:
    """List squares as in `2 Piety, 68, 69 Past the Mansion:`. Neighbours in the list that share a name give it once."""
    return _lead(squares, describe.names_with_geese(rules))


def _lead(squares: Iterable[int], names: dict[int, str]) -> str:
    runs = groupby(squares, key=lambda square: names.get(square, ""))
    return ", ".join(f"{', '.join(map(str, run))} {name}".strip() for name, run in runs) + ":"


def own_effects(rules: Ruleset) -> list[tuple[str, list[str]]]:
    """The lead and the words of each square that does or says anything. Squares with the same words share an entry."""
    alike: dict[str, list[int]] = {}
    for number, square in rules.squares.items():
        effect = "; ".join(describe.effect_words(rules, square))
        if words := " ".join(filter(None, [describe.own_wording(square), effect and f"{effect}."])):
            alike.setdefault(words, []).append(number)
    names = describe.names_with_geese(rules)
    return [(_lead(numbers, names), [words]) for words, numbers in alike.items()]


def geese(rules: Ruleset, can: Situations) -> Iterator[str]:
    if not rules.geese.squares:
        return
    yield f"{phrases.GOOSE}, and land as usual."
    yield from said(rules, "geese.pay")
    if can.second_goose:
        yield from said(rules, "geese.repeat")
    if can.goose_after_counting_back:
        yield from said(rules, "geese.after_bounce")
    if can.is_sent_by_a_throw_of_zero:
        yield "After a throw of 0 they do nothing."


def being_sent(rules: Ruleset, can: Situations) -> Iterator[str]:
    if can.is_sent:
        (general,) = said(rules, "target_acts")
        own = (each.value for each in settings(rules, in_lists=True) if each.path[-1] == "target_acts")
        has_exceptions = (not rules.target_acts) in own
        yield f"{general.removesuffix('.')}, unless you are told otherwise." if has_exceptions else general


def chance(can: Situations) -> Iterator[str]:
    if can.acts(Draw):
        yield "A die or card for a square only picks what happens there. Other rules ignore it."


def going_back(can: Situations) -> Iterator[str]:
    if can.counts_back_to_the_start:
        yield "You never go back further than the start."
    if not (can.returns or "block" in can.meetings):
        return
    consequences = []
    if can.throws_from_a_square_that_acts:
        consequences.append("that square does nothing")
    if can.crowds:
        consequences.append("you meet nobody there")
    if can.pays_and_returns:
        consequences.append("payments made on the way stand")
    if consequences:
        yield f"If you are told to stay or go back to {phrases.ORIGIN}, {listing(consequences)}."
    if told := phrases.told(can.told_and_returns(Miss, Hold), can.told_and_returns(Again)):
        unless = ", unless a meeting sent you back" if "block" in can.meetings else ""
        yield f"If a rule leaves you {phrases.ORIGIN}, you still {told} if told to{unless}."
    if can.happens_to_return:
        yield "If you come back there in any other way, the usual rules apply."


def throwing_again(can: Situations) -> Iterator[str]:
    if can.acts(Again):
        yield f"Finish your move{' and any meeting' if can.meetings else ''} first. The next throw begins a new move."
        if can.throws_again_alone:
            yield f"Being alone on {listing(sorted(can.company), 'or')} does not stop that throw."
        if can.is_told_twice and not can.acts(Miss, Hold):
            yield "One move never earns more than one more throw."


def waiting(rules: Ruleset, can: Situations) -> Iterator[str]:
    if can.waits_elsewhere:
        yield "Finish your move first, and wait where it ends."
    if can.is_told_twice and can.acts(Miss, Hold):
        told = phrases.told(True, can.acts(Again))
        dice = ", so a square overrules the dice" if can.square_overrules_the_dice else ""
        yield f"If one move tells you more than once to {told}, only the last counts{dice}."
        if can.is_spared_a_wait_that_cost_a_throw:
            yield "A throw lost to a wait stays lost, even if a meeting spares you the wait."
    yield from _holds_from_elsewhere(rules, can)
    if can.company:
        if can.ignores_a_square:
            yield f"Even if told to ignore the square, you are held when alone on {listing(sorted(can.company), 'or')}."
        yield "While you are held, you miss your turns."
    if can.misses_turns_alone:
        yield "They count towards any turns that you have to miss."
    # The words of these squares tell only how their own hold ends.
    if squares := [each for each in can.released_from_missing_turns if rules.square(each).wait == "relief"]:
        yield f"Going by also frees a player who has turns to miss on {listing(squares, 'or')}."
    if can.is_freed_from_missing_turns:
        yield "A player who is freed has no more turns to miss."


def _holds_from_elsewhere(rules: Ruleset, can: Situations) -> Iterator[str]:
    """How a hold ends on each square whose own words do not tell."""
    alike: dict[str, list[int]] = {}
    for number in sorted(can.holding):
        square = rules.square(number)
        if not any(map(describe.holds_in_place, (square, *(option for option in square.draw if option.weight)))):
            words = phrases.how_long_held(can.meeting_on(number), bool(square.release), "there")
            alike.setdefault(words, []).append(number)
    commonest = max(alike, key=lambda words: len(alike[words]), default="")
    for words, squares in alike.items():
        if words != commonest or len(squares) <= _MOST_LISTED:
            yield f"A player held on {listing(map(phrases.square_name, squares), 'or')} waits {words}."
    if len(alike.get(commonest, ())) > _MOST_LISTED:
        yield f"Unless a rule says otherwise, a player held on a square waits {commonest}."


def going_out(can: Situations) -> Iterator[str]:
    if can.acts(Out):
        if any("others" in (pay.payer, pay.payee) for pay in can.payments):
            yield "Take your piece off the board; from then on you neither pay nor are paid."
        else:
            yield "Take your piece off the board."
        yield "Even the last player left must reach the goal to win."
