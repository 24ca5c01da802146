"""A board's rules as one text, and whether two referees play the same game."""

from collections import Counter

from referee import Referee

import goose_markov as gm
from goose_markov.rules.language.keys import written
from goose_markov.rules.wording.rulebook.sections import rulebook

MOST_TABLES = {2: 150, 3: 25}
"""By the number of players: how many tables two boards are compared on. That is all of them for two players."""


def words_of(board):
    return "\n".join(" ".join(entry) for section in rulebook(gm.load(board)) for entry in section.entries)


def steps(referee, table):
    """The chance of each thing that can happen next at a table: the next table, and who has paid whom."""
    if referee.must_miss(table):
        return {(referee.miss_turn(table), frozenset()): 1}
    found = Counter()
    for faces, chance in referee.all_rolls(table.players[table.seat].square):
        for outcome in referee.outcomes(table, faces):
            paid = Counter()
            for payment in outcome.payments:
                paid[payment.seat, payment.to] += payment.amount
            found[outcome.table, frozenset(paid.items())] += chance * outcome.chance
    return found


def play_alike(one, other, players):
    """Whether the referee finds no difference at any of the first tables that a game can come to."""
    return judge_alike(Referee(written(one), players), Referee(written(other), players))


def judge_alike(first, second):
    tables = [first.initial_table()]
    if (first.ante, tables[0]) != (second.ante, second.initial_table()):
        return False
    seen = set(tables)
    for table in tables:
        if (following := steps(first, table)) != steps(second, table):
            return False
        new = {after for after, _ in following if after.outcome is None} - seen
        seen |= new
        tables += sorted(new, key=str) if len(tables) < MOST_TABLES[first.players] else ()
    return True
