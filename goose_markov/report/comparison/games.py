"""The games of a comparison: each ruleset with its rows, under the name that the text calls it by."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from goose_markov.report import numbers
from goose_markov.results.analysis import Analysis
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.loading.loader import spelt
from goose_markov.study.compare import Comparison
from goose_markov.study.compared_rulesets import ComparedRuleset, ComparisonRow, numbered
from goose_markov.support.text import listing, one_line, plural, shorten

BASIS = {"exact": "exact", "numeric": "bounded", "simulation": "simulated"}
NOTHING = "–"
MEANS: dict[str, Callable[..., str]] = {"turns": numbers.length, "pot": numbers.stake}
"""The two means that are charted by reading and by cause, each with the function that writes it."""

_LONGEST_NAME = 60


@dataclass(frozen=True)
class ComparedGame:
    """A ruleset under the name that the text calls it by."""

    name: str
    position: int
    ruleset: ComparedRuleset
    rows: Mapping[int, "ComparisonRow"]
    """The game's row for each number of players."""


def named_games(comparison: Comparison, names: Sequence[str] = ()) -> list[ComparedGame]:
    names = names or short_names(comparison._rulesets)
    return [
        ComparedGame(name, at, ruleset, {row.players: row for row in comparison.rows if row.ruleset == ruleset.label})
        for at, (name, ruleset) in enumerate(zip(names, comparison._rulesets, strict=True))
    ]


def with_rules(games: Sequence[ComparedGame]) -> list[tuple[ComparedGame, Ruleset]]:
    return [(game, game.ruleset.rules) for game in games if game.ruleset.rules]


def with_results(games: Sequence[ComparedGame], players: int) -> list[tuple[ComparedGame, Analysis]]:
    return [(game, result) for game in games if (result := game.rows[players].result)]


def short_names(rulesets: Sequence[ComparedRuleset]) -> list[str]:
    """A short name for each ruleset: its title up to the first comma or bracket, with any readings that were chosen.

    Names that clash are lengthened until they differ.
    """

    def forms(ruleset: ComparedRuleset) -> list[str]:
        title = one_line(ruleset.title)
        short = shorten(re.split(r"(?<=\w\w\w)(?: \(|, )", title)[0], _LONGEST_NAME)
        read = f" ({shorten(spelt(ruleset.choices))})" if ruleset.choices else ""
        filed = f"{short} ({one_line(ruleset.name)[-_LONGEST_NAME:]})" if ruleset.name else short
        return [name + read for name in (short, shorten(title, 2 * _LONGEST_NAME), filed)]

    options = [forms(ruleset) for ruleset in rulesets]
    names = [option[0] for option in options]
    for level in (1, 2):  # try the whole title first, and then the file's name
        count, fuller = Counter(names), Counter(option[level] for option in options)
        helps = [count[name] > 1 and fuller[option[level]] == 1 for name, option in zip(names, options, strict=True)]
        names = [option[level] if better else name for name, option, better in zip(names, options, helps, strict=True)]
    return numbered(names)


def table_sizes(sizes: Sequence[int], last: str = "and") -> str:
    return f"{listing(sizes, last)} players" if sizes[1:] else plural(sizes[0], "player")


def is_cut_short(result: Analysis) -> bool:
    """Whether a simulation gave up on games, or may have missed endless ones, so that its means may be too low."""
    return any(quantity.censored for quantity in result.quantities().values())
