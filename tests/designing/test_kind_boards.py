"""Setbacks, quantiles of minutes, and the preference for boards that are no harsher than the original."""

import itertools
import tomllib
from pathlib import Path

import pytest

import goose_markov as gm
from goose_markov.designing import estimates, search
from goose_markov.designing.kindness import Kindness

DUCKLING = Path(__file__).parent.parent / "data" / "rules" / "duckling.toml"
TRACK = {"goal": 20, "dice": [3], "overshoot": "win"}
PIT = TRACK | {"squares": {8: {"name": "Mud", "wait": 1}, 15: {"name": "Pit", "goto": 10}}}

pytestmark = pytest.mark.filterwarnings("ignore::goose_markov.errors.GooseWarning")


def design(rules, *wants, **options):
    return gm.design(rules, wants=wants, **{"seed": 1, "seconds": 10**6} | options)


def turns(rules, **overrides):
    return gm.analyze(gm.load(rules, overrides=overrides)).length.turns.value


@pytest.mark.parametrize(
    ("keys", "longest"),
    [
        ({}, 0),
        ({"squares": {5: {"goto": 12}, 9: {"wait": 2}, 14: {"out": True}}}, 0),
        ({"squares": {15: {"goto": 4}, 18: {"goto": 10}}}, 11),
        ({"squares": {15: {"goto": "start"}}, "start": 1}, 14),
        ({"squares": {15: {"move": -6}}}, 6),
        ({"squares": {4: {"move": -9}}}, 4),  # nobody goes behind the start
        ({"squares": {15: {"move": "-throw"}}}, 3),
        ({"squares": {15: {"goto": "origin"}}}, 3),
        ({"squares": {15: {"goto": "origin"}}, "geese": {"squares": [12]}}, 6),  # from 9, over the goose
        ({"squares": {15: {"draw": [{"move": -2}, {"goto": 8}, {"goto": 1, "weight": 0}]}}}, 7),
        ({"squares": {15: {"goto": 2}, 12: {"move": -2}}, "dice": [[2, 4]]}, 2),  # nobody lands on 15
        ({"squares": {15: {"goto": 10}, 10: {"goto": 4}}}, 6),  # the target does nothing
        ({"squares": {15: {"goto": 10}, 10: {"goto": 4}}, "target_acts": True}, 11),
        ({"squares": {15: {"goto": 10}, 10: {"goto": 13}}, "target_acts": True}, 5),
        ({"throws": [{"total": 3, "goto": "start"}]}, 19),
        ({"throws": [{"total": 3, "from": [7], "move": -2}]}, 2),
        ({"throws": [{"total": 3, "goto": "origin"}]}, 0),
        ({"overshoot": "restart"}, 19),  # from the last square that was stood on
        ({"overshoot": 12}, 7),
        ({"overshoot": "wrap"}, 18),  # from 19 by 2, to 1
        ({"overshoot": "stay", "geese": {"squares": [18]}}, 0),
        ({"overshoot": "bounce"}, 0),
        ({"overshoot": "bounce", "geese": {"squares": [18, 15]}}, 6),  # from 19 by 3: 18, 15 and 12
        ({"track_end": 23, "squares": {22: {"goto": 20}}}, 0),  # which wins
        ({"meeting": {"rule": "restart"}}, 0),
    ],
    ids=str,
)
def test_the_setback_is_as_worked_by_hand(keys, longest):
    rules = TRACK | keys
    (want,) = design(rules, "setback>=0", vary={"ante": [0]}).wants
    assert (want.after.kind, want.after.exact) == ("exact", longest)


def test_a_jump_that_only_a_pushed_player_reaches_counts_from_two_players_up():
    rules = TRACK | {"dice": [[2]], "squares": {15: {"goto": 2}}, "meeting": {"rule": "push", "other_move": -1}}
    assert [want.after for want in design(rules, "setback>=0", players=[1, 2]).wants] == [0, 13]


def test_the_setback_is_exact_at_a_table_that_is_played(monkeypatch):
    monkeypatch.setattr(estimates, "_WORK", 10**4)
    (want,) = design(DUCKLING, "setback<=12", players=8).wants
    assert (want.after, want.met, want.games) == (12, True, None)


