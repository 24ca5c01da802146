"""`check` on boards with throw rules, draws, dice by position, players who go out and stakes between players."""

import tomllib
from pathlib import Path

import pytest
from playable import playable_wide_board
from referee import play_games

import goose_markov as gm
from goose_markov.rules.variants import mistakes

pytestmark = pytest.mark.filterwarnings("ignore::goose_markov.errors.GooseWarning")

RULES = Path(__file__).parents[1] / "data" / "rules"
THREE_SIXES, SIX_AGAIN = {"total": 6, "from_nth": 3, "goto": 1}, {"total": 6, "again": True}


@pytest.mark.parametrize("seed", range(60))
def test_the_referee_passes_on_boards_that_mix_all_the_keys(seed):
    players = 1 + seed % 3
    rules = playable_wide_board(seed, players, 3000)
    games = play_games(rules, players, 200, seed, max_turns=40, max_throws_a_turn=12)
    gm.assert_consistent(games, rules, players, alpha=1e-4, diagnose=False)


@pytest.mark.sampled
@pytest.mark.parametrize("players", [1, 2, 3, 6])
@pytest.mark.parametrize("name", ["court", "half-ladders", "ways-out"])
def test_the_referee_passes_on_the_worked_examples(name, players):
    rules = tomllib.loads((RULES / f"{name}.toml").read_text("utf-8"))
    gm.assert_consistent(play_games(rules, players, 300, seed=1, max_turns=3000), rules, players, diagnose=False)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("name", "players", "games", "changes", "words"),
    [
        ("three-sixes", 1, 200_000, {"throws": [SIX_AGAIN]}, "6 that is number 3 or later in its turn"),
        ("three-sixes", 1, 20_000, {"throws": [THREE_SIXES | {"from_nth": 2}, SIX_AGAIN]}, "from throw number 2 on"),
        (
            "half-ladders",
            2,
            3000,
            {f"squares.{n}.draw": [{"goto": to}] for n, to in ((3, 16), (5, 7), (15, 25), (18, 20), (21, 32))},
            "always happens",
        ),
        ("half-ladders", 2, 20_000, {"squares.3.draw": [{"goto": 16}]}, "square 3 always gives: go to 16"),
        ("half-ladders", 2, 50_000, {"start": 0}, "players begin on 0"),
        ("loaded-die", 1, 3000, {"dice": [6]}, "the dice are fair"),
        ("ways-out", 2, 20_000, {"squares.14.move": "throw"}, "square 14 moves the player the wrong way"),
        ("ways-out", 2, 20_000, {"dice_from.32": [4, 4]}, "the same dice are thrown everywhere"),
        ("court", 3, 5000, {"squares.29.out": False}, "nobody goes out at square 29"),
        ("court", 3, 5000, {"squares.31.collect_each": 0}, "nothing is collected at square 31"),
    ],
)
def test_a_slip_with_a_new_key_is_named(name, players, games, changes, words):
    path = RULES / f"{name}.toml"
    verdict = gm.check(gm.simulate(gm.load(path, overrides=changes), players, games, seed=1), path)
    assert not verdict and words in verdict.diagnosis[0].text


def test_the_options_of_every_change_make_that_change(cli):
    """Also within a list, where the amounts must be given as they are before the fines are scaled."""
    path = RULES / "ways-out.toml"
    rules, made = gm.load(path, fine_scale=3), {}
    for change in mistakes.changes(rules, stakes=True):
        try:
            made[change.text] = change.applied(rules)
        except gm.RulesetError:
            continue
        assert made[change.text].hash in cli("show", path, "--fine-scale", 3, *change.options, "--json").stdout
    assert made["the rule for a throw of a double is left out"].throws == rules.throws[:3]
    assert list(made["the dice change one square too late"].dice_from) == [33]
    assert made["the track ends at the goal"].track_end is None
