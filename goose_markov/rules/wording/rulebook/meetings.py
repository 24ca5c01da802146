"""The sentences on landing where another player stands, and on going by one."""

from collections.abc import Iterator

from goose_markov.rules.language import phrases
from goose_markov.rules.language.keys import has_effect
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import Again, Hold, Miss, Out
from goose_markov.rules.wording.describe import meeting_on, meeting_words, said
from goose_markov.rules.wording.rulebook.moves import MOVING
from goose_markov.rules.wording.rulebook.situations import Situations
from goose_markov.support.text import listing


def meeting(rules: Ruleset, can: Situations) -> Iterator[str]:
    general = meeting_words(rules, rules.meeting)
    exceptions: dict[str, list[int]] = {}
    for number, square in rules.squares.items():
        has_its_own = has_effect(square.meeting) and number in can.meeting_squares
        if has_its_own and (words := meeting_words(rules, meeting_on(rules, square))) != general:
            exceptions.setdefault(words, []).append(number)

    if rules.meeting.rule == "share":
        yield f"Any number of players may share a square{', except as follows' if exceptions else ''}."
        for words, numbers in exceptions.items():
            yield f"If your move ends on {listing(numbers, 'or')} and another player stands there, {words}."
    else:
        yield f"If your move ends where another player stands, {general}."
        if rules.start in can.meeting_squares:
            yield from said(rules, "meeting.at_start") if rules.meeting.at_start else ["On the start, you just share."]
        for words, numbers in exceptions.items():
            yield f"On {listing(numbers, 'or')}, instead, {words}."
    if can.meetings:
        yield from _fine_points(rules, can)


def _fine_points(rules: Ruleset, can: Situations) -> Iterator[str]:
    if can.moves_on_before_a_meeting:
        first = "pay and move" if can.pays_before_a_meeting else "move"
        yield f"First {first} as told: you meet only where you end up."
    elif can.pays_before_a_meeting:
        yield "First pay as told."
    if can.crowds:
        yield "If several players stand there, you meet each of them."
    if not can.meetings.isdisjoint(MOVING):
        yield from _sent_away(can)
    yield from _limits_of_a_push(rules, can)
    blocked_from_waiting = can.told_at_a_meeting(["block"], Miss, Hold)
    if told := phrases.told(blocked_from_waiting, can.told_at_a_meeting(["block"], Again)):
        yield f"If a meeting sends you back, you do not {told}."
    if can.told_at_a_meeting((*MOVING, "relieve"), Miss, Hold):
        unless = ", except where these rules say that you need not" if "rescue" in can.meetings else ""
        yield f"{'Otherwise you' if blocked_from_waiting else 'You'} must still wait if told to{unless}."


def _sent_away(can: Situations) -> Iterator[str]:
    consequences = []
    if can.is_moved_while_held:
        consequences.append("is freed")
    if can.is_moved_while_missing_turns:
        consequences.append("has no more turns to miss")
    if can.squares_act:
        consequences.append("ignores the new square")
    if can.crowds:
        consequences.append("meets nobody there")
    if consequences:
        yield f"A player whom you send away {listing(consequences)}."


def _limits_of_a_push(rules: Ruleset, can: Situations) -> Iterator[str]:
    end = rules.track_end or rules.goal
    pushes = [(square, meeting_on(rules, rules.square(square))) for square in can.squares_with(["push"])]
    targets = [square + keys.other_move for square, keys in pushes if keys.other_move is not None]
    if any(target < rules.start for target in targets):
        yield "Nobody is pushed back further than the start."
    if rules.track_end and any(target > end for target in targets):
        yield f"Nobody is pushed further than {end}."
    if any(min(target, end) == rules.goal for target in targets):
        yield f"A push {'onto' if rules.track_end else 'onto or past'} the goal ends on {rules.goal - 1}."


def going_by(rules: Ruleset, can: Situations) -> Iterator[str]:
    passes = rules.meeting.trigger == "pass"
    if not (passes or can.is_released):
        return
    yield "You go by a player if your own move begins below their square and ends above it, by whatever way."
    if passes:
        waiting = "are held or have turns to miss" if can.acts(Hold) or can.company else "have turns to miss"
        yield f"Unless they {waiting}, {meeting_words(rules, rules.meeting)}."
        yield "That applies on every square, and to each such player, but not in a winning move."
    if can.acts(Out):
        yield "If you go out, you go by nobody."
    if "block" in can.meetings:
        yield "Going by counts even if a meeting then sends you back."
