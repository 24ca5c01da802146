"""Planted briefs: how many `design` meets and how soon, with plain random search beside it.

Each brief is made from the figures of a shipped board that was rearranged at random, so that it can be met. One that
the shipped board meets as it stands is drawn again. Both searches begin from the shipped board, may change the same
things, and use the same cheap figures. Budgets and times are CPU seconds, so that a busy machine does not count.

With `--players`, the briefs are for those tables in turn. Each board that is said to meet its brief is then played
again in plain games, whose figures are worked out here, and no random search is run.

    python benchmarks/design.py [--seconds 120] [--random-seconds 120] [--briefs 20] [--first 0]
    python benchmarks/design.py --players 4 6 8 --briefs 12
"""

import argparse
import math
import random
import statistics
import time

import numpy as np

import goose_markov as gm
from goose_markov.designing.brief import Brief, Want, read_wants
from goose_markov.designing.estimates import Sampling
from goose_markov.designing.figures import Figures
from goose_markov.designing.measuring import Gauge
from goose_markov.designing.space import Choice, KeyChange, Space, stepped
from goose_markov.designing.tables import MAX_SEARCHED_STATES
from goose_markov.designing.trials import Trials
from goose_markov.runtime.monitor import SILENT, Progress

TABLES = ((2,), (2, 3))
"""The briefs take these in turn."""
REARRANGED = 0.5
"""The share of a board's keys that get a random value."""
ROOM = 0.03
"""By which a length or a pot may differ from the planted board's. A chance may be three times as much higher."""
MEASURES = ("turns", "turns_p95", "seat_gap", "deadlock", "pot")
TOLERANCE = 1e-5
LONGEST = 1000
"""A planted board of more turns than this is drawn again."""
SAMPLING = Sampling(seed=10**9, size=25)
"""The games that give a planted board's figures, at a table that is too large to solve quickly."""
PLAIN_GAMES, PLAIN_SEED = 1_000_000, 10**9 + 1


def rearranged(space: Space, chance: random.Random, share: float) -> Choice:
    """Random values for a share of the keys, one at a time, without those that the rules refuse."""
    choice = space.original
    for key in chance.sample(range(len(space.axes)), math.ceil(share * len(space.axes))):
        changed = stepped(choice, [KeyChange(key, chance.randrange(1, len(space.axes[key].values)))])
        if space.rules(changed):
            choice = changed
    return choice


def wants_around(found: dict[str, list[float]]) -> list[str]:
    """From each measure's figure at each table."""

    def between(name: str) -> str:
        low, high = min(found[name]), max(found[name])
        return f"{name}={low - ROOM * abs(low):.2f}..{high + ROOM * abs(high):.2f}"

    wants = [between("turns"), f"turns_p95<={math.ceil(max(found['turns_p95']) * (1 + ROOM))}"]
    for name in ("seat_gap", "deadlock"):
        highest = max(found[name]) * (1 + 3 * ROOM)
        wants.append(f"{name}<={math.ceil(highest * 10**5) / 10**5:.5f}" if highest else f"{name}=0")
    return [*wants, between("pot")] if any(found["pot"]) else wants


def solved(rules: gm.Ruleset, players: int, measures: tuple[str, ...] = MEASURES) -> Figures:
    return Gauge(TOLERANCE, MAX_SEARCHED_STATES, None, SILENT).measure(rules, players, measures, SAMPLING).figures


def planted(number: int, tables: tuple[int, ...]) -> tuple[gm.Ruleset, Brief]:
    chance = random.Random(number)
    while True:
        rules = gm.load(chance.choice(gm.rulesets()))
        space = Space(rules, (), None, stakes_matter=True)
        board = space.rules(rearranged(space, chance, REARRANGED))
        means = solved(board, 2, ())  # there are none if a walk never comes to rest
        if not means or means["turns"].value > LONGEST:
            continue
        by_table = [solved(board, size) for size in tables]
        wants = read_wants(wants_around({m: [found[m].value for found in by_table] for m in MEASURES}), tables, None)

        def meets(found: Figures, wants: tuple[Want, ...] = wants) -> bool:
            return all(want.is_met_by(found[want.measure]) for want in wants)

        if all(map(meets, by_table)) and not all(meets(solved(rules, size)) for size in tables):
            return rules, Brief(wants, tables)


