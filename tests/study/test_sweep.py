import csv
import io
import itertools
import json
import os
import signal
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from parallel_jobs import until

import goose_markov as gm
from goose_markov.runtime import machine, processes
from goose_markov.study import runner as study_runner

LANE = 'goal = 4\ndice = [[1]]\n[squares]\n1 = { pay = 1 }\n2 = { name = "Inn" }'
"""One player lands on each square in turn."""
GRID = {"squares.2.wait": range(5), "squares.3.goto": [3, 9]}


@pytest.fixture
def lane(write):
    return write(LANE)


@pytest.fixture
def analysed(monkeypatch):
    """The labels analysed in this process. Setting `stop_at` interrupts the sweep once that many are done."""

    class Log(list):
        stop_at = None

    log, original = Log(), study_runner._Analyser.__call__

    def analyze_variant(analyser, variant):
        if len(log) == log.stop_at:
            log.stop_at = None
            raise KeyboardInterrupt
        log.append(variant.label)
        return original(analyser, variant)

    monkeypatch.setenv("GOOSE_MARKOV_THREADS", "1")
    monkeypatch.setattr(study_runner._Analyser, "__call__", analyze_variant)
    return log


def interrupted(analysed, lane, out, after=4):
    analysed.stop_at = after
    with pytest.raises(KeyboardInterrupt):
        gm.sweep(lane, GRID, 1, out=out)
    return out.with_name(out.name + ".journal")


def rows_of(done):
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)["rows"]


def test_a_grid_by_hand_with_the_last_key_changing_fastest(lane):
    result = gm.sweep(
        lane, {"squares.2.wait": [0, 3], "squares.1.pay": (0.1, "3/2"), "ante": np.arange(2)}, 1, exact=True
    )
    cells = list(itertools.product([0, 3], [0.1, "3/2"], [0, 1]))
    assert [tuple(row.values.values()) for row in result.rows] == cells
    assert [(row.result.length.turns.exact, row.result.stakes.pot.exact) for row in result.rows] == [
        (4 + wait, Fraction(str(pay)) + ante) for wait, pay, ante in cells
    ]
    assert result.rows[-1].label == "squares.2.wait=3 squares.1.pay=3/2 ante=1"
    assert result.to_rows()[0]["pot_exact"] == "1/10"


def test_each_cell_is_what_analyze_gives(cli):
    shared = ("--ante", 2, "--set", "squares.42.goto=5", "--reading", "well=miss-one", "--fine-scale", 3, "--json")
    rows = rows_of(cli("sweep", "laurie", "--vary", "players=1..2", "--vary", "squares.42.goto=30..31", *shared))
    for row, (players, goto) in zip(rows, itertools.product([1, 2], [30, 31]), strict=True):
        alone = cli("analyze", "laurie", "-p", players, *shared, "--set", f"squares.42.goto={goto}")
        assert row["result"] == json.loads(alone.stdout)


def test_readings_and_the_fine_scale_can_be_varied(cli):
    rows = rows_of(
        cli("sweep", "french-kings", "-p", 1, "--vary", "readings.garden=39,30", "--vary", "fine-scale=0,2", "--json")
    )
    rules = gm.load("french-kings@garden=30", fine_scale=2)
    assert rows[3]["result"] == gm.analyze(rules, 1).to_dict()
    assert rows[0]["result"]["stakes"]["pot"]["value"] == 1


def test_a_varied_key_marks_the_reading_that_it_overwrites():
    words = str(gm.sweep("laurie", {"overshoot": ["restart", "stay"]}, 1)).split()
    assert words[words.index("overshoot=restart") + 1] == "(overwritten),"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("dice=[6],[6,6],[[1,2],3]", [[6], [6, 6], [[1, 2], 3]]),
        ("squares.2={pay=1,wait=2}, {again=true}", [{"pay": 1, "wait": 2}, {"again": True}]),
        ("squares.2.wait=0..2, 7,relief", [0, 1, 2, 7, "relief"]),
        ("""squares.2.name="a,\\"]",'b..c,',King's,Queen's""", ['a,"]', "b..c,", "King's", "Queen's"]),
        ("ante=0.1,3/2,2..2,0.12345678901234567890123", [0.1, "3/2", 2, "0.12345678901234567890123"]),
        ("geese.repeat=true,false", [True, False]),
    ],
)
def test_the_values_of_vary(cli, lane, text, values):
    rows = rows_of(cli("sweep", lane, "--vary", text, "--json"))
    assert [row["values"] for row in rows] == [{text.partition("=")[0]: value} for value in values]
    assert {row["status"] for row in rows} == {"ok"}


