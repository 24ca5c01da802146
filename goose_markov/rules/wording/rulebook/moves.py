"""The moves and places that play can reach on a board, and the meetings that they can bring."""

from collections.abc import Callable, Collection
from functools import cached_property

from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import Action, Advance, Hold, HoldAlone, Jump, Release, Return, Rule, Trigger
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.play.place import Place
from goose_markov.rules.play.reachability import Reachability
from goose_markov.rules.play.walk import ORIGIN, OUT, Outcome, Walker

MOVING = ("swap", "restart", "push")
"""The kinds of meeting that move the other player."""
FREEING_IN_PLACE = ("relieve", "rescue")
_MOST_WALKS = 100_000
_MOST_HOPS = 3_000_000


class Moves:
    """A board past either limit has no `search`, and all that its keys allow is taken to arise."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.geese = rules, set(rules.geese.squares)
        self.program = program = lower(rules)
        is_small = program.walks <= _MOST_WALKS and program.walks * len(self.geese) <= _MOST_HOPS
        self.search = Reachability(rules, 2, walker=Walker(program)) if is_small else None
        self._own_meetings = program.by_square(Trigger.MEETING)
        self.meetings_in_passing = {rule.meeting_kind for rule in program.on(Trigger.PASSING)}
        standing = program.by_square(Trigger.STANDING)
        self.company = {square for square, rule in standing.items() if rule.has(HoldAlone)}
        self.releasing = {square for square, rule in standing.items() if rule.has(Release)}

    @cached_property
    def fired(self) -> set[Rule]:
        """The rules that a move can set off."""
        if self.search:
            return {rule for move in self.search.outcomes for rule, _ in move.fired}
        between_players = (Trigger.MEETING, Trigger.PASSING)
        return {rule for rule in self.program.rules if rule.trigger not in between_players}

    @cached_property
    def actions(self) -> set[Action]:
        return {action for rule in self.fired for action in rule.actions}

    def acts(self, *kinds: type[Action]) -> bool:
        """Whether a move can set off an action of one of these kinds."""
        return any(isinstance(action, kinds) for action in self.actions)

    @cached_property
    def by_place(self) -> dict[Place, list[Outcome]]:
        """The moves from each place that can throw. It is empty on a board that is not searched."""
        if not (search := self.search):
            return {}
        return {each: [search.outcomes[at] for at in search.outcomes_from([each])] for each in search.lotteries_from}

    def some_move(self, test: Callable[[Outcome], bool]) -> bool:
        return not self.search or any(map(test, self.search.outcomes))

    def some_place(self, squares: set[int], test: Callable[[Place], bool]) -> bool:
        if not self.search:
            return bool(squares)
        return any(place.square in squares and test(place) for place in self.search.places)

    @cached_property
    def holding(self) -> set[int]:
        """The squares on which a player can be held until freed."""
        if self.search:
            return {place.square for place in self.search.places if place.captive and not place.out}
        holds = [rule for rule in self.program.rules if rule.has(Hold)]
        if any(rule.trigger is Trigger.THROW or any(map(rule.has, (Jump, Advance, Return))) for rule in holds):
            return self.meeting_squares
        return {square for rule in holds for square in rule.condition.squares or ()}

    @cached_property
    def meeting_squares(self) -> set[int]:
        """The squares on which a move can end while the game goes on."""
        rests = {move.rest for move in self.search.outcomes} if self.search else set(self.program.squares)
        return rests - {ORIGIN, OUT, self.program.goal}

    @cached_property
    def meetings(self) -> set[str]:
        """The kinds of meeting that can happen, other than sharing a square."""
        return {*map(self.meeting_on, self.meeting_squares), *self.meetings_in_passing} - {"share"}

    def meeting_rule(self, square: int) -> Rule:
        return self._own_meetings.get(square) or self.program.on(Trigger.MEETING)[-1]

    def meeting_on(self, square: int) -> str:
        """The kind of meeting for a move that ends there."""
        return "share" if square < 0 or square == self.program.goal else self.meeting_rule(square).meeting_kind

    def meets(self, square: int) -> bool:
        return self.meeting_on(square) != "share"

    def meetings_after(self, move: Outcome) -> set[str]:
        """The kinds of meeting that a move can bring, where it ends or in passing."""
        can_go_by = move.rest > self.program.start + 1 and move.rest != self.program.goal
        return {self.meeting_on(move.rest), *(self.meetings_in_passing if can_go_by else ())} - {"share"}

    def squares_with(self, meetings: Collection[str]) -> set[int]:
        return {square for square in self.meeting_squares if self.meeting_on(square) in meetings}
