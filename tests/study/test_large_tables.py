"""Studies from guided games: their differences against exact ones, their claims, and what a row may cost."""

import json
from unittest import mock

import pytest
from compared import POND, WELLS, Page
from scipy import stats

import goose_markov as gm
from goose_markov.report.comparison.findings import findings
from goose_markov.report.comparison.games import named_games
from goose_markov.report.impact_page import figure
from goose_markov.report.views.answer import seat_gap
from goose_markov.solvers.matrix_free.solver import MatrixFreeSolver
from goose_markov.study.journal import Journal

GUIDED = {"method": "guided", "games": 2000, "workers": 1}
NEARLY_FAIR = {"title": "Long shot", "goal": 1, "dice": [[0] * 199 + [1]], "ante": 1}
"""Each throw wins with probability 1/200."""

pytestmark = pytest.mark.filterwarnings("ignore::goose_markov.errors.GooseWarning")


def told(rulesets, players, **options):
    comparison = gm.compare(rulesets, players, **options)
    return dict(findings(named_games(comparison), comparison.players))


@pytest.mark.parametrize("board", [POND, WELLS], ids=["pond", "wells"])
def test_guided_changes_and_scores_hold_the_exact_ones(board):
    exact, held, scores_held = {row.key: row for row in gm.impact(board, 3, workers=1).rows}, [], []
    for seed in range(6):
        rows = gm.impact(board, 3, seed=seed, **GUIDED).rows
        for row in rows:
            truth = exact[row.key].effect.quantities() | {"fires": exact[row.key].fires}
            for name, found in (row.effect.quantities() | {"fires": row.fires}).items():
                held += [abs(found.value - truth[name].value) <= found.error + 1e-9] if found else []
        scores = [(row.effect, exact[row.key].effect.scores.overall) for row in rows]
        scores_held.append(all(e.scores.overall - 1e-9 <= true <= e.scores_at_most.overall for e, true in scores))
    assert held.count(False) <= stats.binom.ppf(0.9999, len(held), 0.01) and all(scores_held)


def test_the_same_games_narrow_the_interval_of_a_change_in_a_fine():
    low, high = (row.result for row in gm.sweep(POND, {"squares.4.pay": [2, "21/10"]}, 3, **GUIDED).rows)
    true_low, true_high = (row.result for row in gm.sweep(POND, {"squares.4.pay": [2, "21/10"]}, 3).rows)
    found, added = gm.difference(high.stakes.net[0], low.stakes.net[0]), high.stakes.net[0] - low.stakes.net[0]
    assert found.low <= (true_high.stakes.net[0] - true_low.stakes.net[0]).value <= found.high
    assert found.error < 0.8 * added.error


def test_boards_that_differ_in_an_event_that_no_game_shows_do_not_differ_by_nothing():
    rare = {"goal": 9, "dice": [[1] + [4] * 99, [0] + [4] * 99, [0] + [1] * 99], "overshoot": "win", "ante": 1}
    rare["squares"] = {"1": {"goto": 9}}  # only the throw of 1, 0 and 0 lands here, once in a million
    (row,) = (row for row in gm.impact(rare, 2, **GUIDED).rows if row.key == "squares.1")
    (true,) = (row for row in gm.impact(rare, 2, exact=True).rows if row.key == "squares.1")
    for name in ("win_1", "turns", "net_1"):
        found, truth = row.effect.quantities()[name], true.effect.quantities()[name]
        assert truth != 0 and found.low <= truth.value <= found.high
    assert row.effect.scores.overall == 0 < row.effect.scores_at_most.overall


def test_rules_that_do_the_same_are_not_ranked():
    twins = {"goal": 5, "dice": [[1, 2]], "overshoot": "win", "ante": 1}
    twins["readings"] = {name: {"default": "a", "choices": {"b": {"ante": 2}}} for name in ("one", "two")}
    study = gm.readings(twins, 3, joint=True, **GUIDED)
    assert "The games cannot tell which row comes first." in " ".join(str(study).split())
    assert study.ranges["turns"].high_rivals == 3 and study.ranges["pot"].low_rivals == 0
    unranked = gm.impact(POND, 3, rank_by="deadlock", **GUIDED)
    assert "the rows are not ranked" in " ".join(str(unranked).split())
    assert "matter most" not in figure(unranked).panels[0].alt


def test_a_best_seat_is_named_only_if_the_games_can_tell():
    plain = {"method": "simulation", "games": 2000, "workers": 1}
    for seed in range(5):
        assert "cannot tell which seat" in told(NEARLY_FAIR, 30, seed=seed, **plain)["Fairness"]
        gap = seat_gap(gm.analyze(NEARLY_FAIR, 30, method="simulation", games=2000, seed=seed))
        assert gap.low <= seat_gap(gm.analyze(NEARLY_FAIR, 30)).value <= gap.high
    text = told([NEARLY_FAIR | {"dice": [[0, 1]]}, POND, POND | {"title": "Twin"}], 3, **GUIDED)
    assert "Whoever throws first has the best chance in" in text["Fairness"]
    assert "The longest is Pond" in text["Length"] and "cannot tell which" in text["Length"]


def test_plain_games_draw_one_seed_for_the_whole_study():
    first, second = (gm.impact(POND, method="simulation", games=50, workers=1) for _ in range(2))
    assert {row.result.seed for row in first.rows} == {first.baseline.seed} != {second.baseline.seed}
    assert gm.impact(POND, method="simulation", games=50, seed=first.baseline.seed, workers=1) == first


