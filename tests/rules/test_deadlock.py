"""Ruling out deadlock from the tables, against the graph of the whole table."""

import pytest
from playable import playable_wide_board

import goose_markov as gm
from goose_markov.chain.explore import explore
from goose_markov.rules.play.building import build_board
from goose_markov.rules.play.deadlock import may_deadlock


def does_deadlock(board):
    return len(explore(board, 10**6).steps_into(board.endings.deadlock)) > 0


@pytest.mark.parametrize("seed", range(80))
def test_no_deadlock_of_a_random_board_is_ruled_out(seed):
    board = build_board(gm.load(playable_wide_board(seed, 3, 5000)), 3)
    assert may_deadlock(board) or not does_deadlock(board)


@pytest.mark.parametrize("rule", ["share", "swap", "relieve", "rescue", "block", "restart"])
@pytest.mark.parametrize("players", [2, 3])
def test_two_wells_jam_three_players_only_if_they_can_share_one(rule, players):
    well = {"wait": "relief", "meeting": {"rule": rule}}
    board = build_board(gm.load({"goal": 7, "dice": [3], "squares": {3: well, 5: well}}), players)
    assert may_deadlock(board) == does_deadlock(board) == (players == 2 or rule == "share")
