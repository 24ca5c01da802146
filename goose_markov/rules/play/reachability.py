"""The search for the places that play can reach, and for what each throw from each of them can bring."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from goose_markov.errors import RulesetError, TooLargeError
from goose_markov.rules.language.dice import Throw
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.program import Action, Again, Hold, HoldAlone, Miss, Release, Rule, Trigger
from goose_markov.rules.play.destinations import IN_PLACE, TO_ORIGIN, UNMOVED
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.play.meeting import PASSING, MeetingPlan
from goose_markov.rules.play.place import OUT_OF_THE_GAME, Place
from goose_markov.rules.play.walk import ENDLESS, ORIGIN, OUT, Outcome, TooIntricate, Walker
from goose_markov.support.explanation import headed

MAX_WALKS = 20_000_000
MAX_DRAWN_BRANCHES = 30_000
"""The branches that draws add, over all the different walks of a board."""

_UNKNOWN = -1

Lottery = tuple[tuple[Fraction | int, int], ...]
"""All that one throw can bring: for each branch its chance, and the number of its outcome."""


class Reachability:
    """The places that play can reach. With several players, they may include a few that no game comes to.

    walker: brings a program of its own, in place of that of the rules.
    let_out: whoever is held is taken to go on from there sooner or later.
    also: places to search from, beside those of the start.
    """

    def __init__(
        self,
        rules: Ruleset,
        players: int,
        start: Sequence[Place] | None = None,
        walker: Walker | None = None,
        *,
        let_out: bool = False,
        also: Iterable[Place] = (),
    ) -> None:
        self.rules, self.players, self.walker, self._let_out = rules, players, walker or Walker(lower(rules)), let_out
        self.program = program = self.walker.program
        if program.walks > MAX_WALKS:
            problem = (
                f"{program.track_end:,} squares times {program.walks // program.track_end:,} different throws is past "
                f"the limit of {MAX_WALKS:,} moves. Use a shorter board or smaller dice."
            )
            raise TooLargeError(headed(problem, rules.name, rules.title))
        self.company = self._squares_with(HoldAlone)
        self.releasing = self._squares_with(Release) if players > 1 else set()
        self.meetings = MeetingPlan(program, players, self.releasing)

        self._throw_rules = program.on(Trigger.THROW)
        self.first_throw_matters = any(rule.condition.first_throw for rule in self._throw_rules)
        self.start = list(start or [Place(program.start, fresh=self.first_throw_matters)] * players)

        self.outcomes: list[Outcome] = []
        """The distinct outcomes of all walks, in the order in which they were found."""
        self.lotteries: list[Lottery] = []
        """The distinct lotteries of all throws, likewise."""
        self.lotteries_from: dict[Place, list[int]] = {}
        """For each place that can throw, and each throw of its set of dice, a position in `lotteries`."""
        self.arrivals: list[Place | None] = []
        """By outcome: `place_after`, or None where that depends on where the move began."""
        self._outcome_numbers: dict[Outcome, int] = {}
        self._lottery_numbers: dict[Lottery, int] = {}
        self._totals = {dice_set: [throw.total for throw in dice_set.throws] for dice_set in program.dice_sets.values()}
        self._followed: set[int] = set()  # the lotteries that can bring no further place, wherever they are thrown from
        self._by_stop = [_UNKNOWN] * (program.track_end + max(max(each) for each in self._totals.values()) + 1)
        self._drawn_branches = 0
        self._rested_on: set[int] = set()  # the squares on which some move comes to rest
        self._standing_on: dict[int, list[Place]] = {}
        self.places = self._search({*self.start, *also})

    def place_after(self, outcome: Outcome, before: Place) -> Place | None:
        """Where the mover is left if nobody is met. None for a win, and for a walk that never ends."""
        _, rest, afterwards = outcome
        if rest in (self.program.goal, ENDLESS):
            return None
        if rest == OUT:
            return OUT_OF_THE_GAME
        square = before.square if rest == ORIGIN else rest
        match afterwards:
            case None:
                return Place(square)
            case Miss(turns=turns):
                return Place(square, misses=turns)
            case Hold():
                return Place(square, captive=True)
            case Again():
                return self.throwing_again(square, before.again + 1)

    def throwing_again(self, square: int, throws_made: int) -> Place:
        """The place of a player in the middle of a turn. It keeps only what the rules can tell apart."""
        return Place(square, again=min(throws_made, self.program.counted_throws) or int(square in self.company))

    def throws_from(self, place: Place) -> list[tuple[Throw, Rule | None]]:
        """Each throw that can be made from a place, with the rule that it sets off, if any."""
        throws, near = self.program.dice_at(place.square).throws, self._rules_at(place)
        return [(throw, next((rule for rule in near if rule.condition.holds_for(throw)), None)) for throw in throws]

    def can_set_off(self, place: Place, rule: Rule) -> bool:
        """Whether a throw rule holds for a throw from this place, if the dice fit it."""
        return rule.condition.holds_at(place.square, place.fresh, place.again + 1)

    def outcomes_from(self, places: Iterable[Place]) -> set[int]:
        lotteries = set().union(*(self.lotteries_from[place] for place in places))
        return {number for lottery in lotteries for _, number in self.lotteries[lottery]}

    def ends_alike(self, place: Place, other: Walker) -> bool:
        """Whether every throw from a place would end and cost as it does, if it were walked by another program."""

        def gist(outcome: Outcome) -> object:
            return outcome.rest, outcome.afterwards, outcome.payments

        for (throw, rule), lottery in zip(self.throws_from(place), self.lotteries_from[place], strict=True):
            its_rule = next((each for each in other.program.on(Trigger.THROW) if rule and each.key == rule.key), None)
            try:
                theirs = [gist(outcome) for _, outcome in other.walk(place.square, throw.total, its_rule)]
            except TooIntricate:
                return False
            if theirs != [gist(self.outcomes[number]) for _, number in self.lotteries[lottery]]:
                return False
        return True

    def walk_from(self, place: Place) -> None:
        """Fill in `lotteries_from`. Most walks depend only on where the throw first stops, and those are made once."""
        origin, dice_set, by_stop = place.square, self.program.dice_at(place.square), self._by_stop
        row = self.lotteries_from[place] = [
            by_stop[origin + total] if total else _UNKNOWN for total in self._totals[dice_set]
        ]
        rules: dict[int, Rule] = {}  # by the position of the throw
        if self._throw_rules and self._rules_at(place):
            rules = {at: rule for at, (_, rule) in enumerate(self.throws_from(place)) if rule}
            for at in rules:
                row[at] = _UNKNOWN
        at = 0
        for _ in range(row.count(_UNKNOWN)):
            at = row.index(_UNKNOWN, at)
            throw = dice_set.throws[at]
            row[at], uses_the_throw = self._walk(origin, throw, rules.get(at))
            if throw.total and at not in rules and not uses_the_throw:
                by_stop[origin + throw.total] = row[at]

    def _rules_at(self, place: Place) -> list[Rule]:
        """The throw rules that the dice may set off."""
        return [rule for rule in self._throw_rules if self.can_set_off(place, rule)]

    def _squares_with(self, kind: type[Action]) -> set[int]:
        return {square for square, rule in self.program.by_square(Trigger.STANDING).items() if rule.has(kind)}

    def _search(self, first: set[Place]) -> set[Place]:
        found: set[Place] = set()
        while first:
            found |= first
            todo = list(first)
            while todo:
                place = todo.pop()
                following, rests = self._own_moves(place)
                if self.players > 1 and not place.out:
                    following += self._after_meetings(place, rests)
                todo += (each for each in dict.fromkeys(following) if each not in found)
                found.update(following)
            first = self._sent_to_origins(found) - found if self.players > 1 else set()
        return found

    def _own_moves(self, place: Place) -> tuple[list[Place], set[int]]:
        """The places that one step can lead to if nobody is met, and the squares on which those moves rest.

        What an earlier call gave may be left out.
        """
        if place.out:
            return [], set()
        here = place.freed_on(place.square)
        if place.waits:
            is_freed = self._let_out or place.square in self.releasing
            return [place.after_missed_turn(), *([here] if is_freed else [])], set()
        self.walk_from(place)
        lotteries = set(self.lotteries_from[place])
        if place == here:  # to be sent back to the origin is nothing new
            lotteries -= self._followed
        self._followed |= lotteries
        following, rests = [], set()
        for lottery in lotteries:
            for _, number in self.lotteries[lottery]:
                outcome, after = self.outcomes[number], self.arrivals[number]
                if after is None and (after := self.place_after(outcome, place)):
                    self._followed.discard(lottery)
                if after:
                    following.append(after)
                    if outcome.rest >= 0:
                        rests.add(outcome.rest)
        return following, rests

    def _after_meetings(self, place: Place, rests: set[int]) -> Iterator[Place]:
        """Where meetings can leave this player, and those whom this player meets by resting on `rests`."""
        plan = self.meetings
        self._standing_on.setdefault(place.square, []).append(place)
        if place.square in self._rested_on:
            yield from self._displaced([place], plan.on_square[place.square])
        for rest in rests - self._rested_on:
            yield from self._displaced(self._standing_on.get(rest, []), plan.on_square[rest])
        self._rested_on |= rests
        meetings = {plan.on_square[rest] for rest in rests}
        if plan.passing and not place.waits:
            meetings.add(PASSING)
            yield from self._displaced([place], PASSING)
        if not meetings.isdisjoint(plan.ending_on_origin):
            yield Place(place.square)

    def _displaced(self, places: list[Place], meeting: int) -> list[Place]:
        """Where a meeting leaves players on these places, unless that depends on the mover."""
        sends = self.meetings.effects[meeting].sends
        if sends in (UNMOVED, TO_ORIGIN):
            return []
        return [place.freed_on(place.square if sends == IN_PLACE else sends) for place in places]

    def _sent_to_origins(self, places: set[Place]) -> set[Place]:
        """A meeting that sends a player to the mover's origin can bring that player's memory to any square."""
        plan = self.meetings

        def can_be_sent(place: Place) -> bool:
            return any(plan.effects[meeting].sends == TO_ORIGIN for meeting in (PASSING, plan.on_square[place.square]))

        remembering = {place.memory: place for place in places if any(place.memory) and can_be_sent(place)}
        return {
            player.freed_on(origin.square)
            for player in remembering.values()
            for origin in self.lotteries_from
            if origin == origin.freed_on(origin.square)
        }

    def _walk(self, origin: int, throw: Throw, rule: Rule | None) -> tuple[int, bool]:
        """The throw's position in `lotteries`, and whether it matters by which throw its first stop was reached."""
        try:
            branches = self.walker.walk(origin, throw.total, rule)
        except TooIntricate as problem:
            raise RulesetError(headed(f"a throw of {throw} from square {origin} {problem}.", self.rules.name)) from None
        self._drawn_branches += len(branches) - 1
        if self._drawn_branches > MAX_DRAWN_BRANCHES:
            fault = (
                f"its draws branch past the limit of {MAX_DRAWN_BRANCHES:,} ways over the whole board. Use fewer or "
                "shorter draws."
            )
            raise RulesetError(headed(fault, self.rules.name))
        lottery: Lottery = ()
        uses_the_throw = False
        for chance, outcome in branches:
            lottery += ((chance, self._outcome_number(outcome)),)
            for fired in outcome.fired:
                uses_the_throw = uses_the_throw or fired.rule.uses_the_throw
        number = self._lottery_numbers.setdefault(lottery, len(self.lotteries))
        if number == len(self.lotteries):
            self.lotteries.append(lottery)
        return number, uses_the_throw

    def _outcome_number(self, outcome: Outcome) -> int:
        number = self._outcome_numbers.setdefault(outcome, len(self.outcomes))
        if number == len(self.outcomes):
            self.outcomes.append(outcome)
            counts_throws = self.program.counted_throws and isinstance(outcome.afterwards, Again)
            depends = outcome.rest == ORIGIN or counts_throws
            self.arrivals.append(None if depends else self.place_after(outcome, self.start[0]))
        return number
