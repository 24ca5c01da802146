"""The report: its numbers read back from HTML and Markdown, users' text, and the page in a browser."""

import html
import os
import re
import shlex
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from compared import ENDLESS, HOSTILE, OFF_BOARD, POND, WELLS, Page, markdown_page
from jargon import SPECIALISTS

import goose_markov as gm
import make
from goose_markov.report import numbers
from goose_markov.report.comparison.outline import report
from goose_markov.report.figures.panel import wrapped
from goose_markov.results.quantity import Quantity
from goose_markov.rules.language.keys import GROUPS
from goose_markov.rules.wording.describe import by_topic

TINY = "goal = 4\ndice = [2]\n[readings.end]\ndefault = 'back'\nchoices.win.overshoot = 'win'\n"
PERCENTS = {"1 game in 10": 10, "A quarter": 25, "Half": 50, "Three quarters": 75, "9 in 10": 90, "99 in 100": 99}
MEASURES = {
    r"Seat (\d+) wins": "win_{}",
    r"Seat (\d+) pays": "paid_{}",
    r"Seat (\d+) takes": "won_{}",
    r"Seat (\d+) gains": "net_{}",
    r"Square (\d+).*": "by_cause_{}",
    r"Jam.*": "deadlock",
    "Turns": "turns",
    "Rounds": "rounds",
    "Throws of the dice": "throws",
    "Turns, in games that are won": "turns_given_win",
    "Left in the pot by jams": "unclaimed",
    "Entry stake": "by_cause_ante",
    "Meetings": "by_cause_meeting",
    "Whole pot|Pot": "pot",
}


@pytest.fixture(scope="module")
def comparison():
    return gm.compare([POND, WELLS], [2, 3], workers=1)


@pytest.fixture(scope="module")
def page(comparison):
    return Page(comparison.to_html())


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """A folder with report.html and report.md, of boards with every kind of awkward text."""
    squares = {
        "4": {"name": "=1+1", "pay": 1},
        "5": {"name": '鵞 \x1b\uffff $\\frac$ url(#a) id="b"' + "W" * 200, "pay": 2},
    }
    readings = {"$a_$": {"default": "<i>", "question": HOSTILE, "choices": {"<u>": {"overshoot": "win"}}}}
    board = POND | {"title": HOSTILE, "source": HOSTILE, "notes": "x" * 300, "squares": squares, "readings": readings}
    comparison = gm.compare([board, board | {"ante": 2}, ENDLESS, WELLS | {"goal": 9}, OFF_BOARD], workers=1)
    folder = tmp_path_factory.mktemp("hostile")
    comparison.save(folder / "report.html")
    comparison.save(folder / "report.md")
    return folder


def shows(cell, value):
    """Whether a cell is `value`, rounded to the digits that it has."""
    digits = cell.replace("−", "-").removesuffix("%")
    scaled = value * (100 if cell.endswith("%") else 1)
    return abs(float(digits) - scaled) <= 0.5001 * 10 ** -len(digits.partition(".")[2])


def measure(label):
    (name,) = [name.format(*m.groups()) for form, name in MEASURES.items() if (m := re.fullmatch(form, label))]
    return name


def grouped(table):
    """Each row of a table, with the title of its group."""
    for row in table[1:]:
        if not any(row[1:]):
            title = row[0]
        else:
            yield title, row


def test_odds_lengths_and_stakes_are_those_of_the_analysis(page):
    results = {f"{n} players": [gm.analyze(board, n).quantities() for board in (POND, WELLS)] for n in (2, 3)}
    checked = 0
    for first in ("Seat 1 wins", "Rounds", "Seat 1 pays", "Whole pot"):
        assert page.table(first)[0][1:] == ["Pond", "Wells"]
        for size, (label, *cells) in grouped(page.table(first)):
            for cell, quantities in zip(cells, results[size], strict=True):
                if cell == "–":
                    assert measure(label) not in quantities
                else:
                    assert shows(cell, quantities[measure(label)].value), (size, label, cell)
                    checked += 1
    assert checked > 70


