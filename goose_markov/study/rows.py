"""One row of a study: a variant of the rules with its analysis, or with the reason that it has none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from goose_markov.results.analysis import Analysis, plain
from goose_markov.rules.language.model import Ruleset
from goose_markov.support.display import Recorded
from goose_markov.support.text import plural, shorten

Status = Literal["ok", "unplayable"]

_MOST_WARNINGS = 6


@dataclass(frozen=True)
class Row(Recorded):
    """A variant of the rules. It has a `result` if its `status` is "ok", and else a `reason`."""

    label: str
    result: Analysis | None = None
    reason: str | None = None
    too_large: bool = False
    """Whether the rules are sound, but too large for the method that was asked for."""

    @property
    def status(self) -> Status:
        return "unplayable" if self.result is None else "ok"

    def to_dict(self) -> dict[str, Any]:
        head = {"label": self.label, "status": self.status, **self._details()}
        if self.result is None:
            return head | {"reason": self.reason, "too_large": self.too_large}
        return head | {"result": self.result.to_dict()}

    def _details(self) -> dict[str, Any]:
        """The public fields that a kind of study adds to its rows, in the types of JSON."""
        added = [name for name in vars(self) if name not in Row.__dataclass_fields__ and not name.startswith("_")]
        return {name: plain(getattr(self, name)) for name in added}


@dataclass(frozen=True)
class Request:
    """How every row of a study is analysed. A sweep's journal hashes its `repr`, so its names must not change."""

    method: str = "auto"
    tolerance: float = 1e-9
    games: int | None = None
    seed: int | None = None
    turn_seconds: float | None = None


@dataclass(frozen=True)
class Variant:
    """What one row is about: `changes` are keyword arguments of `load`, applied to `rules`."""

    label: str
    rules: Ruleset
    players: int
    changes: Mapping[str, Any] = field(default_factory=dict)
    start: tuple[str, ...] | None = None


def row_warnings(rows: Sequence[Row], request: Request) -> list[str]:
    """The warnings of all the rows, condensed to a few lines. Those that differ only in their numbers count as one."""
    alike: dict[str, list[tuple[str, str]]] = {}
    for row in rows:
        texts = [f"no result: {row.reason}"] if row.too_large else row.result.warnings if row.result else ()
        for text in texts:
            alike.setdefault(re.sub(r"\d[\d,.]*", "0", text), []).append((shorten(row.label), text))
    lines = _unsolved_note(rows) if request.method == "auto" else []
    for (label, text), *others in alike.values():
        if all(other == text for _, other in others):
            lines.append(f"{label}{f' and {len(others):,} more' if others else ''}: {text}")
        else:
            lines.append(f"{label}: {text} The like holds for {plural(len(others), 'more row')}.")
    if len(lines) > _MOST_WARNINGS:
        lines[_MOST_WARNINGS - 1 :] = [f"{len(lines) - _MOST_WARNINGS + 1:,} more warnings stand in the rows' JSON."]
    return lines


def _unsolved_note(rows: Sequence[Row]) -> list[str]:
    results = [row.result for row in rows if row.result]
    if not (count := sum(result.method == "simulation" for result in results)):
        return []
    which = (
        "every row is"
        if count == len(results)
        else f"{count:,} of {len(results):,} rows {'are' if count > 1 else 'is'}"
    )
    return [
        f"{which} past what can be solved in the memory and the time that a study has, and so simulated, not "
        "calculated. --method numeric takes any time, and says if the memory is too small."
    ]
