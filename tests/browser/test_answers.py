"""The figures panel, and the Impact and Compare tabs: they open with the answer, and their results are kept."""

import json
import re

import pytest
from playwright.sync_api import expect
from workbench_page import POND, assert_figures, assert_shows, cell, opened, pond, tab, wait_for_figures

import goose_markov as gm
from goose_markov.workbench.tasks import figures

STALE = re.compile("stale")


def studied(page, name, button, last):
    """Run a tab's study until its `last` words are there and the whole of it is kept."""
    tab(page, name)
    sheet = page.locator(f"#{name.lower()}")
    sheet.get_by_role("button", name=button, exact=True).click()
    expect(sheet.locator(".result")).to_contain_text(last)
    page.evaluate("tab => import('./kept.js').then(({ recall }) => recall(location.hash.slice(1), tab))", name.lower())
    return sheet


def test_the_panel_opens_with_the_answer_and_shows_what_is_assumed(page, server):
    opened(page, server, f'assumed = ["One die, since the list names none."]\n{POND}')
    turns = gm.analyze(pond()).length.turns
    expect(page.locator(".part").first).to_contain_text(f"A game takes {turns:.1f} turns on average.")
    expect(page.locator(".part").first).to_contain_text("Proven")
    expect(page.locator("#figures").get_by_text("One die, since the list names none.")).to_be_visible()
    expect(page.locator("#figures").get_by_text("The ferry is left out.")).to_be_visible()


def test_an_estimate_is_marked_until_the_proof_replaces_it(bench):
    """The server's answer is put together here, since a real proof that is long enough would slow the tests."""
    guess = figures.estimate(gm.analyze(pond(), 3, method="guided", games=500))
    bench.route("**/tasks/figures?*", lambda route: route.fulfill(body=json.dumps(guess) + "\n"), times=1)
    bench.get_by_label("Players", exact=True).fill("3")
    expect(bench.locator("#estimate")).to_contain_text("Estimated from 500 games")
    expect(bench.locator(".part.estimated:not(.stale)")).to_have_count(3)
    expect(cell(bench, "win_3")).to_contain_text("±")
    expect(bench.locator("#glance")).to_contain_text("estimated")
    bench.get_by_label("Players", exact=True).fill("2")
    assert_figures(bench, pond())
    expect(bench.locator("#estimate")).to_be_hidden()
    expect(bench.locator(".estimated")).to_have_count(0)


def test_a_failure_is_a_plain_sentence_with_its_cause_folded_away(bench):
    events = [{"detail": "KeyError('x')"}, {"error": "something went wrong."}]
    bench.route("**/tasks/impact?*", lambda route: route.fulfill(body="".join(f"{json.dumps(e)}\n" for e in events)))
    tab(bench, "Impact")
    bench.get_by_role("button", name="Weigh the rules").click()
    expect(bench.locator("#impact").get_by_text("Something went wrong.")).to_be_visible()
    expect(bench.get_by_text("KeyError")).to_be_hidden()
    bench.get_by_text("Technical details").click()
    expect(bench.get_by_text("KeyError")).to_be_visible()


@pytest.mark.firefox
def test_impact_opens_with_sentences_and_outlasts_a_reload_and_another_board(bench, server):
    sheet = studied(bench, "Impact", "Weigh the rules", "With all rules")
    whole, without = (gm.analyze(rules).length.turns.value for rules in (pond(), pond(unset=["squares.14"])))
    saved = gm.analyze(pond(unset=["squares.3"])).length.turns.value - whole
    answer = f"“3 Bridge: pay 1; go to 7” shortens the game most, by {saved:.1f} turns."
    expect(sheet.locator(".result p").first).to_contain_text(answer)
    table = sheet.locator("table").first
    column = table.locator("thead th").all_text_contents().index("Turns")
    assert_shows(table.locator("tr", has_text="Death").locator("> *").nth(column).text_content(), whole - without)
    expect(sheet.locator("svg")).to_be_visible()

    address = bench.url
    opened(bench, server, "goal = 5\ndice = [2]")
    tab(bench, "Impact")
    expect(sheet.locator(".result")).to_be_empty()
    bench.goto(address)
    expect(bench.locator("#title")).to_have_text("Pond")
    tab(bench, "Impact")
    expect(sheet.get_by_text(answer)).to_be_visible()
    expect(sheet.locator(".result")).not_to_have_class(STALE)

    bench.get_by_label("Players", exact=True).press("ArrowDown")
    wait_for_figures(bench)
    bench.reload()
    expect(sheet.get_by_text(answer)).to_be_visible()
    expect(sheet.get_by_text("Out of date")).to_be_visible()
    bench.get_by_label("Players", exact=True).press("ArrowUp")
    expect(sheet.get_by_text("Out of date")).to_be_hidden()


def test_a_comparison_is_kept_with_its_other_board_and_is_out_of_date_once_that_changes(page, server):
    other = opened(page, server, POND.replace("Pond", "Lake").replace("wait = 1", "wait = 2"), "lake.toml").url
    opened(page, server, POND)
    own = page.url
    tab(page, "Compare")
    page.get_by_label("Compare with").select_option(other.partition("#")[2])
    sheet = studied(page, "Compare", "Compare", "Why they differ")
    lengths = sheet.locator("tr", has_text="Average turns").locator("td").all_text_contents()
    for text, rules in zip(lengths, (pond(overrides={"squares.11.wait": 2}), pond()), strict=True):
        assert_shows(text, gm.analyze(rules).length.turns.value)
    expect(sheet).to_contain_text("The ferry is left out.")
    expect(sheet.locator("tr.group-title").first).to_have_css(
        "display", "table-row"
    )  # no style of another tab reaches it

    page.reload()
    expect(sheet.get_by_text("Why they differ")).to_be_visible()
    expect(page.get_by_label("Compare with")).to_have_value(other.partition("#")[2])
    expect(sheet.locator(".result")).not_to_have_class(STALE)

    page.goto(other)
    expect(page.locator("#title")).to_have_text("Lake")
    tab(page, "TOML")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.fill("#text", POND.replace("Pond", "Lake"))
    page.goto(own)
    expect(page.locator("#title")).to_have_text("Pond")
    tab(page, "Compare")
    expect(sheet.get_by_text("Out of date")).to_be_visible()


def test_on_a_phone_no_table_runs_off_the_edge(bench):
    bench.set_viewport_size({"width": 360, "height": 740})
    bench.get_by_label("Players", exact=True).fill("3")
    wait_for_figures(bench)
    sheet = studied(bench, "Impact", "Weigh the rules", "With all rules")
    sheet.get_by_text("Seat by seat").click()
    assert sheet.locator(".scroll").count() == 3
    assert sheet.locator(".scroll").evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")
    assert bench.evaluate("document.documentElement.scrollWidth") <= 360