def test_quantiles_and_curves_are_those_of_the_distribution(page, comparison):
    distributions = {f"{n} players": [gm.distributions(board, n).turns for board in (POND, WELLS)] for n in (2, 3)}
    rows = list(grouped(page.table("Half")))
    assert len(rows) == 12
    for size, (label, *cells) in rows:
        assert cells == [str(joint.quantile(PERCENTS[label] / 100)) for joint in distributions[size]]
    panels = {panel.name: panel for panel in report(comparison, "report.html").panels()}
    for series, rate, joint in zip(
        panels["over-3"].series, panels["length-3"].series, distributions["3 players"], strict=True
    ):
        over = [
            100 * sum(p for v, p in zip(joint.values, joint.probabilities, strict=True) if v <= x) for x in series.x
        ]
        assert series.y == pytest.approx(over, abs=0.02)
        assert [3 * total for total in accumulate(rate.y)] == pytest.approx(over, abs=0.1)


def test_boards_seats_and_stakes_are_drawn_from_the_analysis(comparison):
    panels = {panel.name: panel for panel in report(comparison, "report.html").panels()}
    result, landings, board = gm.analyze(POND), gm.distributions(POND).landings, panels["board-1"]
    assert board.shades == pytest.approx([float(landings.get(at, 0)) for at in range(10)] + [0], rel=1e-3)
    assert (board.markings.jumps, sorted(board.markings.marks[4])) == ([(8, 1)], ["miss turns", "pay"])
    assert panels["board-2"].markings.marks[2] == ["goose"]
    assert panels["seats-2"].series[0].y == pytest.approx([100 * q.value - 50 for q in result.win], rel=1e-3)
    assert panels["nets-2"].series[0].y == pytest.approx([q.value for q in result.stakes.net], rel=1e-3)
    causes = sorted((q.value for q in result.stakes.by_cause.values()), reverse=True)
    assert [bar.end for bar in panels["stakes-1"].bars] == pytest.approx(causes, rel=1e-3)
    *_, last_step, end = panels["gap-turns-2"].bars
    assert last_step.end == end.end == pytest.approx(gm.analyze(WELLS).length.turns.value, rel=1e-3)


def test_readings_and_shares_are_those_of_the_analysis(page, comparison):
    header, _, as_read, bounce, goose = page.table("As read in this report")
    for row, choice in ((as_read, "restart"), (bounce, "bounce")):
        quantities = gm.analyze(gm.load(POND, readings={"end": choice})).quantities()
        assert all(shows(cell, quantities[measure(name)].value) for name, cell in zip(header[1:], row[1:], strict=True))
    assert goose[:2] == ["Reading B", "unplayable"]
    assert "unplayable, because its rules have a fault at square 4." in page.text
    assert "square 4 is a goose" in page.text.partition(SPECIALISTS)[2]
    (found,) = comparison.attribution()
    shares = {"whole gap": found.gap} | {GROUPS[name].words: share for name, share in found.shares.items()}
    rows = page.table("Whole gap")[2:-1]
    assert sorted(row[0].lower() for row in rows) == sorted(shares)
    for label, *cells in rows:
        turns, pot = shares[label.lower()].turns.value, shares[label.lower()].pot.value
        assert all(map(shows, cells, (turns, turns / found.gap.turns.value, pot, pot / found.gap.pot.value)))


def test_differences_come_first(page):
    differing, common = (table for table in page.tables if table[0][0] == "Rule" and all(len(row) > 1 for row in table))
    topics = {setting.name: topic for topic, listed in by_topic(gm.load(POND)).items() for setting in listed}
    assert [row[0] for row in differing[1:4]] == [topics[key] for key in ("overshoot", "ante", "geese.squares")]
    assert {topics[key] for key in ("goal", "dice", "opening.throws")} <= {row[0] for row in common[1:]}
    assert not {row[0] for row in differing[1:]} & {row[0] for row in common[1:]}


