"""`compare` as a library call and a command: its rows, its findings, and what it refuses."""

import csv
import json
import subprocess
import sys

import pytest
from compared import ENDLESS, HOSTILE, OFF_BOARD, POND, WELLS, Page

import goose_markov as gm
from goose_markov.report.comparison.findings import findings
from goose_markov.report.comparison.games import named_games, short_names

SMALL = 'goal = 6\ndice = [2]\n[squares]\n3 = { name = "=1+1", pay = 1 }\n'


def found(rulesets, players=2, **options):
    comparison = gm.compare(rulesets, players, workers=1, **options)
    return dict(findings(named_games(comparison), comparison.players))


def test_rows_are_the_analyses_of_each_ruleset_at_each_table():
    comparison = gm.compare([POND, gm.load(WELLS)], [1, 2], exact=True, workers=1)
    expected = [gm.analyze(board, players, exact=True) for board in (POND, WELLS) for players in (1, 2)]
    assert [row.result for row in comparison.rows] == expected
    data = json.loads(comparison.to_json())
    assert data["format"] == 1
    assert [gm.Analysis.from_json(row["result"]) for row in data["rows"]] == expected
    assert len({row["label"] for row in data["rows"]}) == 4
    frame = comparison.to_frame()
    assert list(frame["turns"]) == [result.length.turns.value for result in expected]
    assert list(frame["players"]) == [1, 2, 1, 2]
    header, *rows = Page(comparison._repr_html_()).tables[1]
    for row, result in zip(rows, expected[1::2], strict=True):
        cells = dict(zip(header, row, strict=True))
        assert cells["Seat 2 wins"] == f"{result.win[1].value:.2%}"
        assert (cells["Rounds"], cells["Pot"]) == (
            f"{result.length.rounds.value:.1f}",
            f"{result.stakes.pot.value:.2f}",
        )


@pytest.mark.parametrize(("rulesets", "players"), [([], 2), (POND, []), (POND, 0), (POND, "2"), ([3], 2), (None, 2)])
def test_bad_arguments_are_refused(rulesets, players):
    with pytest.raises(gm.GooseError):
        gm.compare(rulesets, players)


def test_findings_name_the_longer_fairer_and_dearer_game_and_the_one_that_jams():
    pond, wells = gm.analyze(POND), gm.analyze(WELLS)
    assert pond.length.turns.value > wells.length.turns.value
    assert abs(pond.win[0].value - pond.win[1].value) > abs(wells.win[0].value - wells.win[1].value)
    for order in ([POND, WELLS], [WELLS, POND]):
        text = found(order)
        assert text["Length"].startswith(f"Pond is the longer: a game lasts {pond.length.turns.value:.1f} turns")
        assert text["Fairness"].startswith("Wells is the fairer")
        assert text["Stakes"].startswith(f"Pond is the dearer: the pot comes to {pond.stakes.pot.value:.2f}")
        assert text["Jams"].startswith("Wells can jam")
        assert text["Jams"].endswith(f"{wells.deadlock.value:.1%} of games. Pond cannot jam.")


@pytest.mark.parametrize("options", [{}, {"exact": True}, {"method": "simulation", "games": 300}])
def test_findings_rank_no_game_above_its_equal(options):
    text = " ".join(found([POND, POND | {"title": "Twin"}], [2, 1], **options).values())
    assert not any(word in text for word in ("longer", "fairer", "dearer"))


def test_a_simulation_neither_ranks_within_its_interval_nor_rules_out_a_jam():
    near = POND | {"title": "Near", "ante": 1.01}
    assert found([POND, near])["Stakes"].startswith("Near is the dearer")
    text = found([POND, near], method="simulation", games=300)
    assert "too close to tell apart" in text["Stakes"]
    assert "cannot" not in text["Jams"]


def test_findings_on_odd_games():
    text = found([ENDLESS, POND, WELLS, OFF_BOARD])
    assert "Of those that can be ranked, Pond is the longer" in text["Length"]
    assert "no average for Endless" in text["Length"]
    assert "Endless can go on for ever" in text["Endless play"]
    assert "Nothing is paid in Endless" in text["Stakes"]
    assert text["Unplayable"].startswith("Broken")
    assert found(ENDLESS, 1)["Fairness"] == "With one player, no seat has an advantage."
    assert found({"title": "Still", "goal": 3, "dice": [[0]]})["Fairness"] == "Nobody can win Still."
    assert list(found(OFF_BOARD)) == ["Unplayable"]


