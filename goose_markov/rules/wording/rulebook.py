"""The whole rules of a board, in the order in which players need them.

The sentences for the keys come from `describe.py`. This adds what the game model decides without a key, wherever that
can arise on the board, so that two boards that play differently never read the same.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from goose_markov.rules.language import phrases
from goose_markov.rules.language.keys import has_effect, settings
from goose_markov.rules.language.model import Meeting, Ruleset
from goose_markov.rules.language.program import Again, Draw, Hold, Hop, Miss, Out
from goose_markov.rules.wording import describe
from goose_markov.rules.wording.decks import decks
from goose_markov.rules.wording.situations import MOVING, Situations
from goose_markov.support.text import listing


class RuleText(NamedTuple):
    lead: str
    words: str


class Section(NamedTuple):
    heading: str
    entries: list[RuleText]


def rulebook(rules: Ruleset, *, list_squares: bool = True) -> list[Section]:
    """Without `list_squares`, the squares' own effects are left to the caller, as for a table."""
    writer = _Writer(rules)
    sections = {
        "How to play": [
            _entry("Setting up.", [*writer.setting_up(), *writer.counters()]),
            _entry("Your turn.", writer.turn()),
            _entry("Opening throws.", writer.opening_throws()),
            _entry("Special throws.", writer.special_throws()),
            _entry("Past the end." if rules.track_end else "Past the goal.", writer.past_the_end()),
        ],
        "The squares": [
            writer.geese(),
            *(_squares(rules) if list_squares else ()),
            _entry("Being sent.", writer.being_sent()),
            _entry("Chance.", writer.chance()),
            _entry("Going back.", writer.going_back()),
            _entry("Throwing again.", writer.throwing_again()),
            _entry("Waiting.", writer.waiting()),
            _entry("Going out.", writer.going_out()),
        ],
        "Meeting another player": [
            _entry("", [*writer.meeting(), *writer.meetings_on_squares(), *writer.after_a_meeting()]),
            _entry("Going by.", writer.going_by()),
        ],
        "The end of the game": [
            _entry("Winning.", writer.winning()),
            _entry("A jam.", writer.jam()),
            _entry("Endless play.", writer.endless_play()),
        ],
    }
    filled = (Section(heading, [each for each in entries if each.words]) for heading, entries in sections.items())
    return [section for section in filled if section.entries]


def _entry(lead: str, sentences: Iterable[str]) -> RuleText:
    return RuleText(lead, " ".join(sentences))


def _squares(rules: Ruleset) -> Iterator[RuleText]:
    """Each square that does or says anything. Squares with the same words share an entry."""
    alike: dict[str, list[int]] = {}
    for number, square in rules.squares.items():
        effect = "; ".join(describe.effect_words(rules, square))
        if words := " ".join(filter(None, [describe.own_wording(square), effect and f"{effect}."])):
            alike.setdefault(words, []).append(number)
    names = describe.names_with_geese(rules)
    return (RuleText(f"{_named(numbers, names)}:", words) for words, numbers in alike.items())


def _named(squares: Iterable[int], names: dict[int, str]) -> str:
    """List squares as in `2 Piety, 68, 69 Past the Mansion`. Neighbours in the list that share a name give it once."""
    runs = groupby(squares, key=lambda square: names.get(square, ""))
    return ", ".join(f"{', '.join(map(str, run))} {name}".strip() for name, run in runs)