def test_an_unplayable_cell_is_a_row(cli):
    vary = ("--vary", "geese.after_bounce=forward,ignore", "--vary", "squares.19.wait=1,101,nan,1979-05-27")
    rows = rows_of(cli("sweep", "french-kings", "-p", 1, *vary, "--json"))
    assert [row["status"] == "ok" for row in rows] == [False] * 4 + [True] + [False] * 3
    assert "never comes to rest" in rows[0]["reason"] and "limit of 100" in rows[5]["reason"]


def test_a_grid_with_no_playable_cell_warns(lane):
    with pytest.warns(gm.GooseWarning, match="no cell is playable"):
        result = gm.sweep(lane, {"squares.2.goto": [8, 9]})
    assert "goto = 9: off the board" in str(result)


def test_a_cell_too_large_for_its_method(cli, analysed):
    done = cli("sweep", "laurie", "--vary", "players=4,1", "--exact", "--json")
    large, small = rows_of(done)
    assert large["too_large"] and "--method numeric" in large["reason"] and small["status"] == "ok"
    assert "warning: players=4: no result" in done.stderr
    analysed.clear()
    done = cli("sweep", "laurie", "--vary", "ante=1..500", "--exact", "-p", 4)
    assert (done.exit_code, done.stdout, analysed) == (3, "", ["ante=1"])


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("squares.42.got=1..3", 2, "Did you mean 'goto'"),
        ("player=1..3", 2, "Did you mean 'players'"),
        ("extends=oca", 2, "cannot be varied"),
        ("squares.420.goto=1..3", 2, "off the board"),
        ("squares.maze.goto=1..3", 2, "not a square's number"),
        ("overshoot=bonce,stai", 2, "Did you mean 'bounce'"),
        ("dice=6,8", 2, "such as [6, 6]"),
        ("dice=[6,6", 2, "brackets"),
        ("readings.wel=miss-one", 2, "Did you mean 'well'"),
        ("readings.well=miss-two,dry", 2, "no such choice"),
        ("fine_scale=-1", 2, "never negative"),
        ("ante=40..20", 2, "is empty"),
        ("ante=0.5..2", 2, "not a range"),
        ("ante=1,,2", 2, "a value is missing"),
        ("ante", 2, "KEY=VALUES"),
        ("players=0..2", 2, "players = 0"),
        ("players=1,2 --players 2", 2, "both given and varied"),
        ("ante=1 --vary ante=2", 2, "given twice"),
        ("squares.6={pay=1} --vary squares.6.pay=2", 2, "both vary squares.6.pay"),
        ("ante=1 --out grid.xlsx", 2, ".csv or .json"),
        ("ante=1 --out no/such/folder/grid.csv", 2, "cannot write"),
        ("ante=1 --tolerance 2", 2, "tolerance"),
        (f"ante=0..{10**30}", 3, "about 1.0e30 cells, and the limit is 100,000"),
        ("ante=1..1000 --vary goal=100..200", 3, "101,000 cells"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_work(cli, analysed, arguments, status, words):
    done = cli("sweep", "laurie", "--vary", *arguments.split())
    assert (done.exit_code, done.stdout, analysed) == (status, "", [])
    assert words in done.stderr


@pytest.mark.parametrize(
    "vary",
    [{}, ["ante"], {"ante": 1}, {"ante": "1..3"}, {"ante": []}, {"ante": range(10**30)}, {"ante": itertools.count()}],
)
def test_the_library_refuses_what_is_no_grid(vary):
    with pytest.raises(gm.GooseError, match=r"vary|grid"):
        gm.sweep("laurie", vary)


def test_csv_has_a_column_for_every_seat_and_cause(cli, lane):
    vary = ("--vary", "players=1,2", "--vary", "squares.3={pay=2},{goto=0}", "--vary", "squares.2.name==SUM(A1)")
    table = list(csv.DictReader(io.StringIO(cli("sweep", lane, *vary, "--csv").stdout)))
    assert [(row["turns"], row["win_2"], row["by_cause_3"]) for row in table] == [
        ("4.0", "", "2.0"),
        ("inf", "", "0.0"),
        ("7.0", "0.0", "4.0"),
        ("inf", "0.0", "0.0"),
    ]
    assert (table[0]["squares.3"], table[0]["squares.2.name"]) == ("{ pay = 2 }", "'=SUM(A1)")


def test_processes_give_the_serial_rows():
    vary = {"squares.42.goto": range(60, 66)}
    assert gm.sweep("laurie", vary, 1, exact=True, workers=2) == gm.sweep("laurie", vary, 1, exact=True, workers=1)


def test_four_player_cells_are_kept_from_sharing_a_small_memory(monkeypatch):
    needs = {}

    def submit(self, item, memory):
        needs[item.players] = memory > self._share

    monkeypatch.setattr(machine, "free_memory", lambda: 10**9)
    monkeypatch.setattr(processes.Processes, "submit", submit)
    solved = gm.analyze("laurie", 1)
    monkeypatch.setattr(study_runner.CompiledBoard, "analysis", lambda *_: solved)
    gm.sweep("laurie", {"players": range(1, 6)}, method="numeric", workers=2)
    assert needs == {1: False, 2: False, 3: False, 4: True, 5: True}


@pytest.mark.parametrize("name", ["grid.csv", "grid.json"])
def test_an_interrupted_sweep_resumes_and_the_old_output_stays_until_then(analysed, lane, write, name):
    out = write("old", name)
    journal = interrupted(analysed, lane, out)
    assert out.read_text() == "old"
    resumed = gm.sweep(lane, GRID, 1, out=out)
    assert analysed == [row.label for row in resumed.rows]
    assert resumed.resumed == 4 and not journal.exists()
    text = out.read_text()
    assert gm.sweep(lane, GRID, 1, out=out) == resumed
    assert out.read_text() == text != "old"


def test_a_torn_last_line_costs_one_cell_and_spoils_no_other(analysed, lane, tmp_path):
    out = tmp_path / "grid.json"
    journal = interrupted(analysed, lane, out)
    journal.write_bytes(journal.read_bytes()[:-20])
    interrupted(analysed, lane, out, after=6)
    assert gm.sweep(lane, GRID, 1, out=out).resumed == 5
    assert json.loads(out.read_text()) == gm.sweep(lane, GRID, 1).to_dict()


@pytest.mark.parametrize("change", ["file", "players", "method", "override"])
def test_saved_cells_are_not_taken_for_another_sweep(analysed, lane, tmp_path, change):
    out = tmp_path / "grid.csv"
    interrupted(analysed, lane, out)
    if change == "file":
        lane.write_text(LANE.replace("pay = 1", "pay = 2"))
    rules = gm.load(lane, ante=1 if change == "override" else None)
    assert gm.sweep(rules, GRID, 1 + (change == "players"), out=out, exact=change == "method").resumed == 0


def test_a_grid_may_change_between_runs(analysed, lane, tmp_path):
    interrupted(analysed, lane, tmp_path / "grid.csv")
    wider = GRID | {"squares.2.wait": [7, 1, 0]}
    result = gm.sweep(lane, wider, 1, out=tmp_path / "grid.csv")
    assert result.resumed == 4 and result == gm.sweep(lane, wider, 1)


def test_another_file_in_the_journals_place_is_left_alone(lane, write, tmp_path):
    diary = write("{\nmy notes", "grid.csv.journal")
    with pytest.raises(gm.GooseError, match="in the way"):
        gm.sweep(lane, GRID, out=tmp_path / "grid.csv")
    assert diary.read_text() == "{\nmy notes"


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_the_command_resumes_after_ctrl_c_and_after_a_kill(cli, tmp_path):
    out, journal = tmp_path / "grid.csv", tmp_path / "grid.csv.journal"
    arguments = ["sweep", "laurie", "-p", "1", "--vary", "squares.42.goto=1..40", "--vary", "ante=0..2"]
    program = "import signal; signal.signal(2, signal.default_int_handler); import goose_markov.cli.app as a; a.main()"

    def saved():
        return journal.read_bytes().count(b"\n") - 1 if journal.exists() else 0

    def stop_with(how):
        before = saved()
        command = [sys.executable, "-c", program, *arguments, "--out", out, "--workers", "2"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
            until(lambda: saved() > before)
            os.killpg(run.pid, how)
            said = run.communicate(timeout=60)[1]
        assert "Traceback" not in said and not out.exists()
        return run.returncode, said

    status, said = stop_with(signal.SIGINT)
    assert status == 130 and "Run the same command" in said
    stop_with(signal.SIGKILL)
    kept = saved()
    assert f"{kept} of them from an interrupted run" in cli(*arguments, "--out", out, "--workers", 1).stderr
    assert out.read_text() == cli(*arguments, "--csv", "--workers", 1).stdout
