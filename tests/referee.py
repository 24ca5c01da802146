"""A plain, slow referee for the Game of the Goose, written straight from the rules.

It shares no code with the package, so that the two can check each other. The rules are a dict in the shape of a ruleset
file, already patched and taken to be valid. Each rule has a small method, for a test to override and plant a fault in.

Where the rules are silent:

- Turns and rounds are counted when they begin, so a turn that never ends is one turn.
- A face or a draw of weight 0 never comes up, so it cannot make a walk endless.
- A bounce turns the step backward even if it was a `move` that bounced. A `move` by "throw" goes forward all the same.
- A mover who goes out has no resting square, and so passes nobody.
- `rescue` cancels whichever `wait` was noted, also that of a throw rule, and leaves an `again` standing.
- In a starting position, a given number of turns to miss replaces the square's `wait`, "relief" included. The player
  stays on the given square even if it has a jump or `out`, and makes no draw. If everyone starts held, the deadlock
  comes after one missed turn.
"""

import functools
import itertools
import math
import random
from collections import Counter, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction

# `square` is None for a player who is out. `relief`: held until freed. `thrown` is kept only where an opening needs it.
Player = namedtuple("Player", "square to_miss relief thrown", defaults=(0, 0, False, False))
OUT = Player(square=None)

# `seat` counts from 0. `mid_turn`: that seat is throwing again. `outcome` is None, "win" (by `seat`) or "deadlock".
# `nth`: the number of the coming throw within its turn, counted no further than a throw rule can tell.
Table = namedtuple("Table", "players seat mid_turn outcome nth", defaults=(0, False, None, 1))

# `seat` pays `to`; each is a seat from 0, or POT. `cause` is "meeting", "throw", "geese", "overshoot", or a square's
# number as a string. The amount is above 0.
POT = None
Payment = namedtuple("Payment", "seat cause amount to", defaults=(POT,))

# `push` is the table that says where a push leads: it has either "other_goto" or "other_move".
Meeting = namedtuple("Meeting", "rule mover_pays other_pays push", defaults=(None,))

# Where a part of a move leads. If the square `acts`, the mover arrives there, and else rests there (None: is out).
# `went_back`: the square is the origin, regained by "origin" or `stay`.
Target = namedtuple("Target", "square acts went_back", defaults=(False, False))

# One way for a throw to end. `chance` is that of the `draws`, given the `faces`; each draw is an index into its
# square's `draw` list. `landings` are the squares arrived on, in order, but for geese that carried the mover on.
Outcome = namedtuple("Outcome", "chance table payments landings faces draws")

AGAIN = "again"


@dataclass
class Move:
    """What the referee keeps in mind during one throw."""

    table: Table  # as it stood before the throw
    total: int
    step: int
    choose: object  # given a square with a `draw`, returns the index of the effect drawn
    geese_count: bool = True
    noted: object = 0  # the last `wait` noted, or AGAIN
    chance: object = 1
    draws: list = field(default_factory=list)
    payments: list = field(default_factory=list)
    landings: list = field(default_factory=list)
    arrivals: list = field(default_factory=list)  # each as (square, step, whether geese count)

    @property
    def seat(self):
        return self.table.seat

    @property
    def origin(self):
        return self.table.players[self.seat].square

    def pay(self, payer, cause, value, to=POT):
        if value and amount(value):
            self.payments.append(Payment(payer, cause, amount(value), to))


class EndlessWalk(Exception):
    """A move comes back to the same square in the same state."""


class DrawNeeded(Exception):
    """A throw landed on a square with a `draw`, and the draws that it was given are used up."""

    def __init__(self, square):
        super().__init__(f"square {square} needs a draw, and none is left")
        self.square = square


@functools.cache
def amount(value):
    """Read 2, 0.1 or "3/2" as the fraction that it spells."""
    return Fraction(str(value))


