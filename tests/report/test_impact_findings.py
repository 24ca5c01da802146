"""Impact's sentences and signs, against boards worked by hand and against separate runs of `analyze`."""

import re
from pathlib import Path

import pytest
from compared import Page
from jargon import jargon_in, visible_text

import goose_markov as gm
from goose_markov.report.views.impact_findings import findings
from goose_markov.rules.variants.parts import parts

pytestmark = pytest.mark.filterwarnings("ignore::goose_markov.errors.GooseWarning")

STEPS = {"title": "Steps", "goal": 10, "dice": [1], "overshoot": "win"}
"""Each throw is 1, so that a lone player takes 10 turns."""
COIN = {"goal": 2, "dice": [[1, 2]], "overshoot": "win"}
"""Seat 1 wins at once with a 2. After a 1 it wins in its second turn, unless seat 2 throws a 2: 3/4 against 1/4."""
GUIDED = {"method": "guided", "games": 2000}


def told(board, players=1, **options):
    return dict(findings(gm.impact(board, players, workers=1, **options)))


@pytest.mark.parametrize("options", [{}, {"exact": True}])
def test_the_rules_that_lengthen_and_shorten_most_with_their_sizes(options):
    squares = {1: {"name": "Inn", "wait": 2}, 2: {"wait": 1}, 3: {"name": "Bridge", "goto": 7}, 8: {"goto": 9}}
    assert told(STEPS | {"squares": squares}, **options) == {
        "Length": "“1 Inn: miss 2 turns” lengthens the game most, by 2.0 turns. “3 Bridge: go to 7” shortens the game "
        "most, by 4.0 turns. With all the rules, a game takes 8.0 turns on average.",
        "Fairness": "With one player, no seat has an advantage.",
    }


def test_a_tie_names_every_rule_in_it():
    length = told(STEPS | {"squares": {at: {"wait": 1 + (at < 4)} for at in range(1, 6)}})["Length"]
    assert "lengthens the game most, by 2.0 turns. “Square 2” and “Square 3” do just as much." in length
    assert "No single rule shortens the game." in length


def test_a_fine_changes_the_pot_and_nothing_else():
    found = told(COIN | {"ante": 1, "squares": {1: {"pay": 4}}}, 2)
    assert found["Length"].startswith("No single rule lengthens the game. No single rule shortens the game.")
    assert (
        found["Fairness"]
        == "In 100 games, seat 1 has 50.00 more wins than seat 2. No single rule makes the game less fair."
    )
    # Seat 1 lands on 1 in half of the games, and seat 2 in a quarter.
    assert found["Pot"].startswith("“Square 1: pay 4” raises the pot most, by 3.00 counters.")
    assert "Jams" not in found


def test_the_rule_that_makes_the_game_unfair_and_the_one_that_makes_it_fair():
    """Sent back from 1, a player wins with 1/2 a throw, and seat 1 wins 2/3 of games. Sent on, seat 1 wins all."""
    fairer, unfair = (told(COIN | {"squares": {1: {"goto": target}}}, 2)["Fairness"] for target in (0, 2))
    assert "“Square 1” does most to make the game fair: it narrows the gap between the seats by 16.67 wins" in fairer
    assert "No single rule makes the game less fair." in fairer
    assert "“Square 1” does most to make the game unfair: it widens the gap between the seats by 50.00 wins" in unfair


def test_a_rule_that_shortens_games_by_jamming_them():
    """Both throw a 1 in a quarter of the games, and are then both held."""
    found = told(COIN | {"squares": {1: {"name": "Well", "wait": "relief"}}}, 2)
    assert "shortens the game most" in found["Length"] and "More games jam with “1 Well”" in found["Length"]
    assert found["Jams"] == (
        "“1 Well” causes the most jams: with it, 25.0 more games in 100 jam. "
        "With all the rules, play jams in 25.0% of games."
    )


def test_an_infinite_length_with_a_rule_without_one_and_whatever_is_taken_out():
    loop = told(STEPS | {"squares": {3: {"goto": 1}}})
    assert loop["Length"].startswith("“Square 3: go to 1” lengthens the game most: with it, some games never end")
    assert "100.0 more games in 100 never end" in loop["Endless play"] and loop["Fairness"] == "Nobody can win."
    bridged = told(STEPS | {"squares": {2: {"goto": 5}, 4: {"goto": 3}}})["Length"]
    assert "“Square 2: go to 5” shortens the game most: without it, some games never end" in bridged
    twice = told(STEPS | {"squares": {3: {"goto": 1}, 6: {"goto": 4}}})["Length"]
    assert twice.endswith("No single rule is to blame.") and "most" not in twice


def test_jams_do_not_explain_a_length_that_has_no_limit():
    """With the jump, half of the games jam on 6. Without it, all go round between 3 and 4."""
    found = told(STEPS | {"squares": {2: {"goto": 5}, 4: {"goto": 3}, 6: {"draw": [{"out": True}, {}]}}})
    assert "without it, some games never end" in found["Length"] and "More games jam" not in found["Length"]
    assert found["Endless play"].endswith("With all the rules, play always comes to an end.")