def test_many_rows_of_five_players_start_no_proof_and_warn_once(monkeypatch):
    monkeypatch.setattr(MatrixFreeSolver, "_reachable_states", None)
    monkeypatch.setattr("goose_markov.runtime.machine.free_memory", lambda: 10**12)
    sweep = gm.sweep("laurie", {"ante": range(4)}, 5, games=100, workers=1)
    assert {row.result.solver for row in sweep.rows} == {"guided"}
    assert len(sweep.warnings) == 1 and "past what can be solved" in sweep.warnings[0]


def test_warnings_that_differ_only_in_their_numbers_are_given_once():
    endless = {"goal": 10, "dice": [[2, 3]], "overshoot": "stay"}
    sweep = gm.sweep(endless, {"goal": [10, 11, 12]}, 1, method="simulation", games=30, seed=1, workers=1)
    assert len({row.result.warnings for row in sweep.rows}) > 1 == len(sweep.warnings)


def test_guided_rows_do_not_depend_on_the_workers():
    alone, shared = (gm.impact(WELLS, 3, **GUIDED | {"workers": workers}) for workers in (1, 2))
    assert shared.to_dict() == alone.to_dict()


def resumed(out, then, now, grid=(1, 2), later_grid=(1, 2, 3)):
    with mock.patch.object(Journal, "discard"):
        gm.sweep(POND, {"ante": grid}, 3, out=out, **then)
    return gm.sweep(POND, {"ante": later_grid}, 3, out=out, **now)


def test_a_resumed_sweep_has_the_rows_and_the_differences_of_a_fresh_one(tmp_path):
    again, fresh = resumed(tmp_path / "a.json", GUIDED, GUIDED), gm.sweep(POND, {"ante": [1, 2, 3]}, 3, **GUIDED)
    assert (again.resumed, again) == (2, fresh)
    changes = [gm.difference(*(row.result.stakes.net[0] for row in each.rows[1:])) for each in (again, fresh)]
    assert changes[0] == changes[1] and changes[0].scatter


def test_a_resumed_sweep_goes_on_with_the_seed_that_it_drew(tmp_path):
    plain = {"method": "simulation", "games": 50, "workers": 1}
    again = resumed(tmp_path / "a.json", plain, plain)
    assert again.resumed == 2 and len({row.result.seed for row in again.rows}) == 1 and not again.warnings


@pytest.mark.parametrize("now", [{"method": "simulation"}, {"method": "auto"}, {"seed": 1}, {"games": 2001}], ids=str)
def test_guided_rows_answer_no_other_request(tmp_path, now):
    assert resumed(tmp_path / "a.json", GUIDED, GUIDED | now).resumed == 0


def test_guided_rows_are_played_again_if_their_share_of_the_steps_has_changed(tmp_path, monkeypatch):
    monkeypatch.setattr("goose_markov.study.effort._BUDGETS", 1e-4)
    monkeypatch.setattr("goose_markov.study.effort._LEAST_BUDGET", 2e-5)
    options = {"method": "guided", "workers": 1}
    small = resumed(tmp_path / "a.json", options, options)
    large = resumed(tmp_path / "b.json", options, options, range(6), range(7))
    assert (small.resumed, large.resumed) == (0, 6)
    assert small.rows[0].result.games > large.rows[0].result.games


def test_rows_that_an_earlier_release_gave_seeds_of_their_own_are_kept_with_a_warning(tmp_path):
    plain = {"method": "simulation", "games": 50}
    results = [gm.analyze(gm.load(POND, ante=ante), seed=ante, **plain).to_dict() for ante in (1, 2)]
    lines = [{"journal": "goose-markov sweep"}, *({"cell": "old", "result": each, "reason": None} for each in results)]
    (tmp_path / "a.csv.journal").write_text("".join(json.dumps(line) + "\n" for line in lines))
    sweep = gm.sweep(POND, {"ante": [1, 2]}, out=tmp_path / "a.csv", **plain)
    assert sweep.resumed == 2 and "a seed of its own" in sweep.warnings[0]


@pytest.mark.parametrize("options", [GUIDED, {}], ids=["guided", "proven"])
def test_a_report_is_whole_where_the_chain_is_not_listed(options, monkeypatch):
    truth = gm.distributions(WELLS, 3)
    monkeypatch.setattr("goose_markov.study.evidence.is_small", lambda board: False)
    comparison = gm.compare(WELLS, 3, **options)
    page = Page(comparison.to_html())
    assert "not worked out" not in page.text and "Not shaded" not in page.text and "plain games" in page.text
    feel = dict(page.table("Changes of lead"))
    value, error = map(float, feel["Changes of lead"].split("±"))
    assert feel["Proven or estimated"] == "estimated" and abs(value - truth.feel.lead_changes.value) <= error
    evidence = comparison._evidence(gm.Monitor())
    (landings,), (spread,) = evidence.landings.values(), evidence.spreads.values()
    assert landings.players == 3 and landings.counts[5] == pytest.approx(truth.landings[5].value, rel=0.1)
    assert spread.quantiles[50][0] <= truth.turns.median <= spread.quantiles[50][1]
    assert not gm.compare(WELLS, 3, method="numeric")._evidence(gm.Monitor()).played