def read_die(die):
    """A die as a list of (face, weight), without the faces that never come up."""
    if isinstance(die, int):
        return [(face, 1) for face in range(1, die + 1)]
    if isinstance(die, dict):
        return [(int(face), amount(weight)) for face, weight in die.items() if amount(weight)]
    return [(face, 1) for face in die]


def roll_die(rng, die):
    faces, weights = zip(*die, strict=True)
    if len(set(weights)) == 1:
        return rng.choice(faces)
    return rng.choices(faces, weights)[0]


def listed(value):
    return value if isinstance(value, list) else [value]


class Referee:
    def __init__(self, rules, players):
        self.rules = rules
        self.players = players
        self.start = rules.get("start", 0)
        self.goal = rules["goal"]
        self.track_end = rules.get("track_end", self.goal)
        self.overshoot = rules.get("overshoot", "bounce")
        self.overshoot_pay = rules.get("overshoot_pay", 0)
        self.target_acts = rules.get("target_acts", False)
        self.ante = amount(rules.get("ante", 0))

        self.dice = [read_die(die) for die in rules["dice"]]
        self.dice_from = {int(n): [read_die(die) for die in dice] for n, dice in rules.get("dice_from", {}).items()}

        geese = rules.get("geese", {})
        self.geese = set(geese.get("squares", []))
        self.geese_repeat = geese.get("repeat", True)
        self.geese_pay = geese.get("pay", 0)
        self.after_bounce = geese.get("after_bounce", "backward")

        opening = rules.get("opening", {})
        self.openings = {tuple(sorted(throw["faces"])): throw for throw in opening.get("throws", [])}
        self.first_throw_only = bool(self.openings) and opening.get("when", "from-start") == "first-throw"

        self.throw_rules = rules.get("throws", [])
        self.last_nth = max((rule.get("from_nth", 1) for rule in self.throw_rules), default=1)

        self.meeting = rules.get("meeting", {})
        self.squares = {int(number): keys for number, keys in rules.get("squares", {}).items()}

    # The table

    def square(self, number):
        """The keys of a square; none for a plain square, or for `None`."""
        return self.squares.get(number, {})

    def track(self):
        """The squares that a player can stand on while the game goes on."""
        return [square for square in range(self.start, self.track_end + 1) if square != self.goal]

    def effects(self):
        """Every effect in the rules, wherever it stands."""
        drawn = [effect for keys in self.squares.values() for effect in keys.get("draw", [])]
        return [*self.openings.values(), *self.throw_rules, *self.squares.values(), *drawn]

    def initial_table(self, start=None):
        """The opening position, or the one given as a (square, turns to miss or None) for each seat."""
        if start is None:
            start = [(self.start, None)] * self.players
        if len(start) != self.players or not all(square in self.track() for square, _ in start):
            raise ValueError(f"start needs {self.players} squares on the track and off the goal, got {start}")
        players = []
        for square, to_miss in start:
            player = Player(square, thrown=self.first_throw_only and square != self.start)
            players.append(self.take_wait(player, self.wait_of(self.square(square)) if to_miss is None else to_miss))
        return Table(tuple(players))

    def is_held(self, players, seat):
        player = players[seat]
        if player.relief or player == OUT:
            return True
        if self.square(player.square).get("wait") == "company":
            return [other.square for other in players].count(player.square) == 1
        return False

    def is_waiting(self, players, seat):
        return self.is_held(players, seat) or players[seat].to_miss > 0

    def others(self, table):
        """The seats, besides the mover's, that are not out."""
        return [seat for seat, player in enumerate(table.players) if seat != table.seat and player != OUT]

    def must_miss(self, table):
        return not table.mid_turn and self.is_waiting(table.players, table.seat)

    def miss_turn(self, table):
        players = list(table.players)
        player = players[table.seat]
        players[table.seat] = player._replace(to_miss=max(0, player.to_miss - 1))
        return self.end_turn(players, table.seat)

    def end_turn(self, players, seat):
        if all(self.is_held(players, each) for each in range(self.players)):
            return Table(tuple(players), seat, outcome="deadlock")
        return Table(tuple(players), (seat + 1) % self.players)

    # The dice and the draws

    def dice_at(self, square):
        """The dice for a throw from a square, which may be None where they are the same everywhere."""
        if square is None and self.dice_from:
            raise ValueError("these rules have dice_from: give the square that the throw is made from")
        reached = [first for first in self.dice_from if first <= square]
        return self.dice_from[max(reached)] if reached else self.dice

    def roll(self, rng, square=None):
        return tuple(roll_die(rng, die) for die in self.dice_at(square))

    def all_rolls(self, square=None):
        """Each throw that the dice can show, as sorted faces, with its probability."""
        weights = Counter()
        for sides in itertools.product(*self.dice_at(square)):
            weights[tuple(sorted(face for face, _ in sides))] += math.prod(weight for _, weight in sides)
        total = sum(weights.values())
        return [(faces, Fraction(weight, total)) for faces, weight in weights.items()]

    def draw_chances(self, square):
        """The probability of each effect that can be drawn on a square, by its index."""
        weights = [amount(effect.get("weight", 1)) for effect in self.square(square)["draw"]]
        return {index: weight / sum(weights) for index, weight in enumerate(weights) if weight}

    def draw(self, rng, square):
        return roll_die(rng, self.draw_chances(square).items())

    # One throw

    def throw(self, table, faces, draws=()):
        """Play one throw by the seat to move. Return the next table and the list of payments."""
        outcome = self.outcome(table, faces, draws)
        return outcome.table, outcome.payments

    def outcome(self, table, faces, draws=()):
        """The `Outcome` of a throw with these faces and exactly these draws."""
        left = list(draws)

        def choose(square):
            if not left:
                raise DrawNeeded(square)
            return left.pop(0)

        outcome = self.resolve(table, faces, choose)
        if left:
            raise ValueError(f"the throw makes {len(outcome.draws)} draws, and was given {len(draws)}")
        return outcome

    def outcomes(self, table, faces, draws=()):
        """Every `Outcome` of a throw with these faces, of those that begin with these draws."""
        try:
            return [self.outcome(table, faces, draws)]
        except DrawNeeded as needed:
            choices = self.draw_chances(needed.square)
        return [outcome for index in choices for outcome in self.outcomes(table, faces, (*draws, index))]

    def resolve(self, table, faces, choose):
        move = Move(table, total=sum(faces), step=sum(faces), choose=choose)
        after = self.settle(move, self.walk(move, faces))
        return Outcome(move.chance, after, move.payments, tuple(move.landings), tuple(faces), tuple(move.draws))

    def walk(self, move, faces):
        """Follow the mover from the origin to the `Target` where the move is over."""
        effect = self.opening_throw(move.table, faces) or self.throw_rule(move.table, faces)
        target = self.apply(move, effect, move.origin, "throw") or self.own_move(move)
        while target.acts:
            target = self.arrive(move, target.square)
        return target

    def own_move(self, move):
        """A throw that adds up to 0 is no move."""
        return self.advance(move, move.origin, move.step) if move.total else Target(move.origin, went_back=True)

    def opening_throw(self, table, faces):
        """The effect of the opening throw that applies; empty if none does."""
        mover = table.players[table.seat]
        if mover.square != self.start or (self.first_throw_only and mover.thrown):
            return {}
        return self.openings.get(tuple(sorted(faces)), {})

    def throw_rule(self, table, faces):
        """The first throw rule that matches; empty if none does."""
        return next((rule for rule in self.throw_rules if self.matches(rule, table, faces)), {})

    def matches(self, rule, table, faces):
        if "from" in rule and table.players[table.seat].square not in listed(rule["from"]):
            return False
        if "total" in rule and sum(faces) not in listed(rule["total"]):
            return False
        if "faces" in rule and sorted(faces) != sorted(rule["faces"]):
            return False
        if "double" in rule and (len(faces) < 2 or len(set(faces)) > 1):
            return False
        return table.nth >= rule.get("from_nth", 1)

    # Advancing

    def advance(self, move, square, distance, acts=True):
        """Where an advance leads. `acts` is for the square that it ends on, unless an overshoot takes its place."""
        square += distance
        while square > self.track_end:
            move.pay(move.seat, "overshoot", self.overshoot_pay)
            if self.overshoot == "bounce":
                square = self.bounce(move, square - self.track_end)
            elif self.overshoot == "wrap":
                square = self.start + square - self.track_end
            else:
                return self.overshoot_target(move)
        return Target(max(square, self.start), acts)

    def bounce(self, move, surplus):
        if self.after_bounce != "forward":
            move.step = -move.total
        if self.after_bounce == "ignore":
            move.geese_count = False
        return self.track_end - surplus

    def overshoot_target(self, move):
        """Under `restart` and `win` the mover arrives, which on those two squares is to land and rest."""
        if self.overshoot == "restart":
            return Target(self.start, acts=True)
        if self.overshoot == "win":
            return Target(self.goal, acts=True)
        if self.overshoot == "stay":
            return Target(move.origin, went_back=True)
        return Target(self.overshoot, self.target_acts)

    # Arriving

    def arrive(self, move, square):
        self.note_arrival(move, square)
        if square in self.geese and move.geese_count and move.step != 0:
            return self.ride_goose(move, square)
        move.landings.append(square)
        if square in (self.start, self.goal):
            return Target(square)
        return self.apply(move, self.effect_of(move, square), square, str(square)) or Target(square)

    def note_arrival(self, move, square):
        state = (square, move.step, move.geese_count)
        if state in move.arrivals:
            chain = " -> ".join(str(arrival[0]) for arrival in [*move.arrivals, state])
            raise EndlessWalk(f"a throw of {move.total} from square {move.origin} can loop: {chain}")
        move.arrivals.append(state)

    def ride_goose(self, move, square):
        move.pay(move.seat, "geese", self.geese_pay)
        move.geese_count = self.geese_repeat
        return self.advance(move, square, move.step)

    def effect_of(self, move, square):
        """The square's effect, or a drawn one."""
        keys = self.square(square)
        if "draw" not in keys:
            return keys
        index = move.choose(square)
        move.draws.append(index)
        move.chance *= self.draw_chances(square)[index]
        return keys["draw"][index]

    # Applying an effect

    def apply(self, move, effect, here, cause):
        """Where the effect sends the mover, or None if it has neither a jump nor `out`."""
        self.make_payments(move, effect, cause)
        if effect.get("out"):
            return Target(OUT.square)
        self.note(move, effect)
        return self.jump(move, effect, here)

    def make_payments(self, move, effect, cause):
        move.pay(move.seat, cause, effect.get("pay"))
        move.pay(POT, cause, effect.get("take"), to=move.seat)
        for other in self.others(move.table):
            move.pay(move.seat, cause, effect.get("pay_each"), to=other)
        for other in self.others(move.table):
            move.pay(other, cause, effect.get("collect_each"), to=move.seat)

    def wait_of(self, effect):
        """The wait that an effect hands out. "company" is none: it depends on position alone."""
        wait = effect.get("wait", 0)
        return 0 if wait == "company" else wait

    def note(self, move, effect):
        if effect.get("again"):
            move.noted = AGAIN
        elif self.wait_of(effect):
            move.noted = self.wait_of(effect)

    def jump(self, move, effect, here):
        acts = effect.get("target_acts", self.target_acts)
        if "move" in effect:
            distance = {"throw": move.total, "-throw": -move.total}.get(effect["move"], effect["move"])
            return self.advance(move, here, distance, acts)
        if "goto" not in effect:
            return None
        if effect["goto"] == "origin":
            return Target(move.origin, went_back=True)
        return Target(self.start if effect["goto"] == "start" else effect["goto"], acts)

    # After the move

    def settle(self, move, target):
        """The table once the mover has come to rest, met the others, and taken what was noted."""
        table, seat, resting = move.table, move.seat, target.square
        players = list(table.players)
        if resting == OUT.square:
            players[seat] = OUT
            return self.end_turn(players, seat)
        players[seat] = players[seat]._replace(square=resting, thrown=self.first_throw_only)
        if resting == self.goal:
            return Table(tuple(players), seat, outcome="win")

        for other in self.who_is_released(table, resting):
            players[other] = self.free(players[other])
        met = [] if target.went_back else self.who_is_met(table, resting)
        for other, meeting in met:
            self.pay_meeting_stakes(move, meeting, other)
            players[other] = self.meet(meeting, players[other], move.origin)

        rules_met = {meeting.rule for _, meeting in met}
        if "block" in rules_met:
            players[seat] = players[seat]._replace(square=move.origin)
        elif move.noted == AGAIN:
            return Table(tuple(players), seat, mid_turn=True, nth=min(table.nth + 1, self.last_nth))
        elif "rescue" not in rules_met:
            players[seat] = self.take_wait(players[seat], move.noted)
        return self.end_turn(players, seat)

    def is_passed(self, table, seat, resting):
        return table.players[table.seat].square < table.players[seat].square < resting

    def who_is_released(self, table, resting):
        """The seats that the mover passes on squares with `release`. To free one who is free changes nothing."""
        passed = [seat for seat in self.others(table) if self.is_passed(table, seat, resting)]
        return [seat for seat in passed if self.square(table.players[seat].square).get("release") == "passed"]

    def meeting_keys(self, square=None):
        """The meeting keys on a square, or the general ones."""
        keys = {**self.meeting, **self.square(square).get("meeting", {})}
        own = self.square(square).get("meeting", {})
        push = own if "other_goto" in own or "other_move" in own else self.meeting
        return Meeting(keys.get("rule", "share"), keys.get("mover_pays", 0), keys.get("other_pays", 0), push)

    def who_is_met(self, table, resting):
        """Each (seat, meeting keys) that the mover meets, judged on the table as it stood before the throw."""
        meets_here = resting != self.start or self.meeting.get("at_start", False)
        meets_in_passing = self.meeting.get("trigger", "land") == "pass"
        met = []
        for seat in self.others(table):
            if meets_here and table.players[seat].square == resting:
                met.append((seat, self.meeting_keys(resting)))
            if meets_in_passing and self.is_passed(table, seat, resting) and not self.is_waiting(table.players, seat):
                met.append((seat, self.meeting_keys()))
        return met

    def pay_meeting_stakes(self, move, meeting, other):
        if meeting.rule != "share":
            move.pay(move.seat, "meeting", meeting.mover_pays)
            move.pay(other, "meeting", meeting.other_pays)

    def meet(self, meeting, other, origin):
        """What becomes of a player who is met."""
        if meeting.rule in ("share", "block"):
            return other
        if meeting.rule == "push":
            return self.free(other._replace(square=self.pushed_to(meeting.push, other.square)))
        square = {"swap": origin, "restart": self.start, "relieve": other.square, "rescue": other.square}[meeting.rule]
        return self.free(other._replace(square=square))

    def pushed_to(self, keys, square):
        if "other_goto" in keys:
            return self.start if keys["other_goto"] == "start" else keys["other_goto"]
        square += keys["other_move"]
        if square < self.start:
            square = self.start
        if square > self.track_end:
            square = self.track_end
        return self.goal - 1 if square == self.goal else square

    def free(self, player):
        return player._replace(to_miss=0, relief=False)

    def take_wait(self, player, wait):
        if wait == "relief":
            return player._replace(relief=True)
        return player._replace(to_miss=wait)

    # One game

    def next_throw(self, table, rng):
        """Roll the dice and make the draws. Without `dice_from`, a subclass's `roll` need not take a square."""
        faces = self.roll(rng, table.players[table.seat].square) if self.dice_from else self.roll(rng)
        return self.resolve(table, faces, lambda square: self.draw(rng, square))

    def play(self, rng, max_turns=100_000, max_throws_a_turn=10_000, start=None, log=None, in_full=False):
        """Play one game with a `random.Random`, and return its row of a games file. Either limit truncates it.

        A list given as `log` receives the `Outcome` of each throw. A row `in_full` has receipts and last squares too.
        """
        table = self.initial_table(start)
        paid, received = [self.ante] * self.players, [0] * self.players
        turns = rounds = throws = throws_this_turn = 0
        while table.outcome is None:
            if not table.mid_turn:
                if turns == max_turns:
                    break
                turns += 1
                rounds += table.seat == 0
                throws_this_turn = 0
            if self.must_miss(table):
                table = self.miss_turn(table)
                continue
            if throws_this_turn == max_throws_a_turn:
                break
            throws += 1
            throws_this_turn += 1
            outcome = self.next_throw(table, rng)
            table = outcome.table
            for payment in outcome.payments:
                if payment.seat is not POT:
                    paid[payment.seat] += payment.amount
                if payment.to is not POT:
                    received[payment.to] += payment.amount
            if log is not None:
                log.append(outcome)
        further = {f"received_{seat + 1}": total for seat, total in enumerate(received)}
        further |= {f"square_{seat + 1}": player.square for seat, player in enumerate(table.players)}
        return {
            "outcome": table.outcome or "truncated",
            "winner": table.seat + 1 if table.outcome == "win" else None,
            "turns": turns,
            "rounds": rounds,
            "throws": throws,
            **{f"paid_{seat + 1}": total for seat, total in enumerate(paid)},
            **(further if in_full else {}),
        }


