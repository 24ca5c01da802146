"""The program as a whole, and `analyze`, `show` and `rulesets`."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import goose_markov as gm
from goose_markov.cli import streams
from goose_markov.cli.app import COMMANDS


def test_the_tables_of_a_board_worked_by_hand(cli, write):
    """Seat 1 wins a pot of 2 at once (1/2), or seat 2 wins 6 on turn 2 (1/4), or seat 1 wins 10 on turn 3 (1/4)."""
    board = write("goal = 2\ndice = [[1, 2]]\novershoot = 'win'\nante = 1\nsquares.1 = { name = 'Toll', pay = 4 }")
    rows = [re.split(r"  +", line) for line in cli("analyze", board).stdout.splitlines()]
    for row in (
        ["Ending", "Probability", "Pays", "Wins", "Nets"],
        ["Seat 1", "0.750000", "3.000000", "3.500000", "+0.500000"],
        ["Seat 2", "0.250000", "2.000000", "1.500000", "-0.500000"],
        ["All games", "1.750", "1.250", "1.750"],
        ["Toll (1)", "3.000000"],
        ["Whole pot", "5.000000"],
    ):
        assert row in rows


def test_deadlock_and_the_pot_that_it_leaves_have_their_rows(cli):
    rows = {
        line.partition("  ")[0]: line.split()[-1] for line in cli("analyze", "french-kings").stdout.splitlines() if line
    }
    assert rows["Deadlock"] == "0.221484"
    assert rows["Unclaimed in deadlock"] == f"{gm.analyze('french-kings').stakes.unclaimed.value:.6f}"


def test_short_fractions_are_whole_and_long_ones_say_where_they_are(cli, write):
    short = cli("analyze", write("goal = 1\ndice = [[0, 1]]"), "--exact").stdout
    assert "2/3" in short
    assert "--json" not in short
    long = cli("analyze", "chutes-and-ladders", "--exact", "--players", 1).stdout
    assert "60 digits over 58" in long
    assert "--json" in long


def test_options_reach_the_rules(cli):
    options = ["--reading", "well=miss-one", "--set", "overshoot=stay", "--set", "dice=[6, 4]", "--unset", "squares.58"]
    options += ["--set", "squares.6.pay=3/2", "--ante", "0.5", "--fine-scale", "2", "--players", "1", "--json"]
    overrides = {"overshoot": "stay", "dice": [6, 4], "squares.6.pay": "3/2"}
    rules = gm.load("laurie@well=miss-one", overrides=overrides, unset=["squares.58"], ante="1/2", fine_scale=2)
    assert gm.Analysis.from_json(cli("analyze", "laurie", *options).stdout) == gm.analyze(rules, 1)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--players", 0], "from 1 to the limit of 100"),
        (["--players", 101], "limit of 100"),
        (["--tolerance", "nan"], "above 0"),
        (["--digits", 0], "digits = 0"),
        (["--method", "numerik"], "Did you mean 'numeric'?"),
        (["--exact", "--method", "numeric"], "contradicts"),
        (["--method", "simulation", "--digits", 3], "proves no digits"),
        (["--exact", "--games", 5], "belong to a simulation"),
        (["--set", "goal"], "KEY=VALUE"),
        (["--set", "dice=[6,"], "not a TOML value"),
        (["--ante", "-1"], "--ante"),
        (["--start", "31,x"], "each seat's square"),
        (["--start", "31,52", "--players", 3], "2 squares for 3 players"),
        (["--start", "63,2"], "is the goal"),
        (["--start", "64,2"], "off the board"),
        (["--start", "14,2"], "is a goose"),
        (["--start", "42,2"], "Use 29"),
        (["--start", "20,20"], "never share"),
        (["--start", "19:2,3"], "at most 19:1"),
        (["--start", "52:0,3"], "always held"),
        (["--start", "52,52", "--reading", "relief=in-place"], "frees whoever is there"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, expected):
    result = cli("analyze", "laurie", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert expected in result.stderr


def test_a_position_that_is_stuck_already():
    result = gm.analyze("french-kings", start="31,52", exact=True)
    assert (result.deadlock.exact, result.length.turns.exact, result.stakes.unclaimed.exact) == (1, 0, 2)


def test_the_opening_position_is_the_default():
    rules = "french-kings@opening=first-throw"
    assert gm.analyze(rules, start=[0, 0]).quantities() == gm.analyze(rules).quantities()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--exact", "--players", 6], "--method simulation"),
        (["--exact", "--players", 3], "--digits"),
        (["--exact", "--players", 4], "--method numeric"),
        (["--method", "numeric", "--players", 100], "--method simulation"),
        (["--exact", "--set", "goal=10000", "--set", "dice=[1000]"], "pairs of a square and a throw"),
        (["--digits", 30, "--players", 4], "--method numeric"),
    ],
)
def test_too_large_exits_with_3_and_names_what_would_work(cli, arguments, remedy):
    result = cli("analyze", "laurie", *arguments)
    assert (result.exit_code, result.stdout) == (3, "")
    assert remedy in result.stderr


def test_free_memory_decides_the_method(cli, monkeypatch):
    monkeypatch.setenv("GOOSE_MARKOV_MEMORY_MB", "200")
    refused = cli("analyze", "laurie", "--players", 4, "--method", "numeric")
    assert refused.exit_code == 3
    assert "0.2 GB are free" in refused.stderr
    simulated = cli("analyze", "laurie", "--players", 4, "--games", 1000, "--json")
    assert json.loads(simulated.stdout)["method"] == "simulation"
    assert "simulated, not calculated" in simulated.stderr


def test_a_bug_exits_with_70(cli, monkeypatch):
    monkeypatch.setattr("goose_markov.cli.show.load", lambda *_, **__: 1 / 0)
    result = cli("show", "laurie")
    assert result.exit_code == 70
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("command", ["analyze", "show", "distributions"])
def test_users_text_cannot_drive_the_terminal(cli, write, command):
    path = write('title = "\\u001b[2J[red]x"\ngoal = 3\ndice = [2]\nsquares.1 = { name = "a\\u0007\\nb", pay = 1 }')
    out = cli(command, path).stdout
    assert "\\x1b[2J[red]x" in out
    assert "a\\x07 b" in out


@pytest.mark.parametrize("name", gm.rulesets())
def test_show_gives_the_resolved_rules(cli, name):
    shown = json.loads(cli("show", name, "--fine-scale", "1/3", "--json").stdout)
    assert gm.load(shown["rules"]).hash == shown["rules_hash"] == gm.load(name, fine_scale="1/3").hash
    words = " ".join(cli("show", name).stdout.split())
    assert all(" ".join(reading.question.split()) in words for reading in gm.load(name).readings.values())


def test_rulesets_lists_each_with_its_readings_and_title(cli):
    words = " ".join(cli("rulesets").stdout.split())
    for rules in map(gm.load, gm.rulesets()):
        origin = f"{rules.date or 'undated'} {rules.tradition} {rules.source_kind}"
        assert f"{rules.name} {origin} {len(rules.readings)} {rules.title}" in words


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(cli, command):
    assert f"goose-markov {command}" in cli(command, "--help").stdout.split("Example")[1]


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["rulesets"], ["show", "french-kings"]])
def test_light_commands_import_no_arithmetic(process, arguments):
    result = process(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    assert (result.returncode, "typer" in imported) == (0, True)
    assert not imported & {"numpy", "scipy", "sympy", "networkx", "numba", "matplotlib", "flint"}


def test_completion_offers_the_rulesets(process):
    words = {"_GOOSE_MARKOV_COMPLETE": "complete_bash", "COMP_WORDS": "goose-markov analyze lau", "COMP_CWORD": "2"}
    assert process(env=words).stdout.split() == ["laurie"]


def test_redirected_output_is_utf_8_whatever_the_code_page(process):
    line = ["sweep", "laurie", "--players", 1, "--vary", "squares.6.name=Brücke→", "--csv"]
    assert "Brücke→" in process(*line, env={"PYTHONIOENCODING": "cp1252"}, encoding="utf-8").stdout


def test_bold_is_written_by_typer_which_knows_the_console_of_windows(cli, monkeypatch):
    written = []
    monkeypatch.setattr("typer.echo", lambda text, file: written.append(text))
    assert (cli("show", "laurie").stdout, "Golden Goose" in written[0]) == ("", True)


def test_a_closed_pipe_as_windows_reports_it(tmp_path, capsys):
    with (tmp_path / "pipe").open("w") as pipe, pytest.raises(SystemExit, match="141"):
        streams._Results(pipe)._fail(OSError(errno.EINVAL, "Invalid argument"))
    assert capsys.readouterr().err == ""


@pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")
class TestProcess:
    COMMAND = (sys.executable, "-m", "goose_markov")

    @pytest.mark.parametrize(("no_color", "bold"), [("", True), ("1", False)])
    def test_colour_only_on_a_terminal_that_wants_it(self, no_color, bold):
        reader, terminal = os.openpty()
        env = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
        subprocess.run([*self.COMMAND, "show", "ganzenbord"], stdout=terminal, env=env, check=True)
        assert (b"\x1b[" in os.read(reader, 1000)) == bold

    def test_an_ascii_terminal(self):
        reader, terminal = os.openpty()
        env = os.environ | {"PYTHONIOENCODING": "ascii"}
        subprocess.run([*self.COMMAND, "show", "kata", "--set", "title=Cárcel"], stdout=terminal, env=env, check=True)
        assert b"C\\xe1rcel" in os.read(reader, 1000)

    def test_sigterm_leaves_no_temporary_file(self, write):
        out = write("old", "games.csv")
        with subprocess.Popen([*self.COMMAND, "simulate", "laurie", "--games", str(10**9), "--out", out]) as run:
            while run.poll() is None and not any(each.stat().st_size > 1000 for each in out.parent.iterdir()):
                time.sleep(0.05)
            run.terminate()
        assert (run.returncode, os.listdir(out.parent), out.read_text()) == (143, ["games.csv"], "old")

    def test_dev_py_lets_its_child_finish_after_ctrl_c_as_on_windows(self):
        child = "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(1); print('saved')"
        script = f"import dev, os, sys; dev.PYTHON, os.name = sys.executable, 'nt'; dev.run('-c', {child!r})"
        default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        root = Path(gm.__file__).parents[1]
        done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, preexec_fn=default)
        assert (done.returncode, done.stdout) == (0, b"saved\n")

    def test_a_closed_pipe_is_no_error_message(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = subprocess.run([*self.COMMAND, "show", "laurie"], stdout=writer, stderr=subprocess.PIPE)
        assert (result.returncode, result.stderr) == (141, b"")

    def test_progress_and_then_ctrl_c(self):
        command = [*self.COMMAND, "analyze", "laurie", "--players", "4"]
        default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=default) as run:
            assert b"so far" in run.stderr.readline()
            run.send_signal(signal.SIGINT)
            out, err = run.communicate()
        assert (run.returncode, out) == (130, b"")
        assert b"Traceback" not in err


def test_the_stated_error_says_that_it_is_relative(cli):
    """A mean of 10^15 has an error far above the one that is stated."""
    arguments = ("analyze", "laurie", "--players", 1, "--ante", "1000000000000000/3")
    stated = re.search(r"at most (\S+), relative for figures above 1", cli(*arguments).stdout)[1]
    pot = json.loads(cli(*arguments, "--json").stdout)["stakes"]["pot"]
    assert pot["error"] / pot["value"] <= float(stated) < pot["error"]


def test_the_last_setting_applies_last(cli):
    settings = ["--set", "squares.6.pay=1", "--set", "squares.6={pay=2}", "--set", "squares.6.pay=3"]
    assert json.loads(cli("show", "laurie", *settings, "--json").stdout)["rules"]["squares"]["6"]["pay"] == 3
