"""Output that cannot be written is exit 2 with the cause, and never a bug of ours."""

import os
import subprocess
import sys

import pytest
from every_command import command_lines

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")

BOARD = "goal = 6\ndice = [2]\n"
FULL = "error: cannot write to standard output: No space left on device. Send it somewhere else.\n"


def shell(script, *arguments, unbuffered=""):
    """Run a line of shell, in which "$@" is the program with these arguments."""
    command = ["sh", "-c", script, "sh", sys.executable, "-m", "goose_markov", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONUNBUFFERED": unbuffered})
    return done.returncode, done.stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "line", ["rulesets", "--help", "--version", "show --help", "", "simulate laurie --games 2 --out -"]
)
def test_a_full_disk(line, unbuffered):
    assert shell('"$@" > /dev/full', *line.split(), unbuffered=unbuffered) == (2, FULL)


def test_every_command_that_prints(write, tmp_path):
    write("winner\n1\n2\n", "games.csv")
    lines = {line[0]: line for line in command_lines(write(BOARD), tmp_path) if "--out" not in line}
    for line in [*lines.values(), ["compare", tmp_path / "board.toml"]]:
        status, messages = shell('"$@" > /dev/full', *line)
        assert (status, messages.endswith(FULL)) == (2, True), line


@pytest.mark.parametrize("line", ["simulate laurie --games 2", "export laurie --format dot"])
def test_a_full_device_named_by_out(cli, line):
    done = cli(*line.split(), "--out", "/dev/full")
    assert (done.exit_code, "cannot write /dev/full: No space left" in done.stderr) == (2, True)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_disk_that_fills_part_way_through_the_last_write(tmp_path, unbuffered):
    line = ["simulate", "laurie", "--games", 300, "--out", "-"]
    status, messages = shell(f'ulimit -f 1; "$@" > "{tmp_path}/games.csv"', *line, unbuffered=unbuffered)
    assert (status, "File too large" in messages) == (2, True)


@pytest.mark.parametrize(
    ("script", "ruleset", "status"),
    [('"$@" > /dev/full 2>&1', "laurie", 2), ('"$@" 2> /dev/full', "nothing", 2), ('"$@" >&-', "laurie", 2)],
)
def test_the_status_is_true_when_a_stream_is_closed_or_no_message_can_be_written(script, ruleset, status):
    assert shell(script, "show", ruleset)[0] == status
