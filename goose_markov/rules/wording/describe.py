"""A ruleset in plain words, put together from the words of its keys."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from goose_markov.rules.language import chances, phrases
from goose_markov.rules.language.keys import OPENING, THROWS, Setting, has_effect, own_settings, settings
from goose_markov.rules.language.model import Effect, Meeting, OpeningThrow, Ruleset, Square, ThrowRule
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.wording.dice_words import common_dice, dice_sentences, has_several_dice
from goose_markov.support.text import listing, one_line, self_contained, shorten

_MOST_NEEDED = 3
"""If at most so many totals let a player leave a square, the rules name those."""


def by_topic(rules: Ruleset) -> dict[str, list[Setting]]:
    """The keys that belong to no one square, without those that have nothing to act on."""
    found: dict[str, list[Setting]] = {}
    for general in own_settings(rules):
        if general.key.topic:
            inner = settings(general.value, general.path) if general.key.holds_tables else [general]
            found.setdefault(general.key.topic, []).extend(each for each in inner if each.key.applies(rules))
    return found


def general_rules(rules: Ruleset) -> dict[str, str]:
    """A few sentences on each topic of which there is anything to say."""
    found = {}
    for topic, listed in by_topic(rules).items():
        if words := [sentence for setting in listed for sentence in _sentences(rules, setting)]:
            found[topic] = " ".join(words)
    return found


def said(rules: Ruleset, *keys: str) -> Iterator[str]:
    """The sentences of those of these general keys that have anything to act on."""
    by_name = {each.name: each for listed in by_topic(rules).values() for each in listed}
    for name in keys:
        if name in by_name:
            yield from _sentences(rules, by_name[name])


def _sentences(rules: Ruleset, setting: Setting) -> Iterator[str]:
    """What there is to say of one general key."""
    if words := setting.key.words(setting.value, rules):
        yield words
    if setting.key.lists_tables:
        yield from _throw_sentences(rules, setting.value)
    if setting.name == "dice":  # together with `dice_from`, since no two dice may share a name
        yield from dice_sentences(rules)


def special_squares(rules: Ruleset) -> list[int]:
    """The squares that have an effect of their own. Geese count among the general rules."""
    return [number for number, square in rules.squares.items() if has_effect(square)]


def square_names(rules: Ruleset) -> dict[int, str]:
    return {number: square.name for number, square in rules.squares.items() if square.name}


def names_with_geese(rules: Ruleset) -> dict[int, str]:
    """The name of every square that has one. A goose without a name of its own has that of the geese."""
    named = dict.fromkeys(rules.geese.squares, rules.geese.name) | square_names(rules)
    return {square: self_contained(name) for square, name in named.items()}


def square_rows(rules: Ruleset) -> list[list[str]]:
    """The number, the name and the effect of each square of which the file says anything in words or rules."""
    return [
        [str(number), square.name or "", f"{own_wording(square)} {square_effect(rules, number)}".lstrip()]
        for number, square in rules.squares.items()
        if square.name or square.notes or own_wording(square) or has_effect(square)
    ]


def own_wording(square: Square) -> str:
    """The author's words for a square, in quotation marks, so that nobody takes them for its rule."""
    return f"“{square.wording.strip()}”" if square.wording and square.wording.strip() else ""


def square_label(rules: Ruleset, number: int) -> str:
    """`square 6 (Bridge)`, for a message."""
    name = rules.square(number).name
    return f"square {number} ({shorten(one_line(name), 40)})" if name else f"square {number}"


def throw_label(rules: Ruleset, rule: Any) -> str:
    """`throw of 6`, for the conditions of a throw rule or an opening throw."""
    conditions = (each.key.words(each.value, rules) for each in own_settings(rule) if _is_condition(each))
    return " ".join(["throw", *filter(None, conditions)])


def square_effect(rules: Ruleset, number: int) -> str:
    if not rules.start <= number <= (rules.track_end or rules.goal):
        return "off the board"
    if number in rules.geese.squares:
        return phrases.GOOSE
    square = rules.square(number)
    effects = effect_words(rules, square)
    if has_effect(square.meeting):
        effects.append(f"if another player stands here, {meeting_words(rules, meeting_on(rules, square))}")
    return "; ".join(effects) or {rules.start: "the start", rules.goal: "the goal"}.get(number, "none")


def effect_words(rules: Ruleset, effect: Any, square: Square | None = None) -> list[str]:
    """A phrase for each key of an effect that does anything. `square` is the one on which a drawn effect stands."""
    if effect.goto == "origin":  # which never acts
        effect = replace(effect, target_acts=None)
    words = {each.name: each.key.words(each.value, rules) for each in own_settings(effect) if not _is_condition(each)}
    square = effect if isinstance(effect, Square) else square
    if square and holds_in_place(effect):
        words["wait"] += f" {phrases.how_long_held(meeting_on(rules, square).rule, bool(square.release))}"
        words["release"] = ""
    elif square and effect.wait == "company":
        words["wait"] = f"{words['wait']} {phrases.how_long_alone(meeting_on(rules, square).rule)}".rstrip()
    found = [phrase for phrase in words.values() if phrase]
    if getattr(effect, "draw", ()):
        found.insert(0, chances.draw_words(drawn_results(rules, effect), common_dice(rules)))
    return found


def holds_in_place(effect: Effect) -> bool:
    """Whether an effect holds a player on the square that has it, so that its words can tell how the hold ends."""
    return effect.wait == "relief" and effect.goto is None and effect.move is None


