# mypy: disable-error-code="call-arg, var-annotated"
"""The compiled loop that follows a log of games, and adds up the luck of each throw.

A seat's *feature* for a place is 0 unless the seat stands there, and then it is the product of the other players'
survival. It has a lane for each horizon, and another for each that is also multiplied by the pot. A throw's *luck* in a
feature is what the feature is after the throw, less the exact mean of that over all throws.

Each player who might be met is treated as if nobody else were. That changes which function's luck is measured, and not
that its mean is 0.
"""

import numpy as np

from goose_markov.linalg.lanes import add_to, halves, load, store
from goose_markov.rules.play.destinations import IN_PLACE, NO_MEETING, TO_ORIGIN, UNMOVED
from goose_markov.runtime.jit import kernel
from goose_markov.solvers.guided.tables import LANDING, GuideTables
from goose_markov.support.arrays import Floats, Ints

_U = np.uint64
"""An index of this type is not checked for being negative."""


@kernel
def follow(
    board: GuideTables, rows: Ints, ends: Ints, block: int, sums: Floats, events: Floats, seats: Ints, marks: Floats
) -> None:
    """Add the games of a `Log` to `sums` and `events`, which have a first axis for the blocks of games.

    sums: (blocks, seats, 2, places + 1, lanes). The first half is the luck by place, but for the mean of the seat's own
        throws. For that, the second half has the sum of the features from which the seat threw.
    events: (blocks, seats, moves + 2 × meetings). How often the seat made each move, and then its luck in each meeting,
        as the mover and as the player who is met.
    seats, marks: room to work in, of (3, seats) and (seats, lanes).
    """
    players, size, moves, ways = len(board.start), len(board.survival), len(board.after), len(board.meeting_chance)
    survival, inverse, square = board.survival, board.inverse, board.square
    place, stands, near = seats[0], seats[1], seats[2]
    nothing = halves(0.0, 0.0)
    row = 0
    for game in range(len(ends)):
        own_block = game // block
        first_sum = own_block * players * 2 * size
        # All seats share the luck of the product over all players. `shared` adds it up, and a seat takes what has come
        # since its mark only when it leaves a place. So a throw costs the same at any table, but for the meetings.
        product, shared, pot = halves(1.0, 1.0), nothing, board.first_pot
        for seat in range(players):
            place[seat], stands[seat] = board.start[seat], square[board.start[seat]]
            product = product * load(survival, place[seat])
            store(marks, seat, nothing)

        while row < ends[game]:
            seat, arrival, why = np.int64(rows[_U(row), 0]), rows[_U(row), 1], rows[_U(row), 2]
            row += 1
            here, origin, own = place[_U(seat)], stands[_U(seat)], first_sum + seat * 2 * size
            others = product * load(inverse, here)
            add_to(sums, own + here, (shared - load(marks, seat)) * load(inverse, here))

            if why >= 0 and board.is_throw[_U(why)]:
                feature, after, rest = others * halves(1.0, pot), board.after[_U(why)], board.rest[_U(why)]
                events[_U(own_block), _U(seat), _U(why)] += 1
                add_to(sums, own + after, feature)
                add_to(sums, own + size + here, feature)
                shared = shared + feature * (load(survival, after) - load(board.mean_survival, here))

                for way in range(ways):
                    count = 0
                    for other in range(players):  # without a branch, which the processor could not predict
                        near[_U(count)] = other
                        chance = board.meeting_chance[_U(way), _U(here), _U(stands[_U(other)])]
                        count += (chance > 0) & (other != seat)
                    for each in range(count):
                        other = near[_U(each)]
                        theirs, there = place[_U(other)], stands[_U(other)]
                        move = _U(board.typical_move[_U(way), _U(here), _U(there)])
                        if way == LANDING:
                            is_met, meeting, mover_met = rest == there, board.on_landing[move], board.mover_after[move]
                        else:
                            is_met, meeting, mover_met = rest > there, board.in_passing[theirs], board.after[move]
                            if meeting == NO_MEETING:
                                continue
                        luck = is_met - board.meeting_chance[_U(way), _U(here), _U(there)]
                        events[_U(own_block), _U(seat), _U(moves + 2 * meeting)] += luck
                        events[_U(own_block), _U(other), _U(moves + 2 * meeting + 1)] += luck

                        target, other_met = board.sends[_U(meeting)], theirs
                        if target != UNMOVED:
                            target = origin if target == TO_ORIGIN else there if target == IN_PLACE else target
                            other_met = max(board.free[_U(target), _U(board.memory[_U(theirs)])], 0)
                        # The two go to `mover_met` and `other_met`, in place of `mover_unmet` and `theirs`.
                        mover_unmet, their_sums = board.after[move], first_sum + other * 2 * size
                        third_parties = feature * load(inverse, theirs) * halves(luck, luck)
                        with_mover_met = third_parties * load(survival, mover_met)
                        with_mover_unmet = third_parties * load(survival, mover_unmet)
                        add_to(sums, their_sums + other_met, with_mover_met)
                        add_to(sums, their_sums + theirs, nothing - with_mover_unmet)
                        add_to(sums, own + mover_met, third_parties * load(survival, other_met))
                        add_to(sums, own + mover_unmet, nothing - third_parties * load(survival, theirs))
                        change = with_mover_met * load(survival, other_met) - with_mover_unmet * load(survival, theirs)
                        shared = shared + change
                        add_to(marks, other, change)

            store(marks, seat, shared)
            pot += board.into_pot[why]
            if row < ends[game]:  # a winner's next place has no meaning, and nothing comes after the last row
                place[_U(seat)], stands[_U(seat)] = arrival, square[_U(arrival)]
                product = others * load(survival, arrival)

        for seat in range(players):
            left = (shared - load(marks, seat)) * load(inverse, place[seat])
            add_to(sums, first_sum + seat * 2 * size + place[seat], left)
