"""What the tests share: the choice of cases, running the command, and writing a ruleset file."""

import os
import subprocess
import sys
from collections import defaultdict

import pytest
import sampling
from typer.testing import CliRunner

from goose_markov.cli.app import app

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--sample", metavar="KEY", default=sampling.current_commit(), help="The commit, by default.")


def is_plain_run(config):
    """Naming a folder, a file or a keyword runs every case, so `python3 dev.py test tests` runs them all."""
    return config.args_source == config.ArgsSource.TESTPATHS and not config.option.keyword


def is_side_path_in_browser(item):
    return "browser" in item.fixturenames and not item.get_closest_marker("firefox")


def pytest_collection_modifyitems(config, items):
    """Keep a plain run short: of a test that is marked `sampled`, or has many seeds, it takes a sample.

    Of each file of browser tests it takes the main paths, which are marked `firefox`, and a sample of the others.
    """
    if not is_plain_run(config):
        return
    by_test = defaultdict(list)
    for item in items:
        by_test[item.nodeid.partition("::" if is_side_path_in_browser(item) else "[")[0]].append(item)
    left_out = set()
    for name, cases in by_test.items():
        key = f"{config.option.sample} {name}"
        if cases[0].get_closest_marker("sampled") or is_side_path_in_browser(cases[0]):
            left_out |= set(cases) - set(sampling.sampled_cases(cases, key))
        elif len(cases) >= sampling.MANY_SEEDS and "seed" in cases[0].fixturenames:
            kept = sampling.sampled_seeds([case.callspec.params["seed"] for case in cases], key)
            left_out |= {case for at, case in enumerate(cases) if at not in kept}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_terminal_summary(terminalreporter, config):
    if is_plain_run(config):
        terminalreporter.write_line(f"To repeat this run: python3 dev.py test --sample={config.option.sample}")


@pytest.fixture
def cli():
    """Run the command in this process. The result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, input=None):
        return CliRunner().invoke(app, [str(argument) for argument in arguments], input=input)

    return run


@pytest.fixture
def process():
    """Run the command as a process of its own, for what depends on imports, pipes or the environment."""

    def run(*arguments, env=None, **options):
        command = [sys.executable, "-m", "goose_markov", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), **options)

    return run


@pytest.fixture
def write(tmp_path):
    """Write a file in the test's folder and give its path."""

    def save(text, name="board.toml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.fixture
def importable(tmp_path, monkeypatch):
    """The test's folder, whose modules can be imported until the test ends, and are then forgotten."""
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)
