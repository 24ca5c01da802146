"""Reports answer in words: why boards differ, where they jam, and nothing that only a terminal would say."""

import re
from pathlib import Path

import pytest
from compared import ENDLESS, OFF_BOARD, POND, WELLS, Page
from jargon import SPECIALISTS, jargon_in, visible_text
from markdown_it import MarkdownIt

import goose_markov as gm
from goose_markov.report.comparison import causes
from goose_markov.report.comparison.findings import findings
from goose_markov.report.comparison.games import named_games, short_names
from goose_markov.report.comparison.jams import where
from goose_markov.report.comparison.overview import fragments
from goose_markov.rules.wording.describe import general_rules, square_effect

REPORTS = Path(__file__).parents[2] / "reports"
STORED = sorted({*REPORTS.glob("*.html"), *REPORTS.glob("*.md")} - {REPORTS / "README.md"})
RACE = {"title": "Race", "goal": 9, "dice": [2], "overshoot": "win"}
HOLD, OUT = {"wait": "relief"}, {"out": True}
RARE_JAM = RACE | {"title": "Rare", "dice": [{"1": 1, "2": 10**5}], "squares": {3: HOLD | {"pay": 1}}}
LOOPING = RACE | {"title": "Loop", "squares": {at: {"goto": to, "target_acts": True} for at, to in ((3, 5), (5, 3))}}
SAME = 'title = "Same"\ngoal = 6\ndice = [2]\n'


def compared(boards, players=2, **options):
    return gm.compare(boards, players, workers=1, monitor=gm.Monitor().without_warnings(), **options)


def why(*boards):
    comparison = compared(boards)
    return causes.finding(named_games(comparison), comparison.attribution())


@pytest.mark.parametrize(
    "text",
    [
        "changed: --ante 5",
        "Pond (end=bounce)",
        "squares.4.pay",
        "target_acts",
        "boards/mine.toml",
        "french-kings",
        "fingerprint 3fa85f64c2d1",
        "Basis: bounded",
        "5.21e-5",
        "59 -> 59",
        "Jam (deadlock)",
    ],
)
def test_the_scan_finds_jargon_in_text_in_a_fold_and_in_a_picture(text):
    for html in (f"<details><p>{text}</p></details>", f'<svg aria-label="{text}"/>', f"<svg><text>{text}</text></svg>"):
        assert jargon_in(visible_text(html))


