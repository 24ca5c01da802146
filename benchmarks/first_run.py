"""The wait for the compiler after an install, against another checkout.

    python benchmarks/first_run.py OTHER_CHECKOUT [--passes 3]

The wait is the time of a command with an empty cache, less its time with a full one. The two checkouts take turns, and
the least times count.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from small_tables import HERE, run_in

COMMANDS = (
    "simulate laurie --games 1000",
    "analyze laurie -p 6 --games 1000",
    "analyze laurie -p 3",
    "analyze laurie@overtaken=passed -p 3",
)


def cold_and_warm(checkout: Path, command: str) -> list[float]:
    """The processor time and the wall time of a first run, and then those of a second."""
    times = []
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        for _ in range(2):
            began = time.perf_counter()
            times += [run_in(checkout, "-m", "goose_markov", *command.split())[1], time.perf_counter() - began]
    return times


def waits(runs: list[list[float]]) -> tuple[float, float]:
    cold, cold_wall, warm, warm_wall = map(min, zip(*runs, strict=True))
    return cold - warm, cold_wall - warm_wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path, help="the root of the checkout to compare with")
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--commands", nargs="+", default=COMMANDS)
    options = parser.parse_args()
    print("| command | other, processor s | this | ratio | other, wall s | this | ratio |\n| --- |" + " ---: |" * 6)
    for command in options.commands:
        passes = [
            [cold_and_warm(each, command) for each in (options.other.resolve(), HERE)] for _ in range(options.passes)
        ]
        other, this = (waits(list(side)) for side in zip(*passes, strict=True))
        cells = (f"{theirs:.1f} | {ours:.1f} | {ours / theirs:.2f}" for theirs, ours in zip(other, this, strict=True))
        print(f"| `{command}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
