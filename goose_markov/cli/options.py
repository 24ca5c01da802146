"""The arguments and options that commands share."""

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Annotated, Any

import typer

from goose_markov.errors import GooseError, RulesetError
from goose_markov.rules.loading.documents import parse_toml, shipped_names
from goose_markov.rules.loading.loader import parse_choices
from goose_markov.support.text import shorten

Keywords = dict[str, Any]

_RULES = "Changing the rules"
_METHOD = "Method"


def completing(*names: str) -> Callable[[str], list[str]]:
    """A shell completion that offers these names."""

    def complete(incomplete: str) -> list[str]:
        return [name for name in names if name.startswith(incomplete)]

    return complete


def complete_ruleset(incomplete: str) -> list[str]:
    return completing(*shipped_names())(incomplete)


RulesetName = Annotated[
    str,
    typer.Argument(
        metavar="RULESET",
        help="A shipped name or the path of a TOML file, with any readings: laurie@overshoot=bounce.",
        autocompletion=complete_ruleset,
        show_default=False,
    ),
]
Players = Annotated[int, typer.Option("--players", "-p", metavar="N", help="The number of players.")]
Seats = Annotated[
    int | None,
    typer.Option("--players", "-p", metavar="N", help="The number of players: 2, or as many as --start places."),
]
Start = Annotated[
    str | None,
    typer.Option(metavar="SQUARES", help="Each seat's square. 19:0 gives the turns still to miss, 4:held a hold."),
]
Turn = Annotated[int, typer.Option(metavar="SEAT", help="The seat to throw.")]
Pot = Annotated[str | None, typer.Option(metavar="X", help="What the pot holds now, in place of the antes.")]
TurnSeconds = Annotated[
    float | None, typer.Option(metavar="S", help="Give the length in minutes too. A missed turn takes no time.")
]
Force = Annotated[bool, typer.Option("--force", help="Let --out replace a file that holds a ruleset.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

Readings = Annotated[
    list[str] | None,
    typer.Option("--reading", metavar="NAME=CHOICE", help="Choose a reading. Repeatable.", rich_help_panel=_RULES),
]
Set = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Set a key to TOML or a bare word. Repeatable.", rich_help_panel=_RULES
    ),
]
Unset = Annotated[
    list[str] | None, typer.Option("--unset", metavar="KEY", help="Remove a key. Repeatable.", rich_help_panel=_RULES)
]
Ante = Annotated[
    str | None, typer.Option("--ante", metavar="X", help="What each player pays before play.", rich_help_panel=_RULES)
]
FineScale = Annotated[
    str | None,
    typer.Option("--fine-scale", metavar="X", help="Multiply every amount but the ante.", rich_help_panel=_RULES),
]

Method = Annotated[
    str,
    typer.Option(
        "--method",
        metavar="NAME",
        help="auto, exact, numeric or simulation.",
        autocompletion=completing("auto", "exact", "numeric", "simulation"),
        rich_help_panel=_METHOD,
    ),
]
Exact = Annotated[bool, typer.Option("--exact", help="True fractions: --method exact.", rich_help_panel=_METHOD)]
Tolerance = Annotated[
    float,
    typer.Option(
        "--tolerance",
        metavar="X",
        help="The largest error wanted, relative to max(1, |value|).",
        rich_help_panel=_METHOD,
    ),
]
Games = Annotated[
    int | None, typer.Option("--games", metavar="N", help="Games to play in a simulation.", rich_help_panel=_METHOD)
]
Seed = Annotated[int | None, typer.Option("--seed", metavar="S", help="A simulation's seed.", rich_help_panel=_METHOD)]


def _changes(
    readings: Readings = None,
    settings: Set = None,
    unset: Unset = None,
    ante: Ante = None,
    fine_scale: FineScale = None,
) -> Keywords:
    """The keyword arguments of `load` that the five options on the rules stand for."""
    overrides: dict[str, Any] = {}
    for key, text in pairs("--set", "KEY=VALUE, as in squares.42.goto=30", settings):
        overrides.pop(key, None)  # the last one given applies last
        overrides[key] = parse_value(text, f"--set {shorten(key)}")
    chosen = parse_choices(pair for option in readings or () for pair in option.split(","))
    return {"readings": chosen, "overrides": overrides, "unset": unset or (), "ante": ante, "fine_scale": fine_scale}


def _solving(
    exact: Exact = False, method: Method = "auto", tolerance: Tolerance = 1e-9, games: Games = None, seed: Seed = None
) -> Keywords:
    """The keyword arguments that say how `analyze`, or a study, is to solve."""
    return {"exact": exact, "method": method, "tolerance": tolerance, "games": games, "seed": seed}


_SHARED: dict[str, Callable[..., Keywords]] = {"changes": _changes, "solving": _solving}


def with_shared(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it: a parameter named in `_SHARED` gives way to that function's options."""
    own = inspect.signature(command).parameters
    groups = {name: inspect.signature(_SHARED[name]).parameters for name in own if name in _SHARED}

    @wraps(command)
    def run(**arguments: Any) -> None:
        for name, group in groups.items():
            arguments[name] = _SHARED[name](**{option: arguments.pop(option) for option in group})
        command(**arguments)

    flat = [
        each.replace(kind=each.KEYWORD_ONLY) for name in own for each in groups.get(name, {name: own[name]}).values()
    ]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    return run


def pairs(option: str, form: str, texts: Iterable[str] | None) -> list[tuple[str, str]]:
    """Each `LEFT=RIGHT` of a repeatable option."""
    found = []
    for text in texts or ():
        left, _, right = (part.strip() for part in text.partition("="))
        if not (left and right):
            raise GooseError(f"{option} {shorten(text)}: write {form}.")
        found.append((left, right))
    return found


def parse_value(text: str, place: str) -> Any:
    """A TOML value, or else a bare word."""
    try:
        table = parse_toml(f"value = {text}", place)
        if len(table) == 1:
            return table["value"]
    except RulesetError as refusal:
        if text.startswith(("[", "{", '"', "'")):
            if "past the limit" in str(refusal).removeprefix(place):
                raise
            raise GooseError(f"{place}: {shorten(text)} is not a TOML value. Check its brackets and quotes.") from None
    return text