KINDS = {
    "one board": lambda: compared(POND),
    "two boards at several tables": lambda: compared([POND, WELLS], [2, 1, 3]),
    "readings": lambda: compared([POND, gm.load(POND, readings={"end": "bounce"})]),
    "overrides": lambda: compared(
        [POND, gm.load(POND, ante=3, fine_scale=2, unset="squares.8", overrides={"goal": 9})]
    ),
    "estimates": lambda: compared([POND, WELLS, ENDLESS], method="simulation", games=300),
    "odd boards": lambda: compared([ENDLESS, RARE_JAM, OFF_BOARD, LOOPING, {"goal": 4, "dice": [2], "ante": 10**9}]),
    "a position": lambda: compared([POND, WELLS], start=["4:0", "1"]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_reader_meets_no_jargon(kind):
    comparison = KINDS[kind]()
    for html in (comparison.to_html(), *fragments(comparison, gm.Monitor())):
        assert jargon_in(visible_text(html)) == []


def test_files_go_by_their_titles_but_in_the_closed_section_that_ends_the_report(write, tmp_path):
    paths = [write(SAME + more, f"secret/{name}.toml") for name, more in (("a1", ""), ("a2", "squares.3.wait = 1"))]
    comparison = compared(paths)
    comparison.save(tmp_path / "report.md")
    markdown = MarkdownIt("commonmark").enable("table").render((tmp_path / "report.md").read_text("utf-8"))
    for html in (comparison.to_html(), markdown):
        text, last = visible_text(html), html.partition(f"<details>\n<summary>{SPECIALISTS}")[2]
        assert jargon_in(text) == [] and not re.search(r"secret|\ba[12]\b", text)
        assert "Same (no. 2) takes" in text and "a2.toml" in last
        assert Page(last.partition("</details>")[2]).text.strip() == ""


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_the_stored_reports_have_no_jargon(path):
    text = path.read_text("utf-8")
    if path.suffix == ".md":
        figures = "".join(figure.read_text("utf-8") for figure in REPORTS.glob(f"{path.stem}-figures/*.svg"))
        text = figures + MarkdownIt("commonmark").enable("table").render(text)
    assert jargon_in(visible_text(text)) == []


def test_why_says_what_a_general_rule_is_on_each_board():
    harsh = RACE | {"title": "Harsh", "overshoot": "restart", "squares": {2: {"pay": 1}}}
    gap = gm.analyze(harsh).length.turns.value - gm.analyze(RACE).length.turns.value
    mild, strict = (general_rules(gm.load(board)) for board in (RACE, harsh))
    (topic,) = (topic for topic in mild if "9" not in mild[topic] and "goal" in mild[topic] != strict[topic])
    for text in (why(RACE, harsh), why(harsh, RACE)):
        assert f"Harsh takes {gap:.1f} turns more than Race" in text
        assert f"In Race: “{mild[topic]}”" in text and f"In Harsh: “{strict[topic]}”" in text


def test_why_names_the_squares_of_the_largest_cause_and_no_others():
    slow = RACE | {"title": "Slow", "squares": {3: {"name": "Inn", "wait": 5}, 4: {"pay": 1}, 7: {"goto": 6}}}
    text = why(RACE, slow)
    assert "In Race: “Square 3: no effect.” In Slow: “Square 3 (Inn): miss 5 turns.”" in text
    assert "Square 4" not in text and "Square 7" not in text
    table = Page("".join(fragments(compared([RACE, slow]), gm.Monitor()))).table("Square 7")
    assert ["Square 7", "No effect.", f"{square_effect(gm.load(slow), 7).capitalize()}."] in table
    assert [bool(re.search("turns longer", row[0])) for row in table[1::2]] == [True, True, False]


def test_why_quotes_a_few_of_many_squares_and_lists_the_rest():
    snakes = RACE | {"title": "Snakes", "goal": 20, "squares": {at: {"goto": 1} for at in (4, 7, 10, 13, 16)}}
    assert why(RACE | {"goal": 20}, snakes).endswith(
        "In Race, none of the squares that differ does anything. In Snakes: “Square 4: go to 1. Square 7: go to 1. "
        "Square 10: go to 1.” It also differs on squares 13 and 16."
    )


def test_why_turns_to_the_pot_and_then_to_the_bare_rules():
    assert "Dear has 4.00 counters more in its pot than Race" in why(RACE, RACE | {"title": "Dear", "ante": 2})
    assert why(ENDLESS, ENDLESS | {"title": "Ending", "overshoot": "win"}).startswith(
        "The boards differ only in one rule"
    )
    assert why(RACE, RACE) == ""


@pytest.mark.parametrize(
    ("keys", "players", "words"),
    [
        (WELLS, 2, "one player is held on square 5 (Well) and the other on square 7"),
        ({"squares": {3: HOLD, 6: HOLD}}, 2, "every player is held on square 3 or square 6"),
        ({"squares": {3: HOLD}}, 1, "the player is held on square 3"),
        ({"squares": {3: HOLD | {"goto": 0}, 6: HOLD}}, 1, "the player is held on the start or square 6"),
        ({"squares": {4: OUT | {"name": "Pit"}}}, 3, "every player is put out of the game by square 4 (Pit)"),
        ({"squares": {3: HOLD, 6: OUT}}, 2, "every player is held on square 3, or put out of the game by square 6"),
        ({"throws": [{"total": 2} | OUT]}, 2, "every player is put out of the game by a special throw"),
        ({"throws": [{"total": 2} | HOLD]}, 2, "every player is held on square 2 to 8"),
    ],
)
def test_a_jam_is_told_by_its_squares(keys, players, words):
    assert where(gm.load(RACE | keys), players) == words


def test_jams_that_are_too_many_to_list_say_that_a_square_may_play_no_part(monkeypatch):
    monkeypatch.setattr("goose_markov.chain.jams._MOST_STEPS", 10)
    assert where(gm.load(RACE | WELLS), 2).endswith("too large to check that each of these plays a part")
    assert where(gm.load(RACE | {"squares": {3: HOLD}}), 2) == "every player is held on square 3"


@pytest.mark.parametrize("options", [{}, {"method": "simulation", "games": 200, "seed": 1}])
def test_the_workbench_says_what_a_margin_means_after_the_findings(options):
    comparison = gm.compare([RACE, RACE | WELLS], workers=1, **options)
    _, _, after = next(fragments(comparison, gm.Monitor())).partition("Jams.")
    assert ("the true figure lies within the margin" in after) == bool(options)


def test_a_player_who_goes_out_is_not_said_to_wait():
    assert "comes from the rules that cost or give turns." in why(RACE, RACE | {"squares": {4: OUT}})


def test_a_jam_is_told_from_the_position_that_is_given():
    two_wells = RACE | {"squares": {2: HOLD, 7: HOLD}}
    comparison = compared(two_wells, start=[3, 4])
    assert "when every player is held on square 7." in dict(findings(named_games(comparison), [2]))["Jams"]


def test_a_rare_jam_is_one_game_in_so_many():
    comparison = compared(RARE_JAM, 1)
    assert dict(findings(named_games(comparison), [1]))["Jams"].endswith("That happens in about 1 game in 50,000.")


def test_a_loop_is_told_by_its_throw_and_square():
    text = dict(findings(named_games(compared(LOOPING)), [2]))["Unplayable"]
    assert "who throws 2 from square 1 never comes to rest, but comes back to square 3 again" in text


def test_one_board_is_told_from_itself_under_other_readings_and_overrides():
    readings = ["laurie", "laurie@well=miss-one", "laurie@geese=twelve", gm.load("laurie@well=miss-one", ante=1)]
    names = short_names(compared(readings, 1)._rulesets)
    assert [name.removeprefix("Game of the Golden Goose") for name in names] == [
        "",
        " (another reading: square 31)",
        " (another reading: geese)",
        " (another reading, changed)",
    ]
