"""Headless Chromium, driven by Playwright. A test that asks for `page` fails on any error in the console."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from served import served
from workbench_page import POND, opened

PATIENCE_MS = 30_000


@pytest.fixture(scope="module")
def browser():
    """The machine's own Chromium. Playwright runs an event loop in this thread, so it ends with each module."""
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def console_errors():
    """What went wrong in `page` so far. A test that provokes an error checks this list, and then clears it."""
    return []


@pytest.fixture
def page(browser, console_errors):
    """A fresh tab with no stored data. A dialog counts as an error, since only injected script would open one."""

    def on_message(message):
        if message.type == "error":
            console_errors.append(message.text)

    def on_dialog(dialog):
        console_errors.append(f"a dialog opened: {dialog.message}")
        dialog.dismiss()

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        tab = context.new_page()
        tab.on("console", on_message)
        tab.on("pageerror", lambda error: console_errors.append(str(error)))
        tab.on("dialog", on_dialog)
        yield tab
    assert console_errors == []


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("work")) as running:
        yield running


@pytest.fixture
def bench(page, server):
    """The page, with a new draft of the pond."""
    return opened(page, server, POND)