class Replay(Referee):
    """Plays from an iterator of (faces, draws), one for each throw, in place of a random generator."""

    def next_throw(self, table, script):
        faces, draws = next(script)
        origin = table.players[table.seat].square
        if tuple(sorted(faces)) not in dict(self.all_rolls(origin)):
            raise ValueError(f"the dice of square {origin} cannot show {faces}")
        return self.outcome(table, faces, draws)


def play_games(rules, players, games, seed, referee=Referee, **options):
    """Play many games. `referee` may be a subclass with a planted fault; `options` go to `Referee.play`."""
    rng = random.Random(seed)
    judge = referee(rules, players)
    return [judge.play(rng, **options) for _ in range(games)]


def reachable_squares(rules):
    """The squares, the goal aside, where a player who is let out of every hold can rest, or be pushed to."""
    referee = Referee(rules, 1)
    pending, seen = [referee.initial_table()], set()
    while pending:
        table = pending.pop()
        if table in seen:
            continue
        seen.add(table)
        for faces, _ in referee.all_rolls(table.players[0].square):
            for outcome in referee.outcomes(table, faces):
                (player,) = outcome.table.players
                if player.square not in (OUT.square, referee.goal):
                    pending.append(outcome.table._replace(players=(referee.free(player),), outcome=None))
                    meeting = referee.meeting_keys(player.square)
                    if meeting.rule == "push" and (player.square != referee.start or referee.meeting.get("at_start")):
                        pending.append(Table((referee.meet(meeting, player, None),)))
    return {table.players[0].square for table in seen}


def has_endless_walk(rules, anywhere=False):
    """Whether a throw from a reachable square, or with `anywhere` from any square, can raise `EndlessWalk`.

    Every kind of throw from such a square counts: each place in a turn, and a player's first throw or a later one.
    """
    referee = Referee(rules, 1)
    try:
        squares = referee.track() if anywhere else reachable_squares(rules)
        for square, nth, thrown in itertools.product(squares, range(1, referee.last_nth + 1), (False, True)):
            for faces, _ in referee.all_rolls(square):
                referee.outcomes(Table((Player(square, thrown=thrown),), nth=nth), faces)
    except EndlessWalk:
        return True
    return False
