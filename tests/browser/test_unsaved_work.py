"""What is typed stays, whatever becomes of the disk, the draft, the network or the server."""

import json
import sys
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect
from served import served
from workbench_page import POND, assert_figures, downloaded, field, opened, pond, tab, wait_for_figures

TYPED = POND.replace("ante = 1", "ante = 3")


@pytest.fixture
def page(browser):
    """Failed requests are expected here, and so is the question on leaving. An error of the script is not."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("dialog", lambda dialog: dialog.accept())
        yield tab
    assert errors == []


def type_text(page, text):
    tab(page, "TOML")
    page.fill("#text", text)


def saved_texts(folder):
    return [json.loads(file.read_text("utf-8"))["version"]["text"] for file in folder.glob("*.json")]


@contextmanager
def full_disk(server):
    process = psutil.Process(server.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (100, usual[1]))
    yield
    process.rlimit(psutil.RLIMIT_FSIZE, usual)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the files of another process")
def test_a_full_disk(page, tmp_path):
    both = TYPED.replace("pay = 1", "pay = 2")
    with served(tmp_path) as server:
        opened(page, server, POND)
        with full_disk(server):
            type_text(page, TYPED)
            expect(page.locator("#saved")).to_have_text("Not saved")
            expect(page.locator("#unsaved")).to_contain_text("File too large")
            tab(page, "Square")
            field(page, "squares.3.pay").fill("2")
            assert_figures(page, pond(ante=3, overrides={"squares.3.pay": 2}))
            assert downloaded(page, "Download what is here").decode() == both
            page.get_by_role("link", name="Boards").click()
            expect(page.locator("#notice")).to_contain_text("stays open")
            page.reload()
            expect(page.locator("#saved")).to_have_text("Not saved")
            expect(page.locator("#text")).to_have_value(both)
            assert saved_texts(tmp_path) == [POND]
        expect(page.locator("#saved")).to_have_text("Saved")
        expect(page.locator("#unsaved")).to_be_hidden()
        assert saved_texts(tmp_path) == [both]


@pytest.mark.parametrize("is_in_a_form", [False, True])
def test_a_draft_that_is_discarded_elsewhere(page, tmp_path, is_in_a_form):
    with served(tmp_path) as server:
        opened(page, server, POND)
        next(tmp_path.glob("*.json")).unlink()
        if is_in_a_form:
            field(page, "squares.3.pay").fill("2")
        else:
            type_text(page, POND.replace("pay = 1", "pay = 2"))
        expect(page.locator("#unsaved")).to_contain_text("discarded")
        expect(page.locator("#saved")).to_have_text("Not saved")
        assert_figures(page, pond(overrides={"squares.3.pay": 2}))
        page.get_by_role("button", name="Save as a new board").click()
        expect(page.locator("#saved")).to_have_text("Saved")
        page.reload()
        wait_for_figures(page)
        assert saved_texts(tmp_path) == [page.input_value("#text")] == [POND.replace("pay = 1", "pay = 2")]


def test_a_text_that_is_too_long_to_send_stays_until_it_is_given_up(bench):
    bench.locator("#text").evaluate("area => (area.value = '#'.repeat(4e6), area.dispatchEvent(new Event('input')))")
    expect(bench.locator("#unsaved")).to_contain_text("limit of 1 MB")
    assert bench.locator("#text").evaluate("area => area.value.length") == 4e6
    bench.get_by_role("button", name="Give up the changes").click()
    bench.get_by_role("button", name="Give them up for good").click()
    expect(bench.locator("#text")).to_have_value(POND)


def test_a_damaged_draft_stays_listed_and_is_recovered(page, tmp_path):
    with served(tmp_path) as server:
        opened(page, server, POND)
        type_text(page, TYPED)
        assert_figures(page, pond(ante=3))
        (file,) = tmp_path.glob("*.json")
        file.write_bytes(file.read_bytes()[:-40])
        page.get_by_role("link", name="Boards").click()
        expect(page.locator("#own")).to_contain_text("damaged")
        page.get_by_role("button", name="Recover Pond").click()
        expect(page.locator("#title")).to_have_text("Pond")
        expect(page.locator("#notice")).to_contain_text("what was left of the damaged file")
        expect(page.locator("#text")).to_have_value(TYPED)


def test_one_retry_refreshes_everything(bench):
    bench.route("**/api/tasks/**", lambda route: route.abort())
    type_text(bench, TYPED)
    expect(bench.get_by_role("button", name="Try again")).to_have_count(2)
    bench.unroute("**/api/tasks/**")
    bench.locator("#figures-job").get_by_role("button", name="Try again").click()
    assert_figures(bench, pond(ante=3))
    expect(field(bench, "ante")).to_have_value("3")
    expect(bench.get_by_role("button", name="Try again")).to_have_count(0)


@pytest.mark.parametrize("is_in_a_new_tab", [True, False])
def test_a_page_left_open_across_a_restart(page, tmp_path, is_in_a_new_tab):
    with served(tmp_path) as server:
        opened(page, server, POND)
    type_text(page, TYPED)
    expect(page.locator("#unsaved")).to_contain_text(f"goose-markov serve --port {server.port}")
    assert downloaded(page, "Download what is here").decode() == TYPED
    with served(tmp_path, port=server.port) as server:
        expect(page.locator("#unsaved")).to_contain_text("Open the one that goose-markov serve has printed")
        (page.context.new_page() if is_in_a_new_tab else page).goto(server.page)
        assert_figures(page, pond(ante=3))
        expect(page.locator("#text")).to_have_value(TYPED)
        assert saved_texts(tmp_path) == [TYPED]


def test_the_page_without_a_token_says_where_to_find_one(page, server):
    page.goto(server.address)
    expect(page.locator("#notice")).to_contain_text("goose-markov serve has printed")
    page.context.new_page().goto(server.page)
    expect(page.get_by_role("heading", name="Choose a board")).to_be_visible()


def test_what_is_typed_in_a_form_goes_into_a_copy_if_another_window_was_first(page, tmp_path):
    with served(tmp_path) as server:
        opened(page, server, POND)
        other = page.context.new_page()
        other.goto(page.url)
        wait_for_figures(other)
        type_text(other, TYPED)
        assert_figures(other, pond(ante=3))
        field(page, "squares.3.pay").fill("2")
        assert_figures(page, pond(overrides={"squares.3.pay": 2}))
        assert sorted(saved_texts(tmp_path)) == [POND.replace("pay = 1", "pay = 2"), TYPED]
