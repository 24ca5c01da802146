"""Finding the keys of a ruleset that can never take effect.

A key that has its default value is not reported, and neither are the keys of meetings in a game for one player.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from goose_markov.linting.findings import Finding, name_squares
from goose_markov.rules.language.keys import settings, with_value
from goose_markov.rules.language.model import OpeningThrow, Ruleset
from goose_markov.rules.language.program import Action, Afterwards, Draw, Pay, Release, Rule, Trigger
from goose_markov.rules.play.coverage import Coverage
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.play.walk import Walker
from goose_markov.rules.wording.describe import square_label, throw_label
from goose_markov.support.explanation import reworded, statement_of
from goose_markov.support.text import listing

_AFTERWARDS = "The wait or the extra throw"


class _Dead(NamedTuple):
    keys: list[str]
    subject: str
    """What a page calls those keys."""
    reason: str
    squares: tuple[int, ...] = ()


def dead_rules(coverage: Coverage, players: int | None, *, with_meetings: bool) -> Iterator[Finding]:
    found = [
        *_throws(coverage),
        *_moving(coverage),
        *_modifiers(coverage),
        *_squares(coverage, with_meetings),
        *(_meetings(coverage) if with_meetings else ()),
    ]
    found = [dead for dead in found if dead.keys]
    at_default = {setting.name for setting in settings(coverage.rules) if setting.is_default} if found else set()
    for keys, subject, reason, squares in found:
        if keys := [key for key in keys if key not in at_default]:
            message = reworded(
                f"{listing(keys)} can never take effect: {reason}.",
                f"{subject} can never take effect: {statement_of(reason)}.",
            )
            yield Finding("rule-never-fires", message, players, squares, tuple(keys))


def _keys(actions: Iterable[Action]) -> list[str]:
    return [action.key for action in actions]


def _throws(coverage: Coverage) -> Iterator[_Dead]:
    fired = {rule for rule, _ in coverage.fired}
    names = _throw_names(coverage.rules)
    for rule in coverage.program.on(Trigger.THROW):
        name = names[rule.key]
        if rule in fired:
            reason = "the throw always ends the game, or is overruled by a later effect"
            yield _Dead(_never_taken_on(coverage, rule), f"{_AFTERWARDS} for {name}", reason)
            continue
        condition, dice_sets = rule.condition, coverage.program.dice_sets.values()
        near = coverage.throwers_under(rule)
        earlier = {
            first
            for place in near
            for throw, first in coverage.reachable.throws_from(place)
            if condition.holds_for(throw)
        }
        if earlier:
            taken = "every throw that it fits is taken first by"
            keys = listing(sorted(first.key for first in earlier if first), "or")
            reason = reworded(f"{taken} {keys}", f"{taken} an earlier rule")
        elif not any(condition.holds_for(throw) for dice_set in dice_sets for throw in dice_set.throws):
            reason = "the dice cannot show such a throw"
        elif near or condition.from_nth == 1:
            reason = "nobody makes such a throw from there"
        else:
            reason = f"no turn comes to a throw number {condition.from_nth} there"
        yield _Dead([rule.key], f"The rule for {name}", reason)


def _throw_names(rules: Ruleset) -> dict[str, str]:
    """By the key of its rule: each special throw, as in `a throw of 6`."""
    lists = (setting for setting in settings(replace(rules, squares={})) if setting.key.lists_tables)
    return {
        f"{each.name}[{at}]": f"{'an opening' if isinstance(throw, OpeningThrow) else 'a'} {throw_label(rules, throw)}"
        for each in lists
        for at, throw in enumerate(each.value)
    }


def _moving(coverage: Coverage) -> Iterator[_Dead]:
    program = coverage.program
    fired = {rule for rule, _ in coverage.fired}
    for rule in program.on(Trigger.OVERSHOOT):
        if rule not in fired:
            yield _Dead(
                [rule.key, *_fines(rule)], "The rule for a move past the goal", "no move goes past the end of the track"
            )
    for rule in program.on(Trigger.GOOSE):
        if idle := tuple(sorted(program.by_square(Trigger.GOOSE).keys() - coverage.hopped_from)):
            keys = ["geese.squares", *([] if rule in fired else _fines(rule))]
            yield _Dead(keys, f"The repeated move on {name_squares(idle)}", "no move is carried on from there", idle)
    thrown = set(map(program.dice_at, coverage.origins))
    for square, dice_set in program.dice_sets.items():
        if dice_set not in thrown:
            yield _Dead(
                [f"dice_from.{square}"],
                f"The change of dice on square {square}",
                "nobody throws from the squares that it covers",
                (square,),
            )


def _fines(rule: Rule) -> list[str]:
    return _keys(action for action in rule.actions if isinstance(action, Pay))


def _never_taken_on(coverage: Coverage, rule: Rule) -> list[str]:
    """The keys of the rule's waits and extra throws that are never in force at the end of a move."""
    return _keys(
        action for action in rule.actions if isinstance(action, Afterwards) and action not in coverage.taken_on
    )