def by_design(rules: gm.Ruleset, brief: Brief, seed: int, seconds: float) -> tuple[gm.Design, float | None, float]:
    """The result; the time until a board first seemed to meet the brief; and the time in all, with the check."""
    began, first_met = time.process_time(), None

    def watch(progress: Progress) -> None:
        nonlocal first_met
        spent = time.process_time() - began
        if first_met is None and progress.label.startswith("The brief is met"):
            first_met = spent
        if spent > seconds and progress.label.startswith("Searching:"):
            raise KeyboardInterrupt

    wants, monitor = [want.text for want in brief.wants], gm.Monitor(watch, lambda warning: None)
    result = gm.design(rules, players=brief.players, wants=wants, seed=seed, seconds=10**9, monitor=monitor)
    return result, first_met if result.met else None, time.process_time() - began


def by_chance(rules: gm.Ruleset, brief: Brief, seed: int, seconds: float) -> float | None:
    """The time until a random board meets the brief. It is solved for three players only if it does so for two."""
    began, chance = time.process_time(), random.Random(f"search {seed}")
    space = Space(rules, (), None, stakes_matter="pot" in brief.measures)
    by_table = [Trials(space, Brief(brief.wants, (size,)), {}, seed, SILENT) for size in brief.players]
    while time.process_time() - began < seconds:
        choice = rearranged(space, chance, chance.random())
        if all((trial := trials.full(choice)) and not trial.miss for trials in by_table):
            return time.process_time() - began
    return None


def refuted(result: gm.Design, brief: Brief) -> list[str]:
    """The wants that plain games show the new board to miss, by more than 3.5 standard errors."""
    (players,) = brief.players
    games = gm.simulate(result.rules, players, games=PLAIN_GAMES, seed=PLAIN_SEED)
    turns, winner, pot = games.turns, games.winner, games.paid.sum(axis=1) - games.received.sum(axis=1)
    wins = np.bincount(winner, minlength=players + 1)[1:]
    gap = (winner == wins.argmax() + 1).astype(float) - (winner == wins.argmin() + 1)
    missed = []
    for want in brief.wants:
        by_game = {"turns": turns, "seat_gap": gap, "deadlock": winner == 0, "pot": pot}.get(want.measure)
        low, high = want.low, want.high
        if by_game is None:  # at most 5% of games may be longer than the limit
            by_game, low, high = turns > float(want.high), 0, 0.05
        doubt = 3.5 * by_game.std() / math.sqrt(PLAIN_GAMES)
        if not low - doubt <= by_game.mean() <= high + doubt:
            missed.append(want.text)
    return missed


def shown(seconds: float | None) -> str:
    return "missed" if seconds is None else f"met after {seconds:.1f} s"


def summary(name: str, times: list[float | None], seconds: float) -> str:
    met = [each for each in times if each is not None and each <= seconds]
    median = statistics.median([*met, *[math.inf] * (len(times) - len(met))])
    middle = f"{median:.1f} s" if median < math.inf else "past the budget"
    return f"{name}: {len(met)} of {len(times)} met within {seconds:g} s; median {middle}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="CPU seconds for design, for each brief")
    parser.add_argument("--random-seconds", type=float, default=120, help="the same for random search; 0 skips it")
    parser.add_argument("--briefs", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the number of the first brief, which is its seed")
    parser.add_argument("--players", type=int, nargs="+", help="larger tables, such as 4 6 8")
    options = parser.parse_args()
    tables = [(players,) for players in options.players] if options.players else TABLES
    briefs, designed, whole, guessed, harsher = {}, [], [], [], 0
    for number in range(options.first, options.first + options.briefs):
        rules, brief = briefs[number] = planted(number, tables[number % len(tables)])
        result, first_met, in_all = by_design(rules, brief, number, options.seconds)
        designed.append(first_met)
        whole.append(in_all)
        print(number, rules.name, brief.players, *(want.text for want in brief.wants))
        print(f"    {shown(first_met)}; {in_all:.1f} s in all, {len(result.edits)} edits, {result.boards_tried} boards")
        if result.harsher:
            harsher += 1
            print("    harsher:", *result.harsher)
        if options.players and result.met:
            print(f"    plain games refute: {', '.join(refuted(result, brief)) or 'nothing'}", flush=True)
    for seconds in dict.fromkeys(filter(None, [options.seconds, options.random_seconds])):
        print(summary("design", designed, seconds))
    print(f"design, with the way back to the original and the final check: median {statistics.median(whole):.1f} s")
    print(f"design offered a board that is harsher than the original for {harsher} of {options.briefs} briefs")
    if options.players or not options.random_seconds:
        return
    for number, (rules, brief) in briefs.items():
        guessed.append(by_chance(rules, brief, number, options.random_seconds))
        print(f"{number} by random search: {shown(guessed[-1])}")
    print(summary("random search", guessed, options.random_seconds))


if __name__ == "__main__":
    main()
