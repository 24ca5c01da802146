"""A ruleset in plain words, put together from the words of its keys."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from goose_markov.rules.language import chances, phrases
from goose_markov.rules.language.dice import Die, weights_of
from goose_markov.rules.language.keys import OPENING, THROWS, Setting, has_effect, own_settings, settings
from goose_markov.rules.language.model import Effect, Meeting, OpeningThrow, Ruleset, Square, ThrowRule
from goose_markov.support.text import listing, one_line, self_contained, shorten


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
        if said := [sentence for setting in listed for sentence in sentences(rules, setting)]:
            found[topic] = " ".join(said)
    return found


def sentences(rules: Ruleset, setting: Setting) -> Iterator[str]:
    """What there is to say of one general key."""
    if words := setting.key.words(setting.value, rules):
        yield words
    if setting.key.lists_tables:
        yield from _throw_sentences(rules, setting.value)
    if setting.name == "dice_from" and rules.can_throw_zero:  # after all the dice
        yield "A throw of 0 is no move."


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


def effect_words(rules: Ruleset, effect: Any) -> list[str]:
    """A phrase for each key of an effect that does anything."""
    if effect.goto == "origin":  # which never acts
        effect = replace(effect, target_acts=None)
    said = (each.key.words(each.value, rules) for each in own_settings(effect) if not _is_condition(each))
    found = [phrase for phrase in said if phrase]
    if getattr(effect, "draw", ()):
        found.insert(0, chances.draw_words(drawn_results(rules, effect), common_dice(rules)))
    return found


def drawn_results(rules: Ruleset, square: Square) -> dict[str, Fraction]:
    """The weight of each different result that a square's draw can have, by its words."""
    results: dict[str, Fraction] = {}
    for option in square.draw:
        if option.weight:
            # Beside the die that decides the draw, a bare "throw again" would seem to mean that die.
            said = [*effect_words(rules, replace(option, again=False)), *["throw again for a new move"] * option.again]
            words = listing(said) or "nothing happens"
            results[words] = results.get(words, Fraction(0)) + option.weight
    return results


def all_dice(rules: Ruleset) -> list[Die]:
    return [weights_of(die) for dice in (rules.dice, *rules.dice_from.values()) for die in dice]


def common_dice(rules: Ruleset) -> list[int]:
    """The sides of those of the game's dice that are real ones, and so can decide a draw too."""
    return [sides for sides in map(chances.sides_of, all_dice(rules)) if sides in chances.COMMON_DICE]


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
    stakes = listing(f"{who} pay {amount}" for who, amount in payers.items() if amount)
    if meeting.rule == "share" or not (stakes or rules.meeting.mover_pays or rules.meeting.other_pays):
        return words
    return f"{words}; {stakes or 'nobody pays for that'}"


def _is_condition(setting: Setting) -> bool:
    return setting.key.group in (OPENING, THROWS)


def _throw_sentences(rules: Ruleset, listed: Sequence[OpeningThrow | ThrowRule]) -> Iterator[str]:
    """A sentence for each special throw. Neighbours that do the same share one."""
    runs = [(words, list(alike)) for words, alike in groupby(listed, key=lambda rule: _throw_words(rules, rule))]
    if len(runs) > 1 and isinstance(listed[0], ThrowRule):  # no two opening throws can both fit
        yield "Use only the first of these rules that fits."
    for words, alike in runs:
        yield f"If you throw {', or '.join(_thrown(rules, rule) for rule in alike)}, {words}."


def _thrown(rules: Ruleset, rule: OpeningThrow | ThrowRule) -> str:
    several = any(len(dice) > 1 for dice in (rules.dice, *rules.dice_from.values()))
    if isinstance(rule, OpeningThrow):
        return phrases.thrown(rule.faces, several_dice=several)
    return phrases.thrown(rule.faces, rule.total, rule.double, rule.from_, rule.from_nth, several_dice=several)


def _throw_words(rules: Ruleset, rule: Effect) -> str:
    if rule.goto == "origin":
        return listing(["stay where you are", *effect_words(rules, replace(rule, goto=None, target_acts=None))])
    if rule.goto is None and rule.move is None:
        return listing([*["move as usual"] * (not rule.out), *effect_words(rules, rule)])
    jump = phrases.goto(rule.goto) or phrases.move(rule.move)
    return listing(f"{words} instead" if words == jump else words for words in effect_words(rules, rule))
