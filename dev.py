#!/usr/bin/env python3
"""Run goose-markov or its tests from a fresh clone. The first use makes a virtual environment in .venv.

python3 dev.py analyze laurie --exact   any goose-markov command
python3 dev.py test [PYTEST OPTIONS]    the tests
python3 dev.py setup [GROUP ...]        only install, with groups or extras: test, check, dask, storm
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def step(*command: object) -> None:
    if subprocess.run([str(word) for word in command], stdout=sys.stderr).returncode:
        sys.exit("dev.py: set-up failed; the reason is above. It needs Python's venv and pip modules, and a network.")


def install(groups: list[str]) -> None:
    """Install the project and the named groups, unless that was done for this pyproject.toml in this place."""
    import tomllib

    text = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(text)
    known = {**project["project"]["optional-dependencies"], **project["dependency-groups"]}
    if unknown := set(groups) - set(known):
        sys.exit(f"dev.py: no group called {unknown.pop()}. Choose from: {', '.join(known)}.")
    digest = hashlib.sha256(f"{ROOT}{text}".encode()).hexdigest()[:16]
    stamps = [VENV / f"{group}-{digest}.installed" for group in ("project", *groups)]
    if PYTHON.exists() and all(stamp.exists() for stamp in stamps):
        return
    print("Setting up .venv, which takes a minute or two the first time.", file=sys.stderr)
    if not (PYTHON.exists() and stamps[0].exists()):
        step(sys.executable, "-m", "venv", VENV)
    requirements = [requirement for group in groups for requirement in known[group]]
    step(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", ROOT, *requirements)
    step(PYTHON, "-m", "compileall", "-q", ROOT / "goose_markov")  # as pip does, but not for an editable install
    for stamp in stamps:
        stamp.touch()


def run(*arguments: str) -> None:
    if os.name == "posix":
        os.execv(PYTHON, [str(PYTHON), *arguments])
    # Ctrl-C reaches the child too, which may have work to save. If it interrupted this process, that would kill it.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    sys.exit(subprocess.run([str(PYTHON), *arguments]).returncode)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dev.py: goose-markov needs Python 3.11 or later.")
    command, *rest = sys.argv[1:] or [sys.exit(__doc__)]
    if command == "setup":
        install(rest)
    elif command == "test":
        install(["test"])
        os.chdir(ROOT)
        run("-m", "pytest", "-q", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *rest)
    else:
        install([])
        run("-m", "goose_markov", command, *rest)


if __name__ == "__main__":
    main()
