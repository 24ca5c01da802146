"""Which situations can arise on a board, so that its rules in words need speak of no others.

An answer of False is sure. One of True may be too cautious: players are followed one at a time, not as a table.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import pairwise

from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import (
    PLAIN_LANDING,
    Action,
    Advance,
    Afterwards,
    Again,
    CountBack,
    Hold,
    HoldAlone,
    Hop,
    Jump,
    Miss,
    Out,
    Pay,
    Release,
    Return,
    Rule,
    Trigger,
)
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.play.place import Place
from goose_markov.rules.play.reachability import Reachability
from goose_markov.rules.play.walk import ORIGIN, OUT, Fired, Outcome, Walker

MOVING = ("swap", "restart", "push")
"""The kinds of meeting that move the other player."""
FREEING_IN_PLACE = ("relieve", "rescue")
_MOST_WALKS = 100_000
_MOST_HOPS = 3_000_000
"""A board past either limit is not searched, and all that its keys allow is taken to arise."""


class Situations:
    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._geese = rules, set(rules.geese.squares)
        self._program = program = lower(rules)
        is_small = program.walks <= _MOST_WALKS and program.walks * len(self._geese) <= _MOST_HOPS
        self._search = Reachability(rules, 2, walker=Walker(program)) if is_small else None
        self._own_meetings = program.by_square(Trigger.MEETING)
        standing = program.by_square(Trigger.STANDING)
        self.company = {square for square, rule in standing.items() if rule.has(HoldAlone)}
        self._releasing = {square for square, rule in standing.items() if rule.has(Release)}

    # What a move can bring

    def acts(self, *kinds: type[Action]) -> bool:
        """Whether a move can set off an action of one of these kinds."""
        return any(isinstance(action, kinds) for action in self._actions)

    @cached_property
    def payments(self) -> list[Pay]:
        meetings = (self._meeting_rule(square) for square in self.meeting_squares)
        rules = [*meetings, *self._program.on(Trigger.PASSING)]
        at_meetings = {pay for rule in rules if not rule.only_shares for pay in rule.payments}
        return [*at_meetings, *(action for action in self._actions if isinstance(action, Pay))]

    @property
    def passes_the_end(self) -> bool:
        return any(rule.trigger is Trigger.OVERSHOOT for rule in self._fired)

    @property
    def is_sent(self) -> bool:
        return any(map(self._sends, self._fired))

    @property
    def is_sent_past_the_end(self) -> bool:
        def test(move: Outcome) -> bool:
            return any(a.rule.has(Advance) and b.rule.trigger is Trigger.OVERSHOOT for a, b in pairwise(move.fired))

        return self.acts(Advance) and self._some_move(test)

    @property
    def is_sent_to_the_goal(self) -> bool:
        goal = self._program.goal
        return self.is_sent and self._some_move(lambda move: move.rest == goal and self._sends(_last_rule(move)))

    @property
    def counts_back_to_the_start(self) -> bool:
        def test(move: Outcome) -> bool:
            return move.rest == self._program.start and any(map(_last_rule(move).has, (Hop, Advance, CountBack)))

        return self.acts(Advance, CountBack) and self._some_move(test)

    @property
    def second_goose(self) -> bool:
        return self._goose_after(Hop)

    @property
    def goose_after_counting_back(self) -> bool:
        return self._goose_after(CountBack)

    @cached_property
    def is_sent_by_a_throw_of_zero(self) -> bool:
        if not (self._rules.can_throw_zero and self._program.on(Trigger.THROW)):
            return False
        if not (search := self._search):
            return True
        throws = (each for place in search.lotteries_from for each in search.throws_from(place))
        return any(rule and not throw.total and self._sends(rule) for throw, rule in throws)

    # Going back to where the move began

    @property
    def returns(self) -> bool:
        return self.acts(Return) or (self._rules.can_throw_zero and not self._search)

    @property
    def throws_from_a_square_that_acts(self) -> bool:
        acting = self._geese | set(self._program.by_square(Trigger.LANDING))
        return any(place.square in acting for place in self._search.lotteries_from) if self._search else bool(acting)

    @property
    def pays_and_returns(self) -> bool:
        return self.acts(Pay) and self._some_move(
            lambda move: bool(move.payments) and (move.rest == ORIGIN or self.meeting_on(move.rest) == "block")
        )

    def told_and_returns(self, *kinds: type[Action]) -> bool:
        """Whether a move that goes back to its origin can bring a wait or an extra throw of these kinds."""
        return self.acts(*kinds) and self._some_move(
            lambda move: move.rest == ORIGIN and isinstance(move.afterwards, kinds)
        )

    # Waits and extra throws

    @property
    def is_told_twice(self) -> bool:
        """Whether one move can bring more than one wait or extra throw."""
        return self.acts(Miss, Hold, Again) and self._some_move(lambda move: len(list(_told(move))) > 1)

    @property
    def waits_elsewhere(self) -> bool:
        """Whether a wait can be served on another square than the one that gave it."""

        def test(move: Outcome) -> bool:
            return isinstance(move.afterwards, Miss | Hold) and list(_told(move))[-1].square != move.rest

        return self.acts(Miss, Hold) and self._some_move(test)

    def told_at_a_meeting(self, meetings: Collection[str], *kinds: type[Action]) -> bool:
        """Whether a wait or extra throw of these kinds can come together with one of these kinds of meeting."""
        squares = self._squares_with(meetings)
        if not (squares and self.acts(*kinds)):
            return False
        return self._some_move(lambda move: isinstance(move.afterwards, kinds) and move.rest in squares)

    @property
    def throws_again_alone(self) -> bool:
        return self.acts(Again) and self._some_place(self.company, lambda place: place.again > 0)

    @property
    def misses_turns_alone(self) -> bool:
        return self.acts(Miss) and self._some_place(self.company, lambda place: place.misses > 0)

    @property
    def is_freed_from_missing_turns(self) -> bool:
        squares = self._releasing | self._squares_with(FREEING_IN_PLACE)
        return self.acts(Miss) and self._some_place(squares, lambda place: place.misses > 0)

    @property
    def is_moved_while_missing_turns(self) -> bool:
        return self.acts(Miss) and self._some_place(self._squares_with(MOVING), lambda place: place.misses > 0)

    @property
    def is_moved_while_held(self) -> bool:
        return self.acts(Hold) and self._some_place(self._squares_with(MOVING), lambda place: place.captive)

    @property
    def is_released(self) -> bool:
        return self._some_place(self._releasing, lambda place: place.waits)

    @cached_property
    def holding(self) -> set[int]:
        """The squares on which a player can be held until freed. On a board that is not searched, those that say so."""
        if self._search:
            return {place.square for place in self._search.places if place.captive and not place.out}
        return {square for square, action in self._program.actions_on_squares() if isinstance(action, Hold)}

    @property
    def holding_for_good(self) -> list[int]:
        return sorted(self.holding - self._releasing - self._squares_with((*MOVING, *FREEING_IN_PLACE)))

    # Meetings

    def meeting_on(self, square: int) -> str:
        """The kind of meeting for a move that ends there."""
        return "share" if square < 0 or square == self._program.goal else self._meeting_rule(square).meeting_kind

    @cached_property
    def meeting_squares(self) -> set[int]:
        """The squares on which a move can end while the game goes on."""
        rests = {move.rest for move in self._search.outcomes} if self._search else set(self._program.squares)
        return rests - {ORIGIN, OUT, self._program.goal}

    @cached_property
    def meetings(self) -> set[str]:
        """The kinds of meeting that can happen, other than sharing a square."""
        passing = (rule.meeting_kind for rule in self._program.on(Trigger.PASSING))
        return {*map(self.meeting_on, self.meeting_squares), *passing} - {"share"}

    @property
    def pays_before_a_meeting(self) -> bool:
        return self.acts(Pay) and self._some_move(lambda move: bool(move.payments) and self._meets(move.rest))

    @property
    def moves_on_before_a_meeting(self) -> bool:
        """Whether a square can send or carry a player to, or away from, a square where players meet."""

        def test(move: Outcome) -> bool:
            left = [square for rule, square in move.fired if rule.has(Hop) or self._sends(rule)]
            return bool(left) and any(map(self._meets, [*left, move.rest]))

        return (self.is_sent or self.acts(Hop)) and self._some_move(test)

    @property
    def crowds(self) -> bool:
        """Whether two players can stand together on a square where a meeting has an effect."""
        passing = self._program.general(Trigger.PASSING)
        return (
            not self.meetings.isdisjoint((*FREEING_IN_PLACE, "push"))
            or self._meets(self._program.start)
            or (passing is not None and passing.meeting_kind == "swap")
        )

    # Endings without a winner

    @property
    def jams_alone(self) -> bool:
        return self.acts(Out, Hold) or bool(self.company)

    @property
    def jams_in_company(self) -> bool:
        """A table cannot jam if there is just one square that holds, and it never holds two."""
        if not self._search:
            return self.jams_alone
        holds_two = not all(map(self._meets, self.holding)) or self.told_and_returns(Hold)
        return self.acts(Out) or len(self.holding | self.company) > 1 or holds_two

    @cached_property
    def may_be_endless(self) -> bool:
        """False if whoever is nearest to the end can always get nearer, and nobody is forced to set them back."""
        if not (search := self._search) or self._program.on(Trigger.PASSING):
            return True
        if "block" in self.meetings and self._program.counted_throws:  # then a square does not tell how near one is
            return True
        moves = {each: [search.outcomes[at] for at in search.outcomes_from([each])] for each in search.lotteries_from}
        if not self.meetings.isdisjoint(MOVING) and any(map(self._may_have_to_displace, moves.values())):
            return True
        return self._able_to_finish(search, moves) != moves.keys()

    def _may_have_to_displace(self, moves: list[Outcome]) -> bool:
        """Whether these moves leave no choice of where to end the turn, and so may have to set another player back."""
        goal = self._program.goal
        ends = {move.rest for move in moves if move.rest == goal or not isinstance(move.afterwards, Again)}
        return len(ends) < 2 and all(self.meeting_on(square) in MOVING for square in ends)

    def _able_to_finish(self, search: Reachability, moves: dict[Place, list[Outcome]]) -> set[Place]:
        """The places from which a player can reach the goal or go out, and never rest where anybody can be held."""
        found, sources = set(), {place: list[Place]() for place in moves}
        avoided = self.holding | self.company
        for place, own in moves.items():
            for move in own:
                after = search.place_after(move, place)
                if after is None or after.out:
                    found.add(place)
                elif after.square not in avoided:
                    sources[after._replace(misses=0)].append(place)
        todo = list(found)
        while todo:
            new = set(sources[todo.pop()]) - found
            found |= new
            todo += new
        return found

    # The moves and places themselves

    @cached_property
    def _fired(self) -> set[Rule]:
        if self._search:
            return {rule for move in self._search.outcomes for rule, _ in move.fired}
        between_players = (Trigger.MEETING, Trigger.PASSING)
        return {rule for rule in self._program.rules if rule.trigger not in between_players}

    @cached_property
    def _actions(self) -> set[Action]:
        return {action for rule in self._fired for action in rule.actions}

    def _squares_with(self, meetings: Collection[str]) -> set[int]:
        return {square for square in self.meeting_squares if self.meeting_on(square) in meetings}

    def _some_move(self, test: Callable[[Outcome], bool]) -> bool:
        return not self._search or any(map(test, self._search.outcomes))

    def _some_place(self, squares: set[int], test: Callable[[Place], bool]) -> bool:
        if not self._search:
            return bool(squares)
        return any(place.square in squares and test(place) for place in self._search.places)

    def _meets(self, square: int) -> bool:
        return self.meeting_on(square) != "share"

    def _meeting_rule(self, square: int) -> Rule:
        return self._own_meetings.get(square) or self._program.on(Trigger.MEETING)[-1]

    def _sends(self, rule: Rule) -> bool:
        """Beginning again and winning are jumps in the program, but not to a player."""
        if rule.trigger is Trigger.OVERSHOOT:
            return isinstance(self._rules.overshoot, int)
        return rule.has(Jump) or rule.has(Advance)

    def _goose_after(self, kind: type[Action]) -> bool:
        def test(move: Outcome) -> bool:
            first = next((at for at, fired in enumerate(move.fired) if fired.rule.has(kind)), len(move.fired))
            later = move.fired[first + 1 :]
            return any(square in self._geese and rule.trigger is not Trigger.OVERSHOOT for rule, square in later)

        return bool(self._geese) and self.acts(kind) and self._some_move(test)


def _last_rule(move: Outcome) -> Rule:
    """The rule that brought a move to its last square."""
    return next((rule for rule, _ in reversed(move.fired) if rule is not PLAIN_LANDING), PLAIN_LANDING)


def _told(move: Outcome) -> Iterator[Fired]:
    """The rules of a move that gave a wait or an extra throw."""
    return (fired for fired in move.fired if any(isinstance(action, Afterwards) for action in fired.rule.actions))
