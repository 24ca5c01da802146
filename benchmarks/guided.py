"""Guided games against plain ones, as ratios measured in one run. Exits with 1 if a target is missed.

Efficiency is 1 / (the widest error² × seconds), for a whole process with warm caches. Plain simulation is given about
as many seconds as the guided games took, so that starting the process weighs alike on both. Use an idle machine.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from speed import GOOSE, ROOT, SHIPPED, run, storm_on_our_export

import goose_markov as gm

PRINTS = (("laurie", 6, 60, 25), ("french-kings", 8, 20, 12))
FULL_TABLE = "laurie", 100, 1, 1
EVERY_BOARD = 7, 8, 5
"""The players, and the least gain in efficiency for the odds and for the nets."""
AIM, MOST_YARDSTICKS, MOST_MEGABYTES = 5e-5, 1 / 3, 500
PLAIN_FOR_ONE = 3
"""About how many plain games take the time of a guided one."""


def analyzed(folder: Path, name: str, players: int, *options: str, checkout: Path = ROOT, repeats: int = 1):
    command = [*GOOSE, "analyze", name, "--players", str(players), *options, "--json"]
    took = run(command, folder, repeats, checkout, may_warn=True)
    return gm.Analysis.from_json(took.output), took


def gains(folder: Path, name: str, players: int, least_odds: float, least_nets: float) -> bool:
    guided, ours = analyzed(folder, name, players, "--method", "guided")
    games = str(PLAIN_FOR_ONE * guided.games)
    plain, theirs = analyzed(folder, name, players, "--method", "simulation", "--games", games, "--seed", "1")

    def gain(measure) -> float | None:
        errors = [max(quantity.error for quantity in measure(result)) for result in (plain, guided)]
        return (errors[0] / errors[1]) ** 2 * theirs.seconds / ours.seconds if errors[1] else None

    odds, nets = gain(lambda result: result.win), gain(lambda result: result.stakes.net)
    is_met = odds >= least_odds and (nets is None or nets >= least_nets)
    cells = name, players, f"{ours.seconds:.1f}", f"{max(q.error for q in guided.win):.6f}", f"{odds:.0f}"
    print("| " + " | ".join(map(str, (*cells, f"{nets:.0f}" if nets else "", f"{least_odds}, {least_nets}"))), end=" |")
    print("" if is_met else " MISSED", flush=True)
    return is_met


def six_players(folder: Path, peer: Path | None) -> bool:
    yardstick = run([sys.executable, str(peer), "laurie", "3", "sound"], folder, 3) if peer else None
    yardstick = yardstick or storm_on_our_export(folder, 3)
    result, took = analyzed(folder, "laurie", 6, repeats=3)
    error, share = max(odds.error for odds in result.win), took.seconds / yardstick.seconds
    print(f"analyze laurie -p 6: ±{error:.7f} in {took.seconds:.2f} s, which is {share:.2f} of a yardstick of ", end="")
    print(f"{yardstick.seconds:.1f} s, and {took.megabytes:.0f} MB.\n", flush=True)
    return error <= AIM and share <= MOST_YARDSTICKS and took.megabytes <= MOST_MEGABYTES


def growth() -> bool:
    print("\n| players | steps a game | ns for a step and a player |\n| ---: | ---: | ---: |")
    costs = []
    for players in (6, 12, 25, 50, 100):
        steps = gm.analyze("laurie", players, method="guided", games=100).length.turns.value
        games, began = int(4e8 / (steps * players)), time.perf_counter()
        gm.analyze("laurie", players, method="guided", games=games)
        costs.append((time.perf_counter() - began) / (games * steps * players))
        print(f"| {players} | {steps:,.0f} | {costs[-1] * 1e9:.1f} |", flush=True)
    return max(costs[1:]) <= costs[0]


def plain_against(folder: Path, other: Path) -> None:
    """The least of five runs each, in turn."""
    for name, players in (("french-kings", 2), ("laurie", 6)):
        options = name, players, "--method", "simulation", "--games", "2000000", "--seed", "1"
        times = [[analyzed(folder, *options, checkout=each)[1].seconds for each in (ROOT, other)] for _ in range(6)]
        ours, theirs = map(min, zip(*times[1:], strict=True))
        print(f"Plain games of {name} for {players}: {ours:.2f} s here, and {theirs:.2f} s in the other checkout.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=lambda path: Path(path).resolve(), help="as in speed.py")
    parser.add_argument("--against", type=Path, help="also time plain games in this other checkout")
    parser.add_argument("--prints-only", action="store_true", help="leave out the other shipped boards")
    arguments = parser.parse_args()
    others = [] if arguments.prints_only else [(path.stem, *EVERY_BOARD) for path in sorted(SHIPPED.glob("*.toml"))]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        analyzed(folder, "laurie", 6, "--games", "100")  # which fills the caches
        met = [six_players(folder, arguments.peer)]
        print("| ruleset | players | seconds | error of the odds | gain, odds | gain, nets | at least |")
        print("| --- |" + " ---: |" * 6)
        met += [gains(folder, *job) for job in (*PRINTS, FULL_TABLE, *others)]
        met.append(growth())
        if arguments.against:
            plain_against(folder, arguments.against.resolve())
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