def test_several_long_setbacks_are_all_shortened_and_the_meetings_are_mentioned():
    result = design(DUCKLING, "setback<=6")
    jumps = [number - square.goto for number, square in result.rules.squares.items() if square.goto]
    assert result.met and max(jumps) <= 6
    assert "meeting another player can send a player back too" in " ".join(str(result).split())
    assert design(PIT, "setback<=6").cautions == ()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"throws": [{"total": 3, "goto": "start"}]}, "19 squares, from square 19, by a special throw."),
        ({"overshoot": "restart"}, "19 squares, from square 19, by a move past the goal."),
        ({"squares": {5: {"goto": 12}, 15: {"goto": "start"}}}, "15 squares, from square 15."),
    ],
)
def test_a_setback_that_the_search_cannot_shorten_is_named_and_nothing_else_is_changed(keys, words):
    result = design(TRACK | {"squares": {5: {"goto": 12}}} | keys, "setback<=4", vary={"squares.5.goto": None})
    assert (result.edits, result.cautions) == ({}, (f"The longest setback is {words}",))


@pytest.mark.parametrize("rules", [PIT, TRACK, DUCKLING], ids=["waits", "no waits", "duckling"])
def test_quantiles_of_minutes_are_those_of_distributions(rules):
    levels = {"minutes_p50": 0.5, "minutes_p95": 0.95, "minutes_p99.5": 0.995}
    result = design(rules, "turns_p95>=0", *(f"{name}>=0" for name in levels), turn_seconds=7, players=[1, 2])
    for players in (1, 2):
        truth = gm.distributions(rules, players, turn_seconds=7)
        found = {want.measure: want.after for want in result.wants if want.players == players}
        assert found.pop("turns_p95") == truth.turns.quantile(0.95)
        for name, level in levels.items():
            assert (found[name].value, found[name].error) == (truth.minutes_distribution.quantile(level), 0)


def test_a_quantile_of_minutes_at_a_larger_table_is_estimated_as_distributions_does(monkeypatch):
    monkeypatch.setattr(estimates, "_WORK", 10**4)
    (want,) = design(DUCKLING, "minutes_p95>=0", turn_seconds=10, players=3).wants
    games = {"method": "simulation", "games": want.games, "seed": want.seed}
    low, high = gm.distributions(DUCKLING, 3, turn_seconds=10, **games).minutes_distribution.quantile_interval(0.95)
    assert (want.after.low, want.after.high) == pytest.approx((low, high))


def test_a_want_on_a_quantile_of_minutes_is_searched_for():
    result = design(DUCKLING, "minutes_p95<=4.5", turn_seconds=10)
    before, after = (gm.distributions(each, turn_seconds=10).minutes_distribution for each in (DUCKLING, result.rules))
    assert result.met and after.quantile(0.95) <= 4.5 < before.quantile(0.95)


def harshness(text):
    """The longest way back and the least distance between two hazards, on a board with the duckling's kinds of rule."""
    setbacks = {}
    for number, square in tomllib.loads(text)["squares"].items():
        effects = [square, *square.get("draw", ())]
        back = max(int(number) - each.get("goto", max(int(number) + each.get("move", 0), 0)) for each in effects)
        if back > 0 or "wait" in square:
            setbacks[int(number)] = back
    return max(setbacks.values()), min(later - first for first, later in itertools.pairwise(sorted(setbacks)))


def test_a_longer_duckling_is_no_harsher_and_keeps_its_title_and_notes():
    assert harshness(DUCKLING.read_text()) == (12, 4)
    result = design(DUCKLING, "minutes=5..10", turn_seconds=10, seed=2)
    longest, nearest = harshness(result.toml)
    assert result.met and longest <= 12 and nearest >= 4 and not result.harsher
    assert (result.rules.title, result.rules.notes) == (result.original.title, result.original.notes)
    assert not [each for each in gm.lint(result.rules).findings if each.code == "rule-never-fires"]


def test_harsher_boards_can_be_allowed_and_are_still_called_so(cli):
    done = cli("design", DUCKLING, "--want", "minutes=5..10", "--turn-seconds", 10, "--seed", 1, "--allow-harsher")
    longest, _ = harshness(done.stdout.partition("writes it.")[2])
    assert longest > 12
    assert f"harsher than the original. It can send a player back {longest} squares" in " ".join(done.stdout.split())