def _modifiers(coverage: Coverage) -> Iterator[_Dead]:
    """Some keys only change how other rules act. Such a key is dead if every walk ends the same at its default."""
    for setting in settings(replace(coverage.rules, squares={})):  # they are all general keys
        if setting.key.never and not setting.is_default:
            without = Walker(lower(with_value(coverage.rules, setting.path, setting.key.default)))
            if all(coverage.reachable.ends_alike(place, without) for place in coverage.throwers):
                assert setting.key.group
                yield _Dead([setting.name], f"One of the rules for {setting.key.group.words}", setting.key.never)


def _squares(coverage: Coverage, with_meetings: bool) -> Iterator[_Dead]:
    for number, rule in coverage.program.by_square(Trigger.LANDING).items():
        name = square_label(coverage.rules, number)
        if number not in coverage.landed:
            carried = ", and one who is carried there sets nothing off" if number in coverage.rested else ""
            yield _Dead(_keys(rule.actions), f"The rule of {name}", f"nobody lands there{carried}", (number,))
            continue
        options = [option for action in rule.actions if isinstance(action, Draw) for option in action.options]
        never_drawn = [drawn.key for chance, drawn in options if not chance]
        yield _Dead(never_drawn, f"An outcome of the draw on {name}", "it has no chance of being drawn", (number,))
        lost = [
            key
            for each in (rule, *(drawn for chance, drawn in options if chance))
            for key in _never_taken_on(coverage, each)
        ]
        reason = "the square carries the player on, to the end of the game or to an effect that overrules it"
        yield _Dead(lost, f"{_AFTERWARDS} on {name}", reason, (number,))
    for number, rule in coverage.program.by_square(Trigger.STANDING).items():
        name = square_label(coverage.rules, number)
        if rule.has(Release):
            if with_meetings and number not in coverage.released:
                yield _Dead(
                    _keys(rule.actions), f"Being freed on {name}", "nobody who waits there is ever passed", (number,)
                )
        elif number not in coverage.rested:
            yield _Dead(_keys(rule.actions), f"Being held on {name}", "nobody rests there", (number,))


def _meetings(coverage: Coverage) -> Iterator[_Dead]:
    program = coverage.program
    by_square, general = program.by_square(Trigger.MEETING), program.on(Trigger.MEETING)[-1]
    happening = {by_square.get(square, general) for square in coverage.met}
    happening.update(program.on(Trigger.PASSING) if coverage.passes else ())
    live = {action.key for rule in happening for action in rule.actions if action not in rule.unused_at_meeting()[0]}

    def dead(rule: Rule) -> list[str]:
        return [key for key in _keys(rule.actions) if key.startswith(rule.key) and key not in live]

    def why(rule: Rule, otherwise: str) -> str:
        return (rule.unused_at_meeting()[1] if rule in happening else "") or otherwise

    never = "players never meet where the general rule holds"
    reason = general.unused_at_meeting()[1] if general.only_shares else why(general, never)
    yield _Dead(dead(general), "A rule for meeting another player", reason)
    if not coverage.passes:
        yield _Dead(
            [rule.key for rule in program.on(Trigger.PASSING)],
            "The rule for passing a player",
            "nobody is ever met in passing",
        )
    for number, rule in by_square.items():
        if number != program.start:
            subject = f"A rule for meeting on {square_label(coverage.rules, number)}"
            yield _Dead(dead(rule), subject, why(rule, "players never meet there"), (number,))
        elif rule not in happening or rule.only_shares:
            reason = why(rule, "nobody comes back to another on the start")
            yield _Dead([rule.key], "The rule for meeting on the start", reason, (number,))