def drawn_results(rules: Ruleset, square: Square) -> dict[str, Fraction]:
    """The weight of each different result that a square's draw can have, by its words."""
    results: dict[str, Fraction] = {}
    for option in square.draw:
        if option.weight:
            parts = effect_words(rules, replace(option, again=False), square)
            if option.again:  # beside the die that decides the draw, a bare "throw again" would seem to mean that die
                parts.append("throw again for a new move")
            words = listing(parts) or "nothing happens"
            results[words] = results.get(words, Fraction(0)) + option.weight
    return results


def meeting_on(rules: Ruleset, square: Square) -> Meeting:
    """The meeting keys in force on a square."""
    own = {each.name: each.value for each in own_settings(square.meeting) if not each.is_default}
    if square.meeting.says_where_to_push:
        own = {"other_goto": None, "other_move": None} | own
    return replace(rules.meeting, **own, trigger="land", at_start=False)


def meeting_words(rules: Ruleset, meeting: Meeting) -> str:
    """What a square's own meeting keys come to, with the stakes if they or the general ones are above 0."""
    where = phrases.pushed_to(meeting.other_goto) or phrases.pushed_by(meeting.other_move)
    words = phrases.meeting(meeting.rule, where)
    payers = {"you": meeting.mover_pays, "they": meeting.other_pays}
    if meeting.mover_pays == meeting.other_pays:
        payers = {"you each": meeting.mover_pays}
    stakes = listing(f"{who} pay {amount}" for who, amount in payers.items() if amount)
    if meeting.rule == "share" or not (stakes or rules.meeting.mover_pays or rules.meeting.other_pays):
        return words
    return f"{words}; {stakes} into the pot" if stakes else f"{words}; nobody pays for that"


def _is_condition(setting: Setting) -> bool:
    return setting.key.group in (OPENING, THROWS)


def _throw_sentences(rules: Ruleset, listed: Sequence[OpeningThrow | ThrowRule]) -> Iterator[str]:
    """A sentence for each special throw. Neighbours that do the same share one."""
    positions = groupby(range(len(listed)), key=lambda at: throw_effect(rules, listed[at]))
    runs = [(words, list(alike)) for words, alike in positions]
    if len(runs) > 1 and isinstance(listed[0], ThrowRule):  # no two opening throws can both fit
        yield "Use only the first of these rules that fits."
    for words, alike in runs:
        if alike == [0] and (need := _need_to_leave(rules, listed[0])):
            yield f"{need}: if you throw anything else there, {words}."
        else:
            yield f"If you throw {', or '.join(thrown_words(rules, listed[at], listed[:at]) for at in alike)}, {words}."


def _need_to_leave(rules: Ruleset, rule: OpeningThrow | ThrowRule) -> str:
    """`You need a throw of 6 to leave the start`, for a first rule that keeps a player there on most totals."""
    if not isinstance(rule, ThrowRule) or rule.goto != "origin" or rule.faces or rule.double or rule.from_nth:
        return ""
    if not (rule.total and rule.from_ and len(rule.from_) == 1):
        return ""
    (square,), program = rule.from_, lower(rules)
    needed = sorted({throw.total for throw in program.dice_at(square).throws} - set(rule.total))
    are_few = 0 < len(needed) <= min(_MOST_NEEDED, len(rule.total) - 1)
    # The program takes the totals that are far past the track for one, and a total of 0 leaves no square.
    if not are_few or needed[0] == 0 or needed[-1] > program.track_end:
        return ""
    if square == rules.start and rules.opening.throws:
        return ""
    total = "total" if has_several_dice(rules) else "throw"
    return f"You need a {total} of {listing(needed, 'or')} to leave {phrases.square_name(square)}"


def thrown_words(rules: Ruleset, rule: OpeningThrow | ThrowRule, earlier: Sequence[OpeningThrow | ThrowRule]) -> str:
    """The conditions of a special throw, to follow `If you throw`. `earlier` has the rules that come before it."""
    several = has_several_dice(rules)
    if isinstance(rule, OpeningThrow):
        return phrases.thrown(rule.faces, several_dice=several)
    is_the_rest = any(isinstance(each, ThrowRule) and _applies_wherever(each, rule) for each in earlier)
    conditions = rule.faces, rule.total, rule.double, rule.from_, rule.from_nth
    return phrases.thrown(*conditions, several_dice=several, is_the_rest=is_the_rest)


def _applies_wherever(rule: ThrowRule, other: ThrowRule) -> bool:
    """Whether a rule applies from every square and at every time that the other does, if the dice fit."""
    everywhere = rule.from_ is None or (other.from_ is not None and set(other.from_) <= set(rule.from_))
    return everywhere and (rule.from_nth or 1) <= (other.from_nth or 1)


def throw_effect(rules: Ruleset, rule: Effect) -> str:
    """What a special throw does, and what becomes of the usual move."""
    if rule.goto == "origin":
        return listing(["stay where you are", *effect_words(rules, replace(rule, goto=None, target_acts=None))])
    if rule.goto is None and rule.move is None:
        return listing(effect_words(rules, rule) if rule.out else ["move as usual", *effect_words(rules, rule)])
    jump = phrases.goto(rule.goto) or phrases.move(rule.move)
    return listing(f"{words} instead" if words == jump else words for words in effect_words(rules, rule))
