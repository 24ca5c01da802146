"""What a report rests on: the sources, the readings in force, the method, and how to make it again."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from goose_markov.report.comparison.games import ComparedGame
from goose_markov.report.document import Block, Bullets, Code, Fold, Heading, Paragraph, Table, Terms
from goose_markov.report.views.provenance import origin, override_options
from goose_markov.rules.language.model import Reading
from goose_markov.rules.loading.loader import spelt
from goose_markov.study.compare import Comparison
from goose_markov.study.compared_rulesets import ComparedRuleset
from goose_markov.study.evidence import Evidence
from goose_markov.study.rows import Request
from goose_markov.support.text import listing
from goose_markov.version import __version__

HASH_DIGITS = 12


def section(
    comparison: Comparison, games: Sequence[ComparedGame], evidence: Evidence, file_name: str
) -> Iterator[Block]:
    for game in games:
        yield Fold(f"{game.name}: its source, assumptions and readings", list(_source(game)))
    yield Heading("Method", 3)
    yield Paragraph(
        "A game is worked out by listing every position that the table can be in, with the chance of going from each "
        "to each other in one throw. Mathematicians call this a Markov chain. Odds and averages then follow from "
        "equations, with no need to play. Dice are fair unless the rules weight them, and players make no choices."
    )
    simulated = [(row.label, row.result) for row in comparison.rows if row.result and row.result.method == "simulation"]
    if any(result.solver == "guided" for _, result in simulated):
        yield Paragraph(
            "The simulated figures for odds, length and stakes come from guided games. These are played with random "
            "dice, but the luck of each throw, which is known to average 0, is taken off the result."
        )
    notes = [f"{label}: simulated from {result.games:,} games, with seed {result.seed}." for label, result in simulated]
    notes += [
        f"{label}: any simulated quantiles, feel and landings come from {count:,} plain games, with seed {seed}."
        for label, (count, seed) in evidence.played.items()
    ]
    if notes := notes + list(comparison.warnings):
        yield Bullets(notes)
    yield Paragraph(f"This report was made by goose-markov {__version__}. To make it again:")
    yield _recipe(comparison, file_name, bool(simulated))


def _source(game: ComparedGame) -> Iterator[Terms | Table]:
    ruleset, rules = game.ruleset, game.ruleset.rules
    facts = {"Title": ruleset.title if ruleset.title != game.name else None}
    if rules:
        facts |= {"Source": "None is given.", **origin(rules), "Notes": rules.full_notes}
        facts |= {"Assumed": " ".join(rules.assumed), "Gaps": " ".join(rules.gaps)}
        facts["Changes"] = " ".join(override_options(rules.overrides))
        facts["Ruleset"] = f"{ruleset.label}, with the fingerprint {rules.hash[:HASH_DIGITS]}"
    else:
        facts |= {"Ruleset": ruleset.label, "Unplayable": ruleset.reason}
    yield Terms([(term, text) for term, text in facts.items() if text])
    if rules and rules.readings:
        rows = [[name, _question(reading), _choice(reading)] for name, reading in rules.readings.items()]
        caption = f"The readings in force for {game.name}."
        yield Table(["Reading", "The doubt", "In force"], rows, "l", caption, kind="doubts")


def _question(reading: Reading) -> str:
    return " ".join(filter(None, [reading.question, reading.notes]))


def _choice(reading: Reading) -> str:
    others = listing((choice for choice in reading.choices if choice != reading.chosen), "or")
    overwritten = ", but overwritten by a later change" if reading.overwritten else ""
    return reading.chosen + (f" (not {others})" if others else "") + overwritten


def _recipe(comparison: Comparison, file_name: str, simulated: bool) -> Code:
    """The command that makes the report again. If the rulesets have different overrides, it is a library call."""
    rulesets, request = comparison._rulesets, comparison._request
    options = {name: value for name, value in vars(request).items() if value != getattr(Request(), name)}
    if not simulated:
        options = {name: value for name, value in options.items() if name not in ("games", "seed")}
    if comparison.start:
        options["start"] = ",".join(comparison.start)
    if all(ruleset.name and ruleset.overrides == rulesets[0].overrides for ruleset in rulesets):
        command = ["goose-markov", "compare", *map(_argument, rulesets)]
        if comparison.players != (2,):
            command += ["--players", ",".join(map(str, comparison.players))]
        command += [word for name, value in options.items() for word in ("--" + name.replace("_", "-"), str(value))]
        return Code(shlex.join([*command, *override_options(rulesets[0].overrides), "--out", file_name]), "sh")
    arguments = [f"[{', '.join(map(_loaded, rulesets))}]", repr(list(comparison.players)), *_keywords(options)]
    return Code(f"import goose_markov as gm; gm.compare({', '.join(arguments)}).save({file_name!r})", "python")


def _argument(ruleset: ComparedRuleset) -> str:
    return f"{ruleset.name}@{spelt(ruleset.choices)}" if ruleset.choices else str(ruleset.name)


def _loaded(ruleset: ComparedRuleset) -> str:
    """The Python code that loads a ruleset. A variable stands in for one that was given as a dict."""
    changes = vars(ruleset.overrides) | {"readings": dict(ruleset.choices)}
    keywords = _keywords({"overrides" if name == "set" else name: value for name, value in changes.items() if value})
    source = repr(ruleset.name) if ruleset.name else "your_dict"
    return f"gm.load({', '.join([source, *keywords])})" if keywords else source


def _keywords(options: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]