class _Writer:
    """Each method gives the sentences of one entry, and none if the board has no need of it."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._can = rules, Situations(rules)
        self._settings = {each.name: each for listed in describe.by_topic(rules).values() for each in listed}
        self._has_pot = bool(rules.ante) or any("pot" in (pay.payer, pay.payee) for pay in self._can.payments)
        self._squares_act = bool(rules.geese.squares) or any(
            describe.effect_words(rules, square) for square in rules.squares.values()
        )
        self._own_meetings = {
            number: meeting
            for number, square in rules.squares.items()
            if has_effect(square.meeting) and number in self._can.meeting_squares
            if self._meeting_words(meeting := describe.meeting_on(rules, square)) != self._meeting_words(rules.meeting)
        }

    def _said(self, *keys: str) -> Iterator[str]:
        """The sentences of those of these general keys that have anything to act on."""
        for name in keys:
            if name in self._settings:
                yield from describe.sentences(self._rules, self._settings[name])

    def _meeting_words(self, meeting: Meeting) -> str:
        return describe.meeting_words(self._rules, meeting)

    # How to play

    def setting_up(self) -> Iterator[str]:
        yield from self._said("start", "track_end")
        yield "Agree who goes first, and take turns in order."
        if decks(self._rules):
            yield "Cut out the cards. Shuffle a pack before each draw, and put the card back after it."

    def counters(self) -> Iterator[str]:
        payments = self._can.payments
        if not (payments or self._rules.ante):
            return
        if self._rules.ante:
            yield from self._said("ante")
        if any(pay.payee == "pot" for pay in payments):
            between_players = any("pot" not in (pay.payer, pay.payee) for pay in payments)
            unless = " unless they are to another player" if between_players else ""
            yield f"Payments are in counters, and go into the pot{unless}."
        amounts: list[Fraction] = [self._rules.ante, *(pay.amount for pay in payments)]
        if (parts := math.lcm(*(amount.denominator for amount in amounts))) > 1:
            yield f"For the fractions, use small change worth 1/{parts} of a counter."
        if any(pay.payer != "pot" for pay in payments):
            yield "If you run out, borrow more."
        if any(pay.payer == "pot" for pay in payments):
            yield "If the pot holds less than you are to take, it borrows the rest from the spare counters."

    def turn(self) -> Iterator[str]:
        yield from self._said("dice")
        if self._squares_act:
            yield "Do what the square you land on says."
        can = self._can
        if (can.is_sent or can.acts(Hop)) and (can.meetings or can.returns or can.goose_after_counting_back):
            yield "All that one throw brings is one move."
        yield from self._said("dice_from")
        if can.is_sent_by_a_throw_of_zero:
            yield "Even then, go where a rule for that throw sends you."

    def opening_throws(self) -> Iterator[str]:
        if self._rules.opening.throws:
            yield from self._said("opening.when", "opening.throws")

    def special_throws(self) -> Iterator[str]:
        rules = self._rules
        yield from self._said("throws")
        if rules.opening.throws and any(rules.start in (rule.from_ or [rules.start]) for rule in rules.throws):
            yield "None of this holds for an opening throw."

    def past_the_end(self) -> Iterator[str]:
        rules = self._rules
        if not self._can.passes_the_end:
            return
        yield from self._said("overshoot", "overshoot_pay")
        if rules.overshoot == "wrap":
            yield f"The first extra step is onto {rules.start + 1}."
        if self._can.is_sent_past_the_end:
            if rules.overshoot in ("bounce", "wrap"):
                yield "This holds if you are sent too; the square then counts as one that you were sent to."
            elif isinstance(rules.overshoot, int):
                obey = "do" if rules.target_acts else "ignore"
                yield f"This holds if you are sent too, and you always {obey} what {rules.overshoot} says."
            else:
                yield "This holds if you are sent too."

    # The squares

    def geese(self) -> RuleText:
        def sentences() -> Iterator[str]:
            yield f"{phrases.GOOSE}, and land as usual."
            yield from self._said("geese.pay")
            if self._can.second_goose:
                yield from self._said("geese.repeat")
            if self._can.goose_after_counting_back:
                yield from self._said("geese.after_bounce")
            if self._can.is_sent_by_a_throw_of_zero:
                yield "After a throw of 0 they do nothing."

        squares = self._rules.geese.squares
        return _entry(f"{_named(squares, describe.names_with_geese(self._rules))}:", sentences() if squares else ())

    def being_sent(self) -> Iterator[str]:
        rules = self._rules
        if self._can.is_sent:
            (general,) = self._said("target_acts")
            own = (each.value for each in settings(rules, in_lists=True) if each.path[-1] == "target_acts")
            has_exceptions = (not rules.target_acts) in own
            yield f"{general.removesuffix('.')}, unless you are told otherwise." if has_exceptions else general

    def chance(self) -> Iterator[str]:
        if self._can.acts(Draw):
            yield "What you throw or draw for a square only decides what happens there. It does not count as a throw."

    def going_back(self) -> Iterator[str]:
        can = self._can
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
        if told := self._told(can.told_and_returns(Miss, Hold), can.told_and_returns(Again)):
            yield f"If a rule leaves you {phrases.ORIGIN}, you still {told} if you were told to."

    def throwing_again(self) -> Iterator[str]:
        if self._can.acts(Again):
            meeting = ", and any meeting" if self._can.meetings else ""
            yield f"Finish your move first{meeting}. The next throw begins a new move from where you stand."
            if self._can.throws_again_alone:
                yield f"You make it even if you are alone on {listing(sorted(self._can.company), 'or')}."
            if self._can.is_told_twice and not self._can.acts(Miss, Hold):
                yield "One move never earns more than one more throw."

    def waiting(self) -> Iterator[str]:
        can = self._can
        if can.waits_elsewhere:
            yield "Finish your move first, and wait where it ends."
        if can.is_told_twice and can.acts(Miss, Hold):
            yield (
                f"If one move tells you more than once to {self._told(True, can.acts(Again))}, "
                "only the last square to tell you counts."
            )
        if can.company:
            yield "While you are held, you miss your turns."
        if can.misses_turns_alone:
            yield "They count towards any turns that you have to miss."
        if can.is_freed_from_missing_turns:
            yield "A player who is freed has no more turns to miss."
        if for_good := can.holding_for_good:
            yield f"Nobody can free a player who is held on {listing(map(phrases.square_name, for_good), 'or')}."

    def going_out(self) -> Iterator[str]:
        if self._can.acts(Out):
            between_players = any("others" in (pay.payer, pay.payee) for pay in self._can.payments)
            yield f"Take your piece off the board{'; from then on you neither pay nor are paid' * between_players}."
            yield "Even the last player left must reach the goal to win."

    @staticmethod
    def _told(waits: bool, again: bool) -> str:
        return listing(["wait"] * waits + ["throw again"] * again, "or")

    # Meeting another player

    def meeting(self) -> Iterator[str]:
        rules = self._rules
        if rules.meeting.rule == "share":
            yield f"Any number of players may share a square{', except as follows' if self._own_meetings else ''}."
            return
        yield from self._said(*(f"meeting.{key}" for key in ("rule", "other_goto", "other_move")))
        yield from self._said("meeting.mover_pays", "meeting.other_pays")
        if rules.start in self._can.meeting_squares:
            yield from self._said("meeting.at_start") if rules.meeting.at_start else ["On the start, you just share."]

    def meetings_on_squares(self) -> Iterator[str]:
        alike: dict[str, list[int]] = {}
        for number, meeting in self._own_meetings.items():
            alike.setdefault(self._meeting_words(meeting), []).append(number)
        for words, numbers in alike.items():
            if self._rules.meeting.rule == "share":
                yield f"If your move ends on {listing(numbers, 'or')} and another player stands there, {words}."
            else:
                yield f"On {listing(numbers, 'or')}, instead, {words}."

    def after_a_meeting(self) -> Iterator[str]:
        can = self._can
        if not can.meetings:
            return
        if can.moves_on_before_a_meeting:
            first = "pay and move" if can.pays_before_a_meeting else "move"
            yield f"First {first} as the squares say: you meet only where you end up."
        elif can.pays_before_a_meeting:
            yield "First pay as the squares say."
        if can.crowds:
            yield "If several players stand there, you meet each of them."
        if not can.meetings.isdisjoint(MOVING):
            consequences = ["is freed"] * can.is_moved_while_held
            consequences += ["has no more turns to miss"] * can.is_moved_while_missing_turns
            consequences += ["ignores the new square"] * self._squares_act
            consequences += ["meets nobody there"] * can.crowds
            if consequences:
                yield f"A player whom you send away {listing(consequences)}."
        yield from self._limits_of_a_push()
        blocked_from_waiting = can.told_at_a_meeting(["block"], Miss, Hold)
        if told := self._told(blocked_from_waiting, can.told_at_a_meeting(["block"], Again)):
            yield f"If a meeting sends you back, you do not {told}."
        if can.told_at_a_meeting((*MOVING, "relieve"), Miss, Hold):
            unless = ", unless the meeting spares you" if blocked_from_waiting or "rescue" in can.meetings else ""
            yield f"You yourself must still wait if told to{unless}."

    def _limits_of_a_push(self) -> Iterator[str]:
        rules, end = self._rules, self._rules.track_end or self._rules.goal
        targets = [
            square + meeting.other_move
            for square in self._can.meeting_squares
            if self._can.meeting_on(square) == "push"
            if (meeting := describe.meeting_on(rules, rules.square(square))).other_move is not None
        ]
        if any(target < rules.start for target in targets):
            yield "Nobody is pushed back further than the start."
        if rules.track_end and any(target > end for target in targets):
            yield f"Nobody is pushed further than {end}."
        if any(min(target, end) == rules.goal for target in targets):
            yield f"A push {'onto' if rules.track_end else 'onto or past'} the goal ends on {rules.goal - 1}."

    def going_by(self) -> Iterator[str]:
        passes = self._rules.meeting.trigger == "pass"
        if not (passes or self._can.is_released):
            return
        yield "You go by a player if your own move begins below their square and ends above it, by whatever way."
        if passes:
            yield f"Unless they are held or have turns to miss, {self._meeting_words(self._rules.meeting)}."
            yield "That holds on every square, and for each such player, but not in a winning move."
        if self._can.acts(Out):
            yield "If you go out, you go by nobody."
        if "block" in self._can.meetings:
            yield "Going by counts even if a meeting then sends you back."

    # The end of the game

    def winning(self) -> Iterator[str]:
        yield from self._said("goal")
        if self._can.is_sent_to_the_goal:
            yield "Being sent there counts."
        if self._has_pot:
            has_debt = any(pay.payer == "pot" for pay in self._can.payments)
            yield f"The winner takes the pot{', and must pay back what it has borrowed' if has_debt else ''}."

    def jam(self) -> Iterator[str]:
        can = self._can
        stuck = listing(["held"] * (can.acts(Hold) or bool(can.company)) + ["out"] * can.acts(Out), "or")
        if can.jams_in_company:
            yield f"If every player is {stuck}, the game ends: {self._nobody_wins()}."
        elif can.jams_alone:
            yield f"If you play alone and are held, the game ends: {self._nobody_wins()}."

    def endless_play(self) -> Iterator[str]:
        if self._can.may_be_endless:
            or_jam = " or a jam" if self._can.jams_alone else ""
            yield f"If play can no longer end in a win{or_jam}, stop: {self._nobody_wins()}."

    def _nobody_wins(self) -> str:
        return "nobody wins, and nobody gets anything from the pot" if self._has_pot else "nobody wins"
