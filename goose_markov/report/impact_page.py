"""Showing the result of `impact` on the board, and saving that picture as SVG or in a page."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from goose_markov.report.document import Figure, Report
from goose_markov.report.formats.html import as_page
from goose_markov.report.saving import output_file
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.loading.loader import input_files
from goose_markov.support.files import write_text
from goose_markov.support.text import listing, plural

if TYPE_CHECKING:
    from goose_markov.study.impact import Impact

_MOST_NAMED = 3


def check_path(path: str | os.PathLike[str], rules: Ruleset, force: bool) -> Path:
    return output_file(path, input_files(rules), force, (".html", ".svg"))


def save(study: "Impact", path: str | os.PathLike[str], force: bool) -> None:
    from goose_markov.report.views.impact import body, title

    target, picture = check_path(path, study.rules, force), figure(study)
    if target.suffix.lower() == ".svg":
        write_text(target, picture.panels[0].svg())
    else:
        write_text(target, as_page(Report(title(study), "The board without each rule", [*body(study), picture])))


def figure(study: "Impact") -> Figure:
    from goose_markov.report.board.shaded import shaded_board  # imported here, since it loads Matplotlib
    from goose_markov.study.effects import surely_ranked

    scores = {square: study.score(row) or 0.0 for row in study.rows for square in row._part.squares}
    changes, table = [row.effect for row in study.rows if row.effect], plural(study.players, "player")
    subtitle = f"Shaded by how far the game moves without the rule ({table})"
    if is_estimate := any(change.is_estimate for change in changes):
        subtitle = f"Shaded by how far the game surely moves without the rule ({table}; simulated)"
    if study.rules.gaps:
        subtitle += f". {plural(len(study.rules.gaps), 'rule')} of the source left out"
    panel = shaded_board("impact", study.rules.title, subtitle, study.rules, scores, "Score of the rule", max)
    named = min(surely_ranked(changes, study.rank_by), _MOST_NAMED) if is_estimate else _MOST_NAMED
    if largest := [row._part.label for row in study.rows[:named] if study.score(row)]:
        panel = replace(panel, alt=f"{panel.alt} The rules that matter most: {listing(largest)}.")
    caption = (
        "The darker a square, the more the game changes without its rule. The geese share one score, and the start has "
        "that of the opening. The other rules stand on no square, and are only in the table."
    )
    if is_estimate:
        caption += " A shade shows the least score that the games allow, so close shades are no ranking."
    return Figure(caption, [panel])