@pytest.mark.parametrize("few_boards", [0, 150], ids=["searched", "all tried"])
def test_a_kind_board_comes_before_a_nearer_one(monkeypatch, few_boards):
    monkeypatch.setattr(search, "_FEW_BOARDS", few_boards)
    vary = {"squares.15.goto": [9], "squares.8.wait": [4], "goal": [21]}
    want = f"turns>={turns(PIT) + 0.3:.3f}"
    assert turns(PIT, **{"squares.15.goto": 9}) > turns(PIT) + 0.3
    assert not design(PIT, want, vary=vary).harsher
    assert design(PIT, want, vary={"squares.15.goto": [9], "squares.8.wait": [4]}, allow_harsher=True).harsher


@pytest.mark.parametrize("few_boards", [0, 150], ids=["searched", "all tried"])
def test_a_harsher_board_is_offered_if_no_other_meets_the_brief_and_says_so(monkeypatch, few_boards):
    monkeypatch.setattr(search, "_FEW_BOARDS", few_boards)
    result = design(PIT, f"turns>={turns(PIT, **{'squares.15.goto': 7}) - 0.01:.3f}", vary={"squares.15.goto": None})
    assert (result.met, result.stopped, result.edits) == (True, "met", {"squares.15.goto": 7})
    assert result.harsher == (
        "It can send a player back 8 squares, from 15. The longest setback of the original is 5.",
    )
    assert "The search found no kinder board that meets the brief." in " ".join(str(result).split())


def test_bunched_hazards_are_named():
    low = turns(TRACK | {"squares": {14: {"wait": 1}, 15: {"goto": 10}}})
    result = design(PIT, f"turns={low - 1e-4:.5f}..{low + 1e-4:.5f}", vary={"squares.8.at": [14]})
    assert result.met and result.harsher[0].startswith("It has 2 hazards within 2 squares, on 14 and 15.")


def test_a_want_on_the_setback_overrules_the_originals():
    result = design(PIT, "setback=9")
    assert result.met and not result.harsher


def test_a_harsher_board_that_misses_too_is_not_offered():
    assert design(PIT, "turns>=500", vary={"squares.15.goto": None}).edits == {}
    assert design(PIT, "turns>=500", vary={"squares.15.goto": None}, allow_harsher=True).edits == {"squares.15.goto": 0}


TWO_DICE = {"goal": 20, "dice": [2, 2], "overshoot": "win", "squares": {9: {"name": "Inn", "wait": 4}}}


def test_a_hazard_is_not_hidden_where_nobody_lands():
    """Two dice never lead to 1."""
    result = design(TWO_DICE, "idle=0", vary={"squares.9.at": [1]})
    assert (result.met, result.edits) == (False, {})


def test_a_rule_for_meetings_is_not_left_to_do_nothing():
    rules = TWO_DICE | {"meeting": {"rule": "swap", "mover_pays": 1}}
    result = design(rules, "pot=0", vary={"meeting.rule": ["share"]})
    assert not result.met
    assert (
        result.warnings[0].startswith('meeting.rule = "share" was passed over') and "mover_pays" in result.warnings[0]
    )


def test_the_search_itself_passes_over_a_dead_rule_for_meetings():
    """Only the Pit brings anybody back to the start."""
    rules = TRACK | {"meeting": {"rule": "swap", "at_start": True}, "squares": {15: {"goto": 0}}}
    result = design(rules, "turns<=1", vary={"squares.15.goto": None})
    assert (result.edits, result.boards_tried) == ({}, 1)


def test_boards_that_fail_the_last_lint_do_not_crowd_out_the_others(monkeypatch):
    monkeypatch.setattr(Kindness, "has_new_dead_rule", lambda *_: False)
    rules = TRACK | {"goal": 30, "meeting": {"rule": "swap", "at_start": True}, "squares": {28: {"goto": 0}}}
    for want in (f"turns<={turns(rules) - 0.01:.3f}", "turns<=1"):
        assert design(rules, want, vary={"squares.28.goto": None}).edits == {}


def test_a_rule_that_never_fired_in_the_original_stays_and_is_told_of():
    rules = TWO_DICE | {"squares": TWO_DICE["squares"] | {1: {"name": "Well", "goto": 5}}}
    result = design(rules, "idle<=0.12", vary={"squares.9.wait": None})
    assert result.met and result.edits and result.rules.square(1).goto == 5
    (caution,) = result.cautions
    assert "The original has a rule that never fires" in caution and "squares.1.goto" in caution
