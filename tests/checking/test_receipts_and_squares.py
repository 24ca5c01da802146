"""The columns `received_N` and `square_N`: as `simulate` writes them, and as `check` reads and tests them."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from playable import playable_wide_board
from referee import play_games

import goose_markov as gm

POND = Path(__file__).parents[1] / "release" / "19373cd" / "pond.toml"
FAIR = {
    "goal": 9,
    "dice": [3],
    "ante": 1,
    "meeting": {"rule": "swap"},
    "squares": {"2": {"take": "1/3"}, "4": {"pay_each": 1}, "5": {"goto": 1}, "7": {"out": True}},
}


def referees_games(rules, players, games, seed=1):
    return play_games(rules, players, games, seed, max_turns=300, max_throws_a_turn=50, in_full=True)


@pytest.fixture(scope="module")
def rows():
    return referees_games(FAIR, 2, 1500)


def changed(rows, **columns):
    return [row | {name: change(row) for name, change in columns.items()} for row in rows]


def test_the_file_the_frame_and_the_rows_agree(cli):
    text = cli("simulate", POND, "--games", 300, "--seed", 1, "--start", "1,5,7", "--turn", 2, "--out", "-").stdout
    written = list(csv.DictReader(io.StringIO(text)))
    games = gm.simulate(POND, games=300, seed=1, start="1,5,7", turn=2)
    assert tuple(written[0]) == games.columns == tuple(games.to_frame().columns)
    for row, line in zip(games.to_rows(), written, strict=True):
        assert all(row[name] == (float(line[name]) if line[name] else None) for name in games.columns[1:])
    assert ((games.squares == 12) == (games.winner[:, None] == [1, 2, 3])).all()
    assert games.to_frame()["square_2"].isna().tolist() == (games.squares[:, 1] == -1).tolist() != [False] * 300
    assert games.received.any() and "received_1" not in gm.simulate("laurie", games=1).columns


def test_a_given_turn_leaves_each_seat_its_own_columns():
    games = gm.simulate({"goal": 9, "dice": [[1]], "squares": {8: {"take": 2}}}, start=[2, 7, 4], turn=3, games=1)
    assert (games.squares.tolist(), games.received.tolist()) == ([[4, 9, 6]], [[0, 2, 0]])


@pytest.mark.parametrize("seed", range(12))
def test_the_referees_games_pass_on_boards_of_every_key(seed):
    players = 1 + seed % 3
    board = playable_wide_board(seed, players, 1500)
    if gm.analyze(board, players).endless.value > 0.3:
        pytest.skip("most of its games would be cut off")
    verdict = gm.check(referees_games(board, players, 300, seed), board, players, diagnose=False)
    assert verdict.consistent, str(verdict)
    assert {test.basis for test in verdict.tests if test.name.startswith("square")} == {"calculated"}


def test_a_large_table_is_tested_against_our_own_games():
    games = referees_games(FAIR, 6, 500)
    verdict = gm.check(games, FAIR, 6, diagnose=False)
    assert verdict and {t.basis for t in verdict.tests if t.name.startswith(("square", "received"))} == {"simulated"}
    assert not gm.check(changed(games, square_3=lambda row: 9 if row["winner"] == 3 else 3), FAIR, 6, diagnose=False)


@pytest.mark.parametrize(("column", "fault"), [("received", {"2": {"take": "2/3"}}), ("square", {"5": {"goto": 3}})])
def test_one_such_column_alone_shows_a_fault(rows, column, fault):
    faulty = referees_games(FAIR | {"squares": FAIR["squares"] | fault}, 2, 1500)
    for games, passes in ((rows, True), (faulty, False)):
        verdict = gm.check({f"{column}_2": [row[f"{column}_2"] for row in games]}, FAIR, diagnose=False)
        assert verdict.consistent == passes and not verdict.impossible


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"square_1": 8}, "seat 1 wins and ends on square 8, not on the goal, 9"),
        ({"square_1": None}, "seat 1 wins and has no square"),
        ({"square_2": 9}, "seat 2 ends on the goal, 9, and does not win"),
        ({"square_2": 5}, "seat 2 ends on square 5, which the rules do not allow"),
        ({"square_2": 40}, "seat 2 ends on square 40"),
        ({"received_2": 0.5}, "received_2 = 0.5"),
        ({"received_2": -1}, "received_2 = -1"),
    ],
)
def test_one_impossible_value_fails(rows, cells, reason):
    at = next(at for at, row in enumerate(rows) if row["winner"] == 1)
    (found,) = gm.check([*rows[:at], rows[at] | cells, *rows[at + 1 :]], FAIR, diagnose=False).impossible
    assert reason in found.reason and (found.games, found.game) == (1, at + 1)


def test_the_square_of_a_truncated_game_is_no_lower_bound():
    """Players are cut off on 8, and nearly all would have been sent back from there."""
    rules = {"goal": 12, "dice": [[1, 1, 1, 4]], "overshoot": "restart", "squares": {"9": {"goto": 0}}}
    games = gm.simulate(rules, games=3000, seed=1, max_turns=10**6).to_rows()
    cut = {"outcome": "truncated", "winner": None, "square_1": 11, "square_2": 11}
    kept = [{name: row[name] for name in cut} for row in games]
    assert gm.check(kept[:2000] + [cut] * 1000, rules, diagnose=False)


def test_mistakes_in_the_record_are_named(rows):
    def with_pot(seat):
        other = f"received_{3 - seat}"
        return lambda r: r["paid_1"] + r["paid_2"] - r[other] if r["winner"] == seat else r[f"received_{seat}"]

    verdict = gm.check(changed(rows, received_1=with_pot(1), received_2=with_pot(2)), FAIR)
    assert "includes the pot" in verdict.diagnosis[0].text
    shifts = {name: lambda r, n=name: None if r[n] is None else r[n] + 1 for name in ("square_1", "square_2")}
    assert gm.check(changed(rows, **shifts), FAIR).diagnosis[0].text == "the squares are numbered one too high"


def test_seats_by_name_from_zero_or_in_lists(rows):
    def tests(games, **options):
        return [(test.name, test.observed) for test in gm.check(games, FAIR, diagnose=False, **options).tests]

    one, two = ([row[name] for row in rows] for name in ("square_1", "square_2"))
    usual = tests({"square_1": one, "square_2": two})
    assert (
        tests({"Square Red": one, "square_blue": ["out" if v is None else v for v in two]}, seats="Red,Blue") == usual
    )
    assert tests({"square_0": one, "square_1": [-1 if v is None else v for v in two]}, seat_base=0) == usual
    assert tests([{"square": pair} for pair in zip(one, two, strict=True)]) == usual


@pytest.mark.parametrize(
    ("extra", "why"),
    [
        ({"square_1": 0, "square_19": 2}, "not the seats"),
        ({"square_0": 3, "square_1": 0}, "not the seats"),
        ({"square_1": "Inn", "square_2": "Well"}, "words"),
        ({"square_1": "", "square_2": ""}, "empty"),
        ({"received_1": 7, "received_2": 0}, "nobody receives"),
    ],
)
def test_unrelated_columns_of_such_names_are_still_passed_over(extra, why):
    turns = gm.simulate({"goal": 4, "dice": [2]}, games=200, seed=1).turns
    games = {"turns": turns} | {name: np.full(200, value) for name, value in extra.items()}
    verdict = gm.check(games, {"goal": 4, "dice": [2]})
    assert verdict and why in verdict.notes[0] and next(iter(extra)) in verdict.notes[0]
    del games["turns"]
    with pytest.raises(gm.GooseError, match=f"no column that can be tested.*{why}"):
        gm.check(games, {"goal": 4, "dice": [2]})


def test_one_bad_cell_is_refused_with_its_place(rows):
    with pytest.raises(gm.GooseError, match=r"row 2, column square_1: cannot read '2\.5'"):
        gm.check([rows[0], rows[1] | {"square_1": 2.5}, *rows[2:]], FAIR)
