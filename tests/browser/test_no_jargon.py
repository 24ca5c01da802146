"""A walk through the workbench with boards of several kinds, reading every word that it shows."""

import re

import pytest
from jargon import jargon_in
from playwright.sync_api import expect
from workbench_page import POND, cell, opened, tab, wait_for_figures

JAMS = POND.replace('"Inn", wait = 1', '"Well", wait = "relief"').replace('"swap"', '"share"')
JAMS = JAMS.replace("[squares]", "[squares]\n1 = { pay = 1 }\n2 = { take = 5 }\n15 = { goto = 13, wait = 1 }")
ENDLESS = 'title = "Stuck"\ngoal = 10\ndice = [[2, 3]]\novershoot = "stay"\nsquares.1.pay = 1\nsquares.4.goto = 7'
TOO_LONG = 'title = "Tightrope"\ngoal = 400\ndice = [2]\n'
TOO_LONG += "\n".join(f"squares.{at}.goto = 0" for at in range(2, 400, 2))
# Progress comes and goes, so each label is noted as it is shown.
NOTE_PROGRESS = """() => {
  window.labels = new Set();
  new MutationObserver(() => document.querySelectorAll(".job-line").forEach((line) => labels.add(line.innerText)))
    .observe(document.body, { subtree: true, childList: true });
}"""


def jargon_on(page, place):
    """In all that a part of the page shows with its folds open, and in the names of its controls."""
    part = page.locator(place)
    part.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    names = part.locator("[aria-label]:visible").evaluate_all("nodes => nodes.map(node => node.ariaLabel)")
    return jargon_in("\n".join([part.inner_text(), *names]))


def jargon_beside_files(page, place):
    """For the screens that open and save files, and so may say "file"."""
    return jargon_in(re.sub(r"\bfiles?\b", "", page.locator(place).inner_text()))


def ran(page, name, button):
    tab(page, name)
    sheet = page.locator(f"#{name.lower()}")
    sheet.get_by_role("button", name=button, exact=True).click()
    expect(sheet.locator(".document, .job .problem").first).to_be_visible()
    expect(sheet.locator(".running")).to_have_count(0)
    return f"#{name.lower()}"


@pytest.mark.parametrize(
    ("text", "words"), [(JAMS, "Play jams in"), (ENDLESS, "Play goes on for ever in")], ids=["jams", "endless play"]
)
def test_the_figures_impact_and_compare(page, server, text, words):
    other = opened(page, server, POND).url.partition("#")[2]
    opened(page, server, text, "my-board.toml")
    page.evaluate(NOTE_PROGRESS)
    expect(page.locator("#figures")).to_contain_text(words)
    assert jargon_on(page, "#figures") == []
    assert jargon_on(page, ran(page, "Impact", "Weigh the rules")) == []
    tab(page, "Compare")
    page.get_by_label("Compare with").select_option(other)
    assert jargon_on(page, ran(page, "Compare", "Compare")) == []
    assert jargon_in("\n".join(page.evaluate("[...window.labels]"))) == []


def test_estimated_figures_have_their_margins_and_fit_the_panel(page, server):
    opened(page, server, POND)
    page.evaluate(NOTE_PROGRESS)
    page.get_by_label("Players", exact=True).fill("13")
    expect(cell(page, "win_13")).to_contain_text("±")
    wait_for_figures(page)
    expect(page.locator("#estimate")).to_contain_text("too large to work out in full")
    expect(page.locator("#figures")).not_to_contain_text("Proven")
    assert page.locator("#figures").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    assert jargon_on(page, "#figures") + jargon_in("\n".join(page.evaluate("[...window.labels]"))) == []


def test_a_game_that_is_too_long_and_a_board_with_a_fault(bench):
    for text, words in ((TOO_LONG, "too long"), ("goal = 0\ndice = [6]", "cannot be played")):
        tab(bench, "Edit")
        tab(bench, "TOML")
        bench.fill("#text", text)
        tab(bench, "Impact")
        bench.get_by_role("button", name="Weigh the rules").click()
        expect(bench.locator("#impact .job .problem")).to_contain_text(words)
        assert jargon_on(bench, "#impact") + jargon_on(bench, "#figures") == []


def test_design_play_download_and_the_boards(page, server):
    opened(page, server, JAMS, "my-board.toml")
    page.evaluate(NOTE_PROGRESS)
    tab(page, "Design")
    page.get_by_role("button", name="No jams").click()
    assert jargon_on(page, "#design") == []
    page.get_by_role("button", name="Search", exact=True).click()
    expect(page.locator("#design-result")).to_be_visible()
    expect(page.locator("#design .running")).to_have_count(0)
    assert jargon_on(page, "#design") == []

    tab(page, "Play")
    game = page.frame_locator("#play iframe")
    game.get_by_role("button", name="Start the game").click()
    game.locator("#throw").click()
    expect(game.locator("#undo")).to_be_enabled()
    assert jargon_on(page, "#play") + jargon_on(game, "body") == []

    tab(page, "Download")
    assert jargon_beside_files(page, "#download") + jargon_in("\n".join(page.evaluate("[...window.labels]"))) == []
    page.get_by_role("link", name="Boards").click()
    expect(page.locator("#own")).to_contain_text("Pond")
    expect(page.locator("[data-board]").first).to_be_visible()
    assert jargon_beside_files(page, "#boards") == []