def test_simulated_figures_are_marked_and_hold_the_truth():
    page = Page(gm.compare(WELLS, method="simulation", games=2000).to_html())
    turns = dict(page.table("Rounds"))
    value, error = map(float, turns["Turns"].split("±"))
    assert abs(value - gm.analyze(WELLS).length.turns.value) <= error
    quantiles, joint = dict(page.table("Half")), gm.distributions(WELLS).turns
    for label, percent in PERCENTS.items():
        ends = list(map(int, quantiles[label].split(" to ")))
        assert ends[0] <= joint.quantile(percent / 100) <= ends[-1]
    assert turns["Proven or estimated"] == quantiles["Proven or estimated"] == "estimated"
    assert "games=2000, seed=0" in page.text


def test_markdown_and_html_hold_the_same_tables(hostile):
    def cells(page):
        return [[[cell for cell in row if cell] for row in table] for table in page.tables]

    assert cells(markdown_page(hostile / "report.md")) == cells(Page((hostile / "report.html").read_text("utf-8")))


def test_users_text_stays_text(hostile):
    for page in (markdown_page(hostile / "report.md"), Page((hostile / "report.html").read_text("utf-8"))):
        assert page.table("Rounds")[0][1:3] == [f"{HOSTILE} (no. 1)", f"{HOSTILE} (no. 2)"]
        assert not {"script", "i", "u", "em"} & {tag for tag, _ in page.elements}
        assert "Broken cannot be played as written, because its rules have a fault at square 11." in page.text
        assert ["99 in 100", "never"] in [[row[0], row[3]] for row in page.table("Half")]
    assert "$" not in (hostile / "report.md").read_text("utf-8").rpartition("```python")[0]
    drawn = [text.text for text in ElementTree.parse(hostile / "report-figures/stakes-1.svg").findall(".//{*}text")]
    assert {f"{HOSTILE} (no. 1)", "=1+1 (4)"} <= set(drawn)


def test_every_figure_has_a_text_alternative_and_ids_of_its_own(hostile):
    text = (hostile / "report.html").read_text("utf-8")
    elements = Page(text).elements
    labels = [attributes["aria-label"] for tag, attributes in elements if tag == "svg"]
    images = [attributes for tag, attributes in markdown_page(hostile / "report.md").elements if tag == "img"]
    assert len(labels) == len(images) > 10
    assert all(len(label) > 40 for label in labels)
    assert {hostile / image["src"] for image in images} == set((hostile / "report-figures").iterdir())
    ids = [attributes["id"] for _, attributes in elements if "id" in attributes]
    assert len(ids) == len(set(ids))
    links = [found[name] for _, found in elements for name in ("href", "src", "clip-path") if name in found]
    assert {re.sub(r"^(url\()?#|\)$", "", link) for link in links} <= {*ids, "data:,"}


def test_a_report_with_nothing_playable_is_still_made(tmp_path):
    gm.compare(OFF_BOARD).save(tmp_path / "report.md")
    assert "off the board" in (tmp_path / "report.md").read_text()
    assert os.listdir(tmp_path) == ["report.md"]


def test_the_command_in_a_report_makes_it_again(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(TINY, "my board.toml")
    changes = ["--reading", "end=win", "--set", "squares.2={pay=0.5, name='A b'}", "--ante", "3/2", "--exact"]
    assert cli("compare", "my board.toml", "-p", "1", *changes, "--out", "first.html").exit_code == 0
    first = Path("first.html").read_text("utf-8")
    command = shlex.split(html.unescape(re.search("<code>(.*)</code>", first)[1]))
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "svg.hashsalt": None}):
        settings = dict(dict.items(matplotlib.rcParams))
        assert cli(*command[1:]).exit_code == 0
        assert dict(dict.items(matplotlib.rcParams)) == settings
    assert Path("report.html").read_text("utf-8") == first


def test_saving_again_removes_old_figures_and_keeps_other_files(write, tmp_path):
    path = write(TINY)
    own = write("<svg/>", "my report-figures/board-9.svg")
    gm.compare([path, f"{path}@end=win"], 1, workers=1).save(tmp_path / "my report.md")
    assert (own.parent / "board-2.svg").exists()
    gm.compare(path, 1, workers=1).save(tmp_path / "my report.md")
    assert sorted(figure.name for figure in own.parent.glob("board-*")) == ["board-1.svg", "board-9.svg"]
    assert "(my%20report-figures/board-1.svg)" in (tmp_path / "my report.md").read_text("utf-8")


