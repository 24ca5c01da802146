"""The examples in the README and the manual run, page by page, each page in an empty folder.

Python blocks run as one session, and so does each `goose-markov` line of a shell block, with `# exits with N` where it
should fail. A block whose first line is `# file: NAME` is saved under that name instead.

Each line of an `output` block must have been printed by the page's examples. On the pages that teach by figures, so
must every decimal and percentage in the prose, to the digits given.
"""

import re
import shlex
from pathlib import Path

import pytest

import goose_markov as gm
from goose_markov.cli.app import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TEACHING_BY_FIGURES = ("tutorial", "balance-a-board", "weigh-readings", "check-a-simulator", "cookbook")


def examples(page):
    return re.findall(
        r"^```(python|sh|toml|output)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def shown_lines(block):
    """With single spaces, and without rules and gaps."""
    return [f" {' '.join(line.split())} " for line in block.splitlines() if line.strip("-. ")]


def unprinted_figures(text, printed):
    prose = re.sub(r"Python [0-9.]+|```.*?```|`[^`]*`|\]\([^)]*\)", "", text, flags=re.DOTALL)
    numbers = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", printed.replace(",", ""))]

    def is_printed(figure):
        digits, scales = figure.removesuffix("%"), (1, 100) if figure.endswith("%") else (1,)
        half = 0.5001 * 10 ** -len(digits.partition(".")[2])
        return any(abs(number * scale - float(digits)) <= half for number in numbers for scale in scales)

    return [figure for figure in re.findall(r"(?<![\w.])(?:\d+\.\d+%?|\d+%)", prose) if not is_printed(figure)]


@pytest.mark.filterwarnings("ignore::goose_markov.errors.GooseWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.stem)
def test_examples(page, cli, importable, monkeypatch, capsys):
    monkeypatch.chdir(importable)
    session, printed = {}, ""
    for language, code in examples(page):
        if saved := re.match(r"# file: (\S+)", code):
            Path(saved[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(compile(code, str(page), "exec"), session)
            printed += capsys.readouterr().out
        elif language == "output":
            assert [line for line in shown_lines(code) if line not in f" {' '.join(printed.split())} "] == []
        elif language == "sh":
            for line in re.findall(r"^goose-markov .*", code.replace("\\\n", " "), re.MULTILINE):
                words = shlex.split(line, comments=True)[1:]
                words, saved_as = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
                result = cli(*words)
                status = re.search(r"# exits with (\d+)", line)
                assert result.exit_code == (int(status[1]) if status else 0), f"{line}\n{result.output}"
                if saved_as:
                    Path(saved_as).write_text(result.stdout, encoding="utf-8")
                printed += result.stdout
    if page.stem in TEACHING_BY_FIGURES:
        assert unprinted_figures(page.read_text("utf-8"), printed) == []


def test_the_readmes_results(cli):
    commands = [(command, name) for command in ("analyze", "distributions") for name in ("laurie", "french-kings")]
    printed = "".join(cli(*line).stdout for line in [*commands, ("analyze", "laurie@overshoot=bounce")])
    results = (ROOT / "README.md").read_text("utf-8").partition("## Results")[2].partition("On two cores")[0]
    assert "0.501998" in results and unprinted_figures(results, printed) == []


def test_a_wrong_figure_would_be_found():
    assert unprinted_figures("It takes 50.9 turns or 51.9, and 22% or 23% jam.", "50.93 0.2215") == ["51.9", "23%"]


def test_five_players_are_promised_only_with_the_tolerance_that_they_need():
    for page in PAGES:
        for promise in re.findall(r"16 GB.{0,40}", page.read_text("utf-8"), re.DOTALL):
            assert "--tolerance 1e-6" in promise, page


def test_the_reference_lists_every_command_and_public_name():
    commands, library = ((ROOT / "docs" / "reference" / f"{name}.md").read_text("utf-8") for name in ("cli", "library"))
    assert [name for name in COMMANDS if f"`{name}`" not in commands] == []
    assert [name for name in gm.__all__ if not re.search(rf"`(gm\.)?{name}\b", library)] == []
