"""The report on one board whose figures are true fractions. It is no part of the installed package."""

import goose_markov as gm
from goose_markov.report import numbers
from goose_markov.report.comparison.findings import findings
from goose_markov.report.comparison.games import named_games
from goose_markov.report.comparison.method import fingerprint, for_specialists
from goose_markov.report.document import Block, Code, Heading, Paragraph, Report, Table, Terms
from goose_markov.report.views.analysis import cause_name

_PLACES = 12


def report(ruleset: str) -> Report:
    comparison = gm.compare(ruleset, exact=True)
    (game,), result, rules = named_games(comparison), comparison.rows[0].result, gm.load(ruleset)
    assert result
    seats, stakes = range(1, result.players + 1), result.stakes
    by_seat = {"pays": "paid", "takes": "won", "gains": "net"}
    sections = {
        "Odds": {f"Seat {seat} wins": f"win_{seat}" for seat in seats} | {"Jam": "deadlock"},
        "Average length": {"Turns": "turns", "Rounds": "rounds", "Throws of the dice": "throws"},
        "Average stakes": {f"Seat {seat} {verb}": f"{key}_{seat}" for seat in seats for verb, key in by_seat.items()},
        "The pot": {cause_name(result, cause): f"by_cause_{cause}" for cause in stakes.by_cause} | {"Whole pot": "pot"},
    }
    found = result.quantities()
    blocks: list[Block] = []
    for title, names in sections.items():
        rows = [
            [label, numbers.rounded(found[name], _PLACES), numbers.fraction_note(found[name])]
            for label, name in names.items()
        ]
        blocks += [Heading(title), Table(["Measure", "Value", "As a fraction"], rows, "lrl")]
    recipe = Code(f"goose-markov analyze {ruleset} --exact", "sh")
    blocks.append(for_specialists([Paragraph(fingerprint(game.name, rules))], recipe))
    opening: list[Block] = [
        Terms(findings([game], comparison.players), prominent=True),
        Paragraph(
            "Every figure below is proven, as a true fraction. Most of those are too long to print, so the tables say "
            "how many digits they have. Stakes are in counters."
        ),
    ]
    return Report(rules.title, "The exact odds, length and stakes for 2 players", blocks, opening)
