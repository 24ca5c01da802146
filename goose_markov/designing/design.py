"""`design`: check the brief, search for a board, and check what that board does."""

import itertools
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from goose_markov.designing.brief import STAKES, Brief, is_positive, quantile_of, read_wants
from goose_markov.designing.estimates import Measured, Sample
from goose_markov.designing.figures import UNCLAIMED
from goose_markov.designing.final_check import LINT_DEFAULT, FinalCheck
from goose_markov.designing.result import Design, WantResult, games_behind
from goose_markov.designing.sample_sizes import sample_sizes
from goose_markov.designing.search import Search
from goose_markov.designing.space import Choice, Space
from goose_markov.designing.tables import read_tables
from goose_markov.errors import GooseError
from goose_markov.results.quantity import Quantity, exceeds, is_finite
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.loading.documents import parse_toml
from goose_markov.rules.loading.loader import RulesLike, input_files, load, resolve
from goose_markov.rules.loading.outputs import require_output, sealed
from goose_markov.rules.variants.redesigned import as_file, changes_in_words, moved_comments, split_gaps
from goose_markov.runtime.monitor import SILENT, Monitor
from goose_markov.study.grid import plain_value
from goose_markov.support.numbers import whole
from goose_markov.support.text import listing, plural, shorten

_TITLE = "Redesign of "
_MOST_LINTED = 20
"""If the brief is missed, this many of the nearest boards are linted in search of one without errors."""


def design(
    rules: RulesLike,
    *,
    players: int | Iterable[int] = (2,),
    wants: Iterable[str],
    keep: Iterable[str] = (),
    vary: Mapping[str, Iterable[Any] | None] | None = None,
    check_players: int | Iterable[int] = (),
    seed: int | None = None,
    seconds: float = 120,
    turn_seconds: float | None = None,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    monitor: Monitor = SILENT,
) -> Design:
    """Search for a board near `rules` that meets every want at every table.

    wants: such as `["turns=69..78", "turns_p95<=205", "deadlock=0"]`.
    keep: the parts that must not change, such as `["geese", "squares.58"]`.
    vary: what may change, as in `sweep`. A key with None in place of values changes as it does by default. Without
        `vary`, the squares and geese may move, and the targets, waits and fines may change.
    check_players: further tables, at which only the board that is offered is measured.
    seed: if the search ends by meeting the brief, the same seed gives the same board. Without one, a seed is drawn
        and recorded.
    seconds: the time after which the search gives up. Checking the board that is offered comes on top.
    turn_seconds: the time that a turn takes, for a want on `minutes`.
    out: the ruleset file to write. It replaces a ruleset that somebody wrote only with `force`.
    monitor: receives the progress and the warnings.

    If the brief is missed, the result has the nearest board, and `met` is false. A KeyboardInterrupt ends the search
    as the time does.

    A table that is too large to solve is played. A want is then met only if its whole 99% interval meets it, on games
    that the search did not use. One that is too narrow for that is refused.
    """
    original = resolve(rules)
    searched = read_tables("players", players)
    checked = tuple(table for table in read_tables("check_players", check_players) if table not in searched)
    if not searched:
        raise GooseError("players is empty. Give at least one table, as in [2, 3].")
    brief = Brief(read_wants(wants, searched + checked, turn_seconds), searched, turn_seconds and float(turn_seconds))
    seed = secrets.randbelow(10**6) if seed is None else whole("seed", seed, 0)
    if not is_positive(seconds):
        raise GooseError(f"seconds = {shorten(repr(seconds))}: give a number above 0.")
    space = Space(original, keep, vary, stakes_matter=not brief.measures.isdisjoint(STAKES))
    if not isinstance(out, str | os.PathLike | None):
        raise GooseError(f"out = {shorten(repr(out))}: give the name of a file, such as new.toml.")
    if out is not None:
        require_output(out, input_files(original), force)
    sizes = sample_sizes(original, brief, searched + checked, seed, monitor)

    final = FinalCheck(brief, sizes, seed, monitor)
    with monitor.stage("Searching") as stage:
        search = Search(space, brief, sizes, lambda choice: final.meets_brief(_board(space, choice)), seed, stage)
        stopped = search.run(float(seconds))
    choice = next((each for each in search.ranked()[:_MOST_LINTED] if final.is_sound(_board(space, each))), None)
    if choice is None and stopped == "interrupt":
        raise KeyboardInterrupt
    if choice is None:
        raise GooseError(
            f"the search found no board that can be solved and has no lint error. See what lint says of {original.name}"
            ", and let more change, or give more --seconds."
        )

    board, cell = _board(space, choice), space.cell(choice)
    tables = sorted(searched if stopped == "interrupt" else searched + checked)
    after = {players: final.measured(board, players) for players in tables}
    before = after if board.hash == original.hash else {players: final.before(original, players) for players in tables}
    results = tuple(_against_brief(brief, sorted(searched + checked), before, after))
    kept, dropped = split_gaps(original, cell)
    title = _TITLE + original.title.removeprefix(_TITLE)
    about = {"title": title, "notes": _notes(brief, space, checked, seed, results)}
    if all(result.met for result in results):
        about["brief_met_by"] = board.hash
    text = sealed(as_file(board, about | {"gaps": kept} if kept else about, moved_comments(original, cell)))
    new_rules = load(parse_toml(text, "the new board"))
    assert new_rules.hash == board.hash, "the file must hold the board that was solved"
    result = Design(
        original=original,
        rules=new_rules if out is None else replace(new_rules, name=os.fspath(out)),
        toml=text,
        wants=results,
        changes=changes_in_words(original, board, cell),
        edits=plain_value(cell),
        players=searched,
        check_players=checked,
        seed=seed,
        turn_seconds=brief.turn_seconds,
        stopped=stopped,
        boards_tried=search.trials.boards,
        gaps_kept=tuple(kept),
        gaps_dropped=tuple(dropped),
        equal_losses=dict(_equal_losses(after)),
        warnings=(
            *(f"with {plural(players, 'player')}, {text}" for players in tables for text in after[players].warnings),
            *_near_misses(brief, results),
            *_more_deadlock(brief, before, after),
            *_new_lint_warnings(original, board, final),
        ),
    )
    if out is not None:
        result.save(out, force=force)
    monitor.warn(*result.warnings)
    return result


