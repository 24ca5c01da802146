"""Which situations can arise on a board, so that its rules in words need speak of no others.

An answer of False is sure. One of True may be too cautious: players are followed one at a time, not as a table.
"""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import pairwise

from goose_markov.rules.language.program import (
    PLAIN_LANDING,
    Action,
    Advance,
    Afterwards,
    Again,
    CountBack,
    Hold,
    Hop,
    Jump,
    Miss,
    Out,
    Pay,
    Return,
    Rule,
    Trigger,
)
from goose_markov.rules.play.walk import ORIGIN, Fired, Outcome
from goose_markov.rules.wording.rulebook.moves import FREEING_IN_PLACE, MOVING, Moves

_ARRIVING = (Trigger.GOOSE, Trigger.LANDING)


class Situations(Moves):
    # What a move can bring

    @property
    def squares_act(self) -> bool:
        return any(self.program.on(trigger) for trigger in (Trigger.GOOSE, Trigger.LANDING, Trigger.STANDING))

    @cached_property
    def payments(self) -> list[Pay]:
        meetings = (self.meeting_rule(square) for square in self.meeting_squares)
        rules = [*meetings, *self.program.on(Trigger.PASSING)]
        at_meetings = {pay for rule in rules if not rule.only_shares for pay in rule.payments}
        return [*at_meetings, *(action for action in self.actions if isinstance(action, Pay))]

    @property
    def has_a_pot(self) -> bool:
        return bool(self.rules.ante) or any("pot" in (pay.payer, pay.payee) for pay in self.payments)

    @property
    def takes_from_the_pot(self) -> bool:
        return any(pay.payer == "pot" for pay in self.payments)

    @property
    def ignores_a_square(self) -> bool:
        """Whether a player can come to a square without landing on it."""
        return self.is_sent or self.returns or not self.meetings.isdisjoint((*MOVING, "block"))

    @property
    def passes_the_end(self) -> bool:
        return any(rule.trigger is Trigger.OVERSHOOT for rule in self.fired)

    @property
    def is_sent(self) -> bool:
        return any(map(self._sends, self.fired))

    @property
    def is_sent_past_the_end(self) -> bool:
        def test(move: Outcome) -> bool:
            return any(a.rule.has(Advance) and b.rule.trigger is Trigger.OVERSHOOT for a, b in pairwise(move.fired))

        return self.acts(Advance) and self.some_move(test)

    @property
    def is_sent_to_the_goal(self) -> bool:
        goal = self.program.goal
        return self.is_sent and self.some_move(lambda move: move.rest == goal and self._sends(_last_rule(move)))

    @property
    def counts_back_to_the_start(self) -> bool:
        def test(move: Outcome) -> bool:
            return move.rest == self.program.start and any(map(_last_rule(move).has, (Hop, Advance, CountBack)))

        return self.acts(Advance, CountBack) and self.some_move(test)

    @property
    def second_goose(self) -> bool:
        return self._goose_after(Hop)

    @property
    def goose_after_counting_back(self) -> bool:
        return self._goose_after(CountBack)

    @cached_property
    def is_sent_by_a_throw_of_zero(self) -> bool:
        if not (self.rules.can_throw_zero and self.program.on(Trigger.THROW)):
            return False
        if not (search := self.search):
            return True
        throws = (each for place in search.lotteries_from for each in search.throws_from(place))
        return any(rule and not throw.total and self._sends(rule) for throw, rule in throws)

    @property
    def openings_that_fit_a_special_throw(self) -> list[tuple[int, ...]]:
        """The faces of each such opening throw."""
        start, count = self.program.start, len(self.rules.opening.throws)
        listed = self.program.on(Trigger.THROW)  # the opening throws come first
        can_be_later = self.rules.opening.when == "from-start" and self.acts(Again)
        nth = self.program.counted_throws + 1 if can_be_later else 1
        special = [rule.condition for rule in listed[count:] if rule.condition.holds_at(start, True, nth)]
        throws = self.program.dice_at(start).throws
        fitting = [throw.faces for throw in throws if any(condition.holds_for(throw) for condition in special)]
        return [opening.faces for opening in self.rules.opening.throws if opening.faces in fitting]

    # Going back to where the move began

    @property
    def returns(self) -> bool:
        return self.acts(Return) or (self.rules.can_throw_zero and not self.search)

    @property
    def throws_from_a_square_that_acts(self) -> bool:
        acting = self.geese | set(self.program.by_square(Trigger.LANDING))
        return any(place.square in acting for place in self.search.lotteries_from) if self.search else bool(acting)

    @property
    def pays_and_returns(self) -> bool:
        return self.acts(Pay) and self.some_move(
            lambda move: bool(move.payments) and (move.rest == ORIGIN or self.meeting_on(move.rest) == "block")
        )

    @property
    def happens_to_return(self) -> bool:
        """Whether a move can come to its origin unbidden, and then set off that square or meet a player there."""
        if not self.search:
            return self.crowds or self.throws_from_a_square_that_acts
        crowds = self.crowds

        def test(origin: int, move: Outcome) -> bool:
            acting = (square for rule, square in move.fired if rule.actions and rule.trigger in _ARRIVING)
            return origin in acting or (crowds and move.rest == origin and self.meets(origin))

        return any(test(place.square, move) for place, own in self.by_place.items() for move in own)

    def told_and_returns(self, *kinds: type[Action]) -> bool:
        """Whether a move that goes back to its origin can bring a wait or an extra throw of these kinds."""
        return self.acts(*kinds) and self.some_move(
            lambda move: move.rest == ORIGIN and isinstance(move.afterwards, kinds)
        )

    # Waits and extra throws

    @property
    def is_told_twice(self) -> bool:
        """Whether one move can bring more than one wait or extra throw."""
        return self.acts(Miss, Hold, Again) and self.some_move(lambda move: len(list(_told(move))) > 1)

    @property
    def square_overrules_the_dice(self) -> bool:
        """Whether a throw rule's wait or extra throw can be followed by a square's."""

        def test(move: Outcome) -> bool:
            told = list(_told(move))
            return len(told) > 1 and told[0].rule.trigger is Trigger.THROW

        from_dice = any(rule.has(kind) for rule in self.program.on(Trigger.THROW) for kind in (Miss, Hold, Again))
        return from_dice and self.some_move(test)

    @property
    def is_spared_a_wait_that_cost_a_throw(self) -> bool:
        def test(move: Outcome) -> bool:
            lost = isinstance(move.afterwards, Miss | Hold) and _tells(move, Again)
            return lost and self.meeting_on(move.rest) == "rescue"

        return "rescue" in self.meetings and self.acts(Again) and self.some_move(test)

    @property
    def waits_elsewhere(self) -> bool:
        """Whether a wait can be served on another square than the one that gave it."""

        def test(move: Outcome) -> bool:
            return isinstance(move.afterwards, Miss | Hold) and list(_told(move))[-1].square != move.rest

        return self.acts(Miss, Hold) and self.some_move(test)

    def told_at_a_meeting(self, meetings: Collection[str], *kinds: type[Action]) -> bool:
        """Whether a wait or extra throw of these kinds, even an overruled one, can come with one of these meetings."""
        if self.meetings.isdisjoint(meetings) or not self.acts(*kinds):
            return False
        return self.some_move(lambda move: _tells(move, *kinds) and not self.meetings_after(move).isdisjoint(meetings))

    @property
    def throws_again_alone(self) -> bool:
        return self.acts(Again) and self.some_place(self.company, lambda place: place.again > 0)

    @property
    def misses_turns_alone(self) -> bool:
        return self.acts(Miss) and self.some_place(self.company, lambda place: place.misses > 0)

    @property
    def is_freed_from_missing_turns(self) -> bool:
        squares = self.releasing | self.squares_with(FREEING_IN_PLACE)
        return self.acts(Miss) and self.some_place(squares, lambda place: place.misses > 0)

    @property
    def released_from_missing_turns(self) -> list[int]:
        """The squares on which going by can free a player who has turns to miss."""
        squares = sorted(self.releasing) if self.acts(Miss) else []
        return [square for square in squares if self.some_place({square}, lambda place: place.misses > 0)]

    @property
    def is_moved_while_missing_turns(self) -> bool:
        return self.acts(Miss) and self.some_place(self.squares_with(MOVING), lambda place: place.misses > 0)

    @property
    def is_moved_while_held(self) -> bool:
        return self.acts(Hold) and self.some_place(self.squares_with(MOVING), lambda place: place.captive)

    @property
    def is_released(self) -> bool:
        return self.some_place(self.releasing, lambda place: place.waits)

    # Meetings

    @property
    def pays_before_a_meeting(self) -> bool:
        return self.acts(Pay) and self.some_move(lambda move: bool(move.payments and self.meetings_after(move)))

    @property
    def moves_on_before_a_meeting(self) -> bool:
        """Whether a square can send or carry a player to, or away from, a square where players meet."""

        def test(move: Outcome) -> bool:
            left = [square for rule, square in move.fired if rule.has(Hop) or self._sends(rule)]
            return bool(left) and any(map(self.meets, [*left, move.rest]))

        return (self.is_sent or self.acts(Hop)) and self.some_move(test)

    @property
    def crowds(self) -> bool:
        """Whether two players can stand together on a square where a meeting has an effect."""
        return (
            not self.meetings.isdisjoint((*FREEING_IN_PLACE, "push"))
            or self.meets(self.program.start)
            or "swap" in self.meetings_in_passing
        )

    # Endings without a winner

    @property
    def jams_alone(self) -> bool:
        return self.acts(Out, Hold) or bool(self.company)

    @property
    def jams_in_company(self) -> bool:
        """A table cannot jam if there is just one square that holds, and it never holds two."""
        if not self.search:
            return self.jams_alone
        holds_two = not all(map(self.meets, self.holding)) or self.told_and_returns(Hold)
        return self.acts(Out) or len(self.holding | self.company) > 1 or holds_two

    # The rules of a move

    def _sends(self, rule: Rule) -> bool:
        """Beginning again and winning are jumps in the program, but not to a player."""
        if rule.trigger is Trigger.OVERSHOOT:
            return isinstance(self.rules.overshoot, int)
        return rule.has(Jump) or rule.has(Advance)

    def _goose_after(self, kind: type[Action]) -> bool:
        def test(move: Outcome) -> bool:
            first = next((at for at, fired in enumerate(move.fired) if fired.rule.has(kind)), len(move.fired))
            later = move.fired[first + 1 :]
            return any(square in self.geese and rule.trigger is not Trigger.OVERSHOOT for rule, square in later)

        return bool(self.geese) and self.acts(kind) and self.some_move(test)


def _last_rule(move: Outcome) -> Rule:
    """The rule that brought a move to its last square."""
    return next((rule for rule, _ in reversed(move.fired) if rule is not PLAIN_LANDING), PLAIN_LANDING)


def _tells(move: Outcome, *kinds: type[Action]) -> bool:
    return any(rule.has(kind) for rule, _ in move.fired for kind in kinds)


def _told(move: Outcome) -> Iterator[Fired]:
    """The rules of a move that gave a wait or an extra throw."""
    return (fired for fired in move.fired if any(isinstance(action, Afterwards) for action in fired.rule.actions))
