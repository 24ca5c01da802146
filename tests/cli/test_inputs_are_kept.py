"""No output, and no file beside an output, takes the place of a ruleset that somebody wrote."""

import os
import shutil
from pathlib import Path

import pytest
from every_command import command_lines

import goose_markov as gm
from goose_markov.rules.loading import documents

BOARD = "goal = 6\ndice = [2]\n"
REFUSAL = "would overwrite the input"
COMMANDS = {
    "simulate": ["--games", 5],
    "export": ["--format", "dot"],
    "sweep": ["--vary", "ante=0,1", "--workers", 1],
    "compare": ["--workers", 1],
}


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def linked(make):
    make("rules.csv", "link.csv")
    return "link.csv"


def through_a_linked_folder():
    os.symlink(".", "here")
    return "here/rules.csv"


SPELLINGS = {
    "plain": lambda: "rules.csv",
    "absolute": lambda: os.path.abspath("rules.csv"),
    "through a missing folder": lambda: "missing/../rules.csv",
    "through a linked folder": through_a_linked_folder,
    "symbolic link": lambda: linked(os.symlink),
    "hard link": lambda: linked(os.link),
}


@pytest.mark.parametrize("ruleset", ["./rules.csv", "grandchild.toml"])
@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_writes_over_a_ruleset_or_its_parent(cli, write, command, spelling, ruleset):
    board = write(BOARD, "rules.csv")  # an ending that every command accepts for its output
    write('extends = "./rules.csv"', "child.toml")
    write('extends = "child.toml"', "grandchild.toml")
    done = cli(command, ruleset, *COMMANDS[command], "--out", SPELLINGS[spelling]())
    assert (done.exit_code, board.read_text()) == (2, BOARD)
    assert REFUSAL in done.stderr


@pytest.mark.parametrize(
    ("side_file", "call"),
    [
        ("out.labels.csv", lambda rules: gm.export(rules, "out.mtx", format="mtx")),
        ("out.csv.journal", lambda rules: gm.sweep(rules, {"ante": [0]}, out="out.csv")),
        ("out-figures/length-1.svg", lambda rules: gm.compare(rules).save("out.md")),
        ("out.csv", lambda rules: gm.simulate(rules, games=5).to_csv("out.csv")),
        ("out.json", lambda rules: gm.compare([{"goal": 3, "dice": [2]}, rules]).save("out.json")),
    ],
)
@pytest.mark.parametrize("given", [Path, lambda path: gm.load(gm.load(path), ante=1), lambda p: {"extends": str(p)}])
def test_the_library_keeps_its_inputs_from_side_files_too(write, tmp_path, side_file, call, given):
    board = write(BOARD, side_file)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(gm.GooseError, match=REFUSAL):
        call(given(board))
    assert (board.read_text(), sorted(tmp_path.rglob("*"))) == (BOARD, before)


def test_a_ruleset_that_is_compared_but_unplayable_is_kept(cli, write):
    board = write("goal = 6\n", "rules.json")
    assert (cli("compare", board, "--out", board).exit_code, board.read_text()) == (2, "goal = 6\n")


def test_a_shipped_ruleset_is_kept(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_SHIPPED", shutil.copytree(documents._SHIPPED, tmp_path / "shipped"))
    assert REFUSAL in cli("export", "laurie", "--format", "dot", "--out", "shipped/laurie.toml").stderr


def test_force_does_not_let_an_output_replace_the_input(cli, write):
    board = write(BOARD)
    assert REFUSAL in cli("simulate", board, "--out", board, "--force").stderr


def test_every_output_replaces_its_like_but_a_ruleset_only_by_force(cli, write, tmp_path):
    lines = [line for line in command_lines(write(BOARD), tmp_path) if "--out" in line]
    for line in [*lines, ["sweep", "board.toml", *COMMANDS["sweep"], "--out", tmp_path / "grid.csv"]]:
        out = line[line.index("--out") + 1]
        out.write_text("# Mine\n" + BOARD)
        refused = cli(*line)
        assert (refused.exit_code, "--force" in refused.stderr, out.read_text()) == (2, True, "# Mine\n" + BOARD), line
        assert [cli(*line, "--force").exit_code, cli(*line).exit_code] == [0, 0], line


@pytest.mark.parametrize(
    "content",
    [BOARD, 'extends = "laurie"', 'title = "Only begun', "oops\n[squares]\n", BOARD.encode("utf-16"), b"goal = 6\r\n"],
)
def test_a_ruleset_is_kept_whatever_its_state(write, content):
    mine = write(content, "mine.toml")
    with pytest.raises(gm.GooseError, match="holds a ruleset"):
        gm.simulate("laurie", games=5).to_csv(mine)


@pytest.mark.parametrize("command", ["simulate", "export"])
def test_another_output_is_replaced_though_it_is_named_like_a_ruleset(cli, command):
    assert [cli(command, "laurie", *COMMANDS[command], "--out", "out.toml").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("edit", [('title = "', 'title = "My '), ("goal = 6", "goal = 6 # Short is best")])
def test_a_redesign_is_replaced_only_until_it_is_edited(cli, write, edit):
    line, new = ["design", write(BOARD), "--want", "turns>=1", "--out", "new.toml"], Path("new.toml")
    assert [cli(*line).exit_code for _ in range(2)] == [0, 0]
    new.write_text(edited := new.read_text().replace(*edit))
    assert (cli(*line).exit_code, new.read_text()) == (2, edited)
