"""The report in a browser: the first screen, the folds, and a phone's width."""

from pathlib import Path

import pytest
from compared import ENDLESS, HOSTILE, POND, WELLS
from jargon import SPECIALISTS
from playwright.sync_api import expect

import goose_markov as gm

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 320, "height": 640}
REPORTS = Path(__file__).parents[2] / "reports"
GAP = "The ferryman's rule is left out."
OPEN_ALL = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
OVERFLOWING = """[...document.querySelectorAll('html, .scroll, td, th, figure, pre, summary')]
    .filter(each => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
    .map(each => each.outerHTML.slice(0, 200))"""

OFF_THE_EDGE = """[...document.querySelectorAll('td, tbody th, svg text')].filter(each => {
        const range = document.createRange();
        range.selectNodeContents(each);
        const words = range.getBoundingClientRect(), frame = each.closest('.scroll, svg').getBoundingClientRect();
        const left = Math.max(frame.left, 0), right = Math.min(frame.right, innerWidth);
        return words.width && (words.left < left - 1 || words.right > right + 1);
    }).map(each => each.textContent)"""
UNNAMED = """[...document.querySelectorAll('.numbers td:not(:empty, [colspan])')]
    .filter(cell => !cell.closest('table').tHead.offsetHeight && getComputedStyle(cell, '::before').content === 'none')
    .map(cell => cell.textContent)"""


def saved(comparison, folder):
    comparison.save(folder / "report.html")
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return saved(gm.compare([POND, WELLS | {"gaps": [GAP]}], [2, 3], workers=1), tmp_path_factory.mktemp("pair"))


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    board = POND | {"title": HOSTILE, "notes": "x" * 300, "gaps": [HOSTILE + "y" * 200]}
    boards = [board, board | {"ante": 10**9, "title": "W" * 80}, ENDLESS, board | {"overshoot": "win"}]
    return saved(gm.compare(boards, workers=1), tmp_path_factory.mktemp("awkward"))


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    boards = [{"title": f"The Most Pleasant Game of {year}", "goal": 3, "dice": [2]} for year in range(1801, 1809)]
    return saved(gm.compare(boards, method="simulation", games=200, workers=1), tmp_path_factory.mktemp("many"))


@pytest.fixture
def survey():
    return (REPORTS / "survey.html").as_uri()


@pytest.fixture
def table_size():
    return (REPORTS / "table-size.html").as_uri()


def test_the_first_screen_holds_the_findings_one_picture_and_the_gaps(page, pair):
    page.set_viewport_size(LAPTOP)
    page.goto(pair)
    for part in (".findings", ".opening svg", ".caution"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"], part
    assert GAP in page.inner_text(".caution")
    assert f"{gm.analyze(POND).length.turns.value:.1f} turns" in page.inner_text(".findings")


def test_the_contents_lead_to_every_section(page, pair):
    page.goto(pair)
    assert page.locator("nav a").all_inner_texts() == page.locator("h2").all_inner_texts()
    for link in page.locator("nav a").all():
        link.click()
        assert page.inner_text(":target") == link.inner_text()


def test_long_tables_are_folded_and_the_bounds_are_one_click_away(page, pair):
    page.goto(pair)
    shown = [table.locator("tbody tr").count() for table in page.locator(".numbers table").all() if table.is_visible()]
    assert 0 < max(shown) <= 12
    assert "±" not in page.inner_text("main")
    page.get_by_text(SPECIALISTS).click()
    assert f"{100 * gm.analyze(POND).win[0].value:.6f}% ± 0.000001%" in page.inner_text("main")


@pytest.mark.parametrize("name", ["pair", "many", "survey", "table_size"])
def test_every_figure_is_in_view_and_has_its_name_on_a_phone_and_a_laptop(page, request, name):
    page.goto(request.getfixturevalue(name))
    page.evaluate(OPEN_ALL)
    assert page.locator("td").count() > 50
    for width in (390, 768, 1280):
        page.set_viewport_size({"width": width, "height": 844})
        assert page.evaluate(OFF_THE_EDGE) == page.evaluate(UNNAMED) == [], width


@pytest.mark.firefox
def test_a_reader_is_told_why_and_where_it_jams_and_the_command_is_put_away(page, pair):
    page.goto(pair)
    expect(page.locator(".findings")).to_contain_text("held on square 5 (Well) and the other on square 7")
    expect(page.locator(".findings")).to_contain_text("In Wells: “")
    expect(page.locator("pre")).to_be_hidden()
    page.get_by_text(SPECIALISTS).click()
    expect(page.locator("pre")).to_contain_text("gm.compare")


@pytest.mark.parametrize("name", ["pair", "awkward", "survey"])
def test_nothing_overflows_on_a_phone_and_nothing_is_loaded_or_run(page, request, name):
    page.set_viewport_size(PHONE)
    page.goto(request.getfixturevalue(name))
    page.evaluate(OPEN_ALL)
    assert page.evaluate(OVERFLOWING) == []
    assert page.evaluate("document.scripts.length + performance.getEntriesByType('resource').length") == 0
    assert min(picture.bounding_box()["width"] for picture in page.locator("svg").all()) > 250
