"""Going from board to board while answers are late: the last move counts, and no change reaches another board."""

import pytest
from playwright.sync_api import expect
from workbench_page import POND, held_back, opened, tab, wait_for_figures

LAKE = POND.replace("Pond", "Lake")
TYPED = POND.replace("ante = 1", "ante = 3")


@pytest.fixture
def addresses(page, server):
    """Those of the lake and the pond. The pond is open, at its text."""
    lake = opened(page, server, LAKE, "lake.toml").url
    pond = opened(page, server, POND).url
    tab(page, "TOML")
    return lake, pond


def requests_for(address):
    return f"**/api/drafts/{address.partition('#')[2]}?*"


def assert_open(page, address, text):
    expect(page.locator("#text")).to_have_value(text)
    wait_for_figures(page)
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(page.locator("#text")).to_have_value(text)
    expect(page).to_have_url(address)


def test_a_save_that_ends_just_as_the_address_changes_does_not_change_it_back(page, addresses):
    lake, _ = addresses
    page.evaluate("to => import('./work.js').then(({ work }) => { location.href = to; work.refresh(); })", lake)
    assert_open(page, lake, LAKE)


def test_going_back_during_a_save_leaves_the_way_forward(page, addresses):
    lake, pond = addresses
    page.goto(lake)
    assert_open(page, lake, LAKE)
    page.goto(pond)
    assert_open(page, pond, POND)
    tab(page, "TOML")
    with held_back(page, requests_for(pond)) as wait_for_request:
        page.fill("#text", TYPED)
        wait_for_request()
        page.go_back()
    assert_open(page, lake, LAKE)
    page.go_forward()
    assert_open(page, pond, TYPED)


def test_a_board_that_arrives_late_does_not_take_the_place_of_a_later_choice(page, addresses):
    lake, _ = addresses
    with held_back(page, requests_for(lake)) as wait_for_request:
        page.goto(lake)
        wait_for_request()
        page.get_by_role("link", name="Boards").click()
        expect(page.get_by_role("heading", name="Choose a board")).to_be_visible()
    page.evaluate("import('./server.js').then(({ ask }) => ask('GET', 'drafts'))")  # time for the page to act on it
    expect(page.get_by_role("heading", name="Choose a board")).to_be_visible()
    assert page.url.endswith("#boards")


def test_what_is_typed_while_the_next_board_is_fetched_stays_with_its_own_board(page, addresses):
    lake, pond = addresses
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # so that the pause in typing has not ended when the lake arrives
    with held_back(page, requests_for(lake)) as wait_for_request:
        page.goto(lake)
        wait_for_request()
        page.fill("#text", TYPED)
    expect(page.locator("#title")).to_have_text("Lake")
    page.clock.resume()
    assert_open(page, lake, LAKE)
    page.goto(pond)
    assert_open(page, pond, TYPED)


def test_a_board_stays_open_if_the_save_that_leaving_waits_for_fails(page, addresses, console_errors):
    _, pond = addresses
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.route("**/api/drafts/*", lambda route: route.abort())
    page.fill("#text", TYPED)
    page.get_by_role("link", name="Boards").click()
    expect(page.locator("#notice")).to_contain_text("stays open")
    page.unroute("**/api/drafts/*")
    page.clock.resume()
    assert_open(page, pond, TYPED)
    assert all("ERR_FAILED" in error for error in console_errors)
    console_errors.clear()