def _board(space: Space, choice: Choice) -> Ruleset:
    return space.editor.applied(space.cell(choice))


def _against_brief(
    brief: Brief, tables: list[int], before: Mapping[int, Measured], after: Mapping[int, Measured]
) -> Iterator[WantResult]:
    for want, players in itertools.product(brief.wants, tables):
        sides = [each.get(players, Measured({})) for each in (before, after)]
        old, new = (side.figures.get(want.measure) for side in sides)
        old_games, new_games = (side.samples.get(want.measure, Sample(None, None, None)) for side in sides)
        met = want.is_met_by(new)
        yield WantResult(want.text, want.measure, players, old, new, met, *new_games, old_games.games, old_games.seed)


def _equal_losses(after: Mapping[int, Measured]) -> Iterator[tuple[int, Quantity]]:
    for players, measured in after.items():
        if players > 1 and (unclaimed := measured.figures.get(UNCLAIMED)) and unclaimed.low > 0:
            yield players, unclaimed / players


def _notes(brief: Brief, space: Space, checked: tuple[int, ...], seed: int, results: tuple[WantResult, ...]) -> str:
    sentences = [
        f"Made by goose-markov design with seed {seed}.",
        f"The brief, for tables of {listing(sorted(brief.players + checked))}: "
        f"{', '.join(want.text for want in brief.wants)}.",
    ]
    if brief.turn_seconds:
        sentences.append(f"A turn takes {brief.turn_seconds:g} seconds.")
    if space.keep:
        sentences.append(f"Kept: {listing(space.keep)}.")
    if space.varied:
        sentences.append(f"Varied: {listing(space.varied)}.")
    if estimated := list(games_behind(results)):
        sentences += [*estimated, "The search did not use those games."]
        if any(result.after and not result.games for result in results):
            sentences.append("The other figures are proven.")
    # The notes never say that the brief is met, since they would outlive an edit. `brief_met_by` holds that claim.
    if missed := list(dict.fromkeys(result.want for result in results if not result.met)):
        sentences.append(f"This board is not {'shown' if estimated else 'proven'} to meet {listing(missed)}.")
    return " ".join(sentences)


def _near_misses(brief: Brief, results: tuple[WantResult, ...]) -> Iterator[str]:
    """Explain the misses that may be no fault of the board."""
    for want in brief.wants:
        misses = [result for result in results if result.want == want.text and not result.met]
        if misses and want.low == want.high != 0 and not quantile_of(want.measure):
            low, high = (f"{float(want.low) * share:.3g}" for share in (0.98, 1.02))
            yield f"{want.text} asks for that very number. Give a range, such as {want.measure}={low}..{high}."
            continue
        for miss in misses:
            if miss.games and is_finite(miss.after) and miss.after.low <= want.high and want.low <= miss.after.high:
                yield (
                    f"with {plural(miss.players, 'player')}, the games cannot tell whether {want.text} holds: the "
                    "interval lies partly within it. Widen the want."
                )


def _more_deadlock(brief: Brief, before: Mapping[int, Measured], after: Mapping[int, Measured]) -> Iterator[str]:
    """Warn of a rise that the brief did not ask about, since jams can make a game short."""
    for players in () if "deadlock" in brief.measures else brief.players:
        old, new = (each[players].figures.get("deadlock") for each in (before, after))
        if old is not None and new is not None and exceeds(new, old):
            rise = f"from {old.value:.3g} to {new.value:.3g}"
            if new.kind == "ci99":
                rise = f"from about {old.value:.1g} to about {new.value:.1g}"
            yield f"with {plural(players, 'player')}, deadlock has risen {rise}. A want on deadlock would hold it down."


def _new_lint_warnings(original: Ruleset, board: Ruleset, final: FinalCheck) -> Iterator[str]:
    known = {finding.code for finding in final.findings(original, LINT_DEFAULT)} | {"deadlock"}
    for finding in final.findings(board, LINT_DEFAULT):
        if finding.severity == "warning" and finding.code not in known:
            yield f"lint has a new warning: {finding.message}"