def test_a_rule_is_named_with_all_that_it_does():
    board = {"goal": 20, "dice": [3, 3], "overshoot": "win", "geese": {"squares": [7], "pay": 2}}
    board |= {"meeting": {"rule": "push", "other_move": -3, "mover_pays": 1}}
    board |= {"throws": [{"from": 9, "total": 2, "move": 4}, {"double": True, "from_nth": 3, "goto": "origin"}]}
    assert {part.name for part in parts(gm.load(board))} == {
        "The geese: pay 2; move your total again",
        "Landing on another player: they are pushed back 3 squares; you pay 1 into the pot",
        "Throwing a total of 2 from 9: go forward 4 squares instead",
        "Throwing a double as the third or a later throw of your turn: stay where you are",
    }
    (meeting,) = parts(gm.load(STEPS | {"meeting": {"rule": "swap", "trigger": "pass"}}))
    assert meeting.title == "Passing or landing on another player"


@pytest.mark.parametrize("options", [{}, {"method": "simulation", "games": 2000, "seed": 1}])
def test_each_seats_chance_is_a_percentage(options):
    study = gm.impact(COIN | {"squares": {1: {"goto": 0}}}, workers=1, **options)
    _, whole, added = Page(study._repr_html_()).tables[1]
    for row, truth in ((whole, 200 / 3), (added, 200 / 3 - 75)):
        assert all(cell.endswith("%") for cell in row[1:])
        margin = float(row[-1][:-1]) if options else 0.001
        assert margin < 8 and float(row[1][:-1]) == pytest.approx(truth, abs=margin)


def test_a_rule_that_the_board_cannot_do_without_is_said_not_to_be_weighed():
    squares = {1: {"goto": 4}, 2: {"goto": 3}, 3: {"goto": 2}}
    study = gm.impact(STEPS | {"target_acts": True, "squares": squares}, 1, workers=1)
    assert dict(findings(study))["Not weighed"] == "The game cannot be played without “Square 1: go to 4”."
    assert jargon_in(visible_text(study._repr_html_())) == []


@pytest.mark.parametrize("seed", range(3))
def test_estimates_claim_no_leader_among_twins_and_no_effect_of_a_fine(seed):
    inn = {"draw": [{"wait": 1}, {"wait": 5}]}
    board = STEPS | {"squares": {2: inn, 5: inn}}
    length = told(board, method="simulation", games=500, seed=seed)["Length"]
    assert re.match(r"“Square [25].*” lengthens the game, by [\d.]+ ± [\d.]+ turns. The margins are too wide", length)
    fined = told(COIN | {"squares": {1: {"pay": 1}}}, 2, seed=seed, **GUIDED)
    assert "No rule clearly lengthens the game, though the margins may hide one that does." in fined["Length"]
    assert "No rule clearly makes the game less fair, though the margins may hide" in fined["Fairness"]


@pytest.mark.parametrize("name", ["french-kings", str(Path(__file__).parents[1] / "data" / "rules" / "court.toml")])
def test_the_sentences_and_the_table_agree_with_analyze(name):
    rules = gm.load(name)
    study, whole = gm.impact(rules, workers=1), gm.analyze(rules)
    named = {part.key: part for part in parts(rules)}
    without = {
        part.key: gm.analyze(gm.load(rules, overrides=part.removal.overrides, unset=part.removal.unset))
        for part in parts(rules)
    }
    found, (header, _, *rows) = dict(findings(study)), Page(study._repr_html_()).tables[0]

    def effects(measure):
        return {key: measure(whole) - measure(result) for key, result in without.items()}

    turns = effects(lambda result: result.length.turns.value)
    gaps = effects(lambda result: 100 * abs(result.win[0].value - result.win[1].value))
    for topic, sizes, pick, words, places in (
        ("Length", turns, max, "lengthens the game most, by", 1),
        ("Length", turns, min, "shortens the game most, by", 1),
        ("Fairness", gaps, max, "does most to make the game unfair: it widens the gap between the seats by", 2),
    ):
        part = named[pick(sizes, key=sizes.get)]
        assert re.search(rf"“{re.escape(part.title)}[^“]*” {words} {abs(sizes[part.key]):.{places}f}", found[topic])
    for key, size in turns.items():
        (row,) = (row for row in rows if row[0] in (named[key].name, named[key].title))
        assert float(row[header.index("Turns")].replace("−", "-")) == pytest.approx(size, abs=0.005)
    for row in study.rows:  # the library's sign is still that of taking the rule out
        assert row.effect.turns.value == pytest.approx(-turns[row.key], abs=1e-6)


@pytest.mark.parametrize("options", [{}, GUIDED])
def test_the_page_and_the_terminal_open_with_the_answer_and_the_page_has_no_jargon(options, tmp_path):
    board = {"title": "Pond", "goal": 12, "track_end": 14, "dice": [3], "dice_from": {9: [2]}, "ante": 1}
    board |= {"overshoot_pay": 1, "target_acts": True, "geese": {"squares": [4]}, "meeting": {"rule": "swap"}}
    board |= {"opening": {"throws": [{"faces": [1], "goto": 3}]}, "throws": [{"total": 3, "from": 5, "again": True}]}
    board |= {"gaps": ["The ferry."], "squares": {6: {"draw": [{"wait": 1, "weight": 99999}, {"goto": 1}]}}}
    board |= {"readings": {"entry": {"default": "low", "choices": {"high": {"ante": 2}}}}}
    study = gm.impact(gm.load(board, readings={"entry": "high"}, overrides={"squares.7.pay": 1}), workers=1, **options)
    assert str(study).splitlines()[1].startswith("- Length: “")
    study.save(tmp_path / "impact.html")
    for html in (study._repr_html_(), (tmp_path / "impact.html").read_text("utf-8")):
        text = visible_text(html)
        assert jargon_in(text) == []
        assert text.index("lengthens the game") < text.index("The ferry.") < text.index("With all rules")
        assert ("estimated from games" in text) == bool(options) != ("Every figure is proven" in text)