def test_a_long_name_in_a_picture_keeps_the_end_that_tells_it_apart():
    assert wrapped("A very long title " * 9 + "(no. 2)", 20, 2) == ["A very long title A", "… long title (no. 2)"]


def test_a_small_amount_keeps_its_first_digit():
    assert numbers.stake(Quantity("bound", -0.00208, 1e-13)) == "−0.002"
    assert numbers.rounded(Quantity("bound", 4e-6, 1e-13), 2, percent=True) == "0.0004%"


def test_the_stale_check_sees_changed_numbers_and_not_changed_drawing(tmp_path, write):
    board = write(TINY)
    entry = make.StoredReport("tiny", (str(board),), (1,))
    entry.write(tmp_path / "tiny.md")
    figure = tmp_path / "tiny-figures/board-1.svg"
    figure.write_text(figure.read_text("utf-8").replace("<g>", "<g><g/>"), "utf-8")
    assert make.stale_files(entry, tmp_path) == make.outdated(entry, tmp_path) == []
    board.write_text(TINY.replace("[2]", "[3]"))
    assert {"tiny.md", "tiny-figures/length-1.svg"} <= set(make.stale_files(entry, tmp_path))
    assert make.outdated(entry, tmp_path) == make.outdated(replace(entry, rulesets=("oca",)), tmp_path) != []
    assert make.main(["--check", "goose-boards"], tmp_path) == 1


def test_overrides_are_stated_before_the_findings():
    def opening(*rulesets):
        return [getattr(part, "text", "") for part in report(gm.compare(rulesets, 1, workers=1), "r.html").opening]

    changed = opening(POND, gm.load(WELLS, ante=5))[0]
    assert changed.startswith("Wells (changed) was changed for these figures. ") and "5 into the pot" in changed
    assert "changed" not in " ".join(opening(POND, WELLS))


def test_the_folded_bounds_hold_the_exact_values(page):
    exact = [gm.analyze(board, exact=True).quantities() for board in (POND, WELLS)]
    rows = [row for table in page.tables for row in table[2 : 2 + len(table) // 3] if " ± " in row[-1]]
    rows = [row for row in rows if any(re.fullmatch(form, row[0]) for form in MEASURES)]
    assert len(rows) > 8
    for label, *cells in rows:
        for cell, quantities in zip(cells, exact, strict=True):
            if " ± " in cell:
                value, margin = map(Fraction, cell.replace("−", "-").replace("%", "").split(" ± "))
                assert abs(value - quantities[measure(label)].exact * (100 if "%" in cell else 1)) <= margin < 1e-5


def test_a_share_short_of_certain_is_not_rounded_up_to_it():
    assert [numbers.share(Quantity("bound", p, 1e-13)) for p in (0.99999, 1.0)] == ["over 99.9%", "100.0%"]


def test_receipts_going_out_and_a_position_are_told_as_such():
    squares = {"3": {"take": 1}, "4": {"pay_each": 2}, "5": {"out": True}}
    court = {"title": "Court", "goal": 7, "dice": [2], "ante": 3, "squares": squares, "gaps": ["No jester."]}
    comparison = gm.compare([court, court | {"title": "Other", "start": 1}], start=[2, 1], workers=1)
    opening, _, rest = comparison.to_html().partition("<nav")
    for words in ("also paid during play", "put out of the game by square 5", "no measure of the rules", "No jester."):
        assert words in Page(opening).text
    page, result = Page(rest), gm.analyze(court, start=[2, 1])
    assert shows(page.table("Pot: all this, less receipts")[-1][1], result.stakes.pot.value)
    receipts = {row[0]: row[1] for row in page.table("Seat 1 receives in play")}
    assert shows(receipts["Seat 2 receives in play"], result.stakes.received[1].value)
    assert "out of the game" in dict(page.table("Square 5"))["Square 5"].lower()
    assert "seat 1 on square 2 and seat 2 on square 1" in Page(opening).text and "start='2,1'" in page.text