def test_rulesets_with_one_title_are_told_apart(write):
    paths = [write('title = "Same (old)"\n' + SMALL, f"{folder}/board.toml") for folder in "ab"]
    rulesets = [*paths, paths[0], POND, gm.load(POND, readings={"end": "bounce"}), POND, POND | {"title": "Pond, new"}]
    comparison = gm.compare(rulesets, 1, workers=1)
    names = short_names(comparison._rulesets)
    assert len(set(names)) == len({row.label for row in comparison.rows}) == len(rulesets)
    assert names[4] == "Pond (another reading)"


def test_a_chosen_reading_is_part_of_the_name():
    """Or else the report would say of the print what holds for one reading of it."""
    comparison = gm.compare(["laurie@overshoot=bounce", "french-kings@eagle-after-bounce=forward"], 1, workers=1)
    assert short_names(comparison._rulesets) == [
        "Game of the Golden Goose (another reading)",
        "French Kings Game (another reading)",
    ]


def test_the_command_prints_a_table_json_and_csv(cli, write, tmp_path):
    path = write(f"title = '={HOSTILE}'\n{SMALL}")
    assert f"{gm.analyze(path, 3).length.turns.value:.1f}" in cli("compare", path, "--players", "2,3").stdout
    rows = json.loads(cli("compare", path, "-p", "1..2", "--json").stdout)["rows"]
    assert [(row["players"], row["status"]) for row in rows] == [(1, "ok"), (2, "ok")]
    assert cli("compare", path, "--out", tmp_path / "rows.csv").exit_code == 0
    text = (tmp_path / "rows.csv").read_text()
    assert text == cli("compare", path, "--csv").stdout
    (row,) = csv.DictReader(text.splitlines())
    assert row["title"] == f"'={HOSTILE}"
    assert float(row["pot"]) == gm.analyze(path).stakes.pot.value


def test_a_reading_or_an_unset_applies_to_the_rulesets_that_have_it(cli):
    options = ["--reading", "garden=30", "--unset", "opening", "--ante", "3", "-p", "1", "--json"]
    laurie, kings = json.loads(cli("compare", "laurie", "french-kings", *options).stdout)["rows"]
    assert laurie["result"]["rules_hash"] == gm.load("laurie", ante=3).hash
    assert kings["result"]["rules_hash"] == gm.load("french-kings@garden=30", unset=["opening"], ante=3).hash


def test_an_unplayable_ruleset_gets_its_reason_and_the_rest_is_made(cli):
    result = cli("compare", "french-kings@eagle-after-bounce=forward", "laurie", "-p", "1", "--json")
    refused, fine = json.loads(result.stdout)["rows"]
    assert (result.exit_code, refused["status"], fine["status"]) == (0, "unplayable", "ok")
    assert "never comes to rest" in refused["reason"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lauri"], "Did you mean 'laurie'"),
        (["missing.toml"], "cannot read missing.toml"),
        (["laurie@wel=miss-one"], "Did you mean 'well'"),
        (["laurie@well=none"], "no choice 'none'"),
        (["--reading", "garden=30"], "no ruleset here has this reading"),
        (["--unset", "opening"], "no ruleset here has this key"),
        (["--set", "gaol=3"], "Did you mean 'goal'"),
        (["--ante", "-1"], "never negative"),
        (["--players", "2,,3"], "as in 2 or 2,3,4"),
        (["--players", "2..101"], "limit of 100"),
        (["--out", "report.pdf"], "End its name in .html"),
        (["--out", "no/such/folder/report.html"], "cannot write"),
        (["--out", "taken.md"], "taken-figures is not a folder"),
    ],
)
def test_bad_input_is_refused_before_the_work(cli, monkeypatch, tmp_path, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("goose_markov.study.runner.CompiledBoard", None)
    (tmp_path / "taken-figures").touch()
    result = cli("compare", "laurie", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_table_too_large_for_the_method_leaves_the_old_file(cli, write):
    old = write("old", "report.html")
    result = cli("compare", "laurie", "--players", "2,5", "--exact", "--out", old)
    assert (result.exit_code, old.read_text()) == (3, "old")


def test_rows_alone_cost_no_figures_and_no_mixtures(tmp_path):
    program = f"""
import sys, goose_markov as gm
comparison = gm.compare([{POND}, {WELLS}])
str(comparison), comparison._repr_html_(), comparison.save("a.csv"), comparison.save("a.json")
print({{"matplotlib"}} & set(sys.modules), comparison._attribution, comparison._gathered)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "set() None None\n"


@pytest.mark.parametrize(
    ("study", "keyword"),
    [(gm.compare, "scheduler"), (gm.compare, "worker"), (gm.readings, "digits"), (gm.impact, "start")],
)
def test_a_keyword_that_a_study_lacks_is_refused(study, keyword):
    with pytest.raises(TypeError, match=keyword):
        study(POND, **{keyword: None})
