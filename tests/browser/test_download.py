"""The Download tab, and pictures on their way through it."""

import re
import tomllib

import pytest
from images import RED, colour_of, image_file
from playwright.sync_api import expect
from served import served
from workbench_page import downloaded, opened, square, tab

import goose_markov as gm

FARM = """\
title = "Farm"
goal = 12
dice = [3]
[squares]
3 = { name = "Fox", goto = 1, picture = "fox.png" }  # drawn by Ann
5 = { name = "Mud", picture = "🐷", wording = "Squelch!" }
"""


def pages_in(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


@pytest.mark.firefox
def test_a_large_board_comes_as_a_pdf_with_its_pieces(bench):
    tab(bench, "Download")
    bench.get_by_label("Kind of file").select_option("png")
    bench.get_by_label("Size of the board").select_option("4")
    expect(bench.get_by_label("Kind of file")).to_have_value("pdf")
    expect(bench.get_by_text("Several sheets come as a PDF")).to_be_visible()
    assert pages_in(downloaded(bench, "Download the print")) == 4 + 1 + 1


def test_one_sheet_of_a3_without_pieces(bench):
    tab(bench, "Download")
    bench.locator("#download").get_by_label("Paper").select_option("a3")
    bench.get_by_label("Kind of file").select_option("svg")
    bench.get_by_label("Add pieces").uncheck()
    assert b'width="1190.55pt" height="841.89pt"' in downloaded(bench, "Download the print")


def test_an_image_beside_the_file_goes_into_each_download_but_is_closed_to_an_upload(page, tmp_path):
    (tmp_path / "fox.png").write_bytes(image_file(RED))
    (tmp_path / "farm.toml").write_text(FARM, "utf-8")
    with served(tmp_path / "work", tmp_path / "farm.toml") as server:
        page.goto(server.page)
        expect(square(page, 3).locator("image")).to_have_attribute("href", re.compile("^data:image/"))
        expect(square(page, 5)).to_contain_text("Squelch!")
        tab(page, "Download")
        text = downloaded(page, "Download the board").decode()
        assert colour_of(gm.load(tomllib.loads(text)).square(3).picture) == RED and "# drawn by Ann" in text
        assert "data:image/png;base64," in downloaded(page, "Download the game").decode()

        page.goto(f"{server.page}#boards")
        expect(page.get_by_role("heading", name="Choose a board")).to_be_visible()
        page.set_input_files("#file", {"name": "sent.toml", "mimeType": "text/plain", "buffer": FARM.encode()})
        page.get_by_role("button", name="Show why").click()
        expect(page.get_by_text("Choose the picture again").locator("visible=true").first).to_be_visible()
        opened(page, server, text, "kept.toml")
        expect(square(page, 3).locator("image")).to_have_count(1)
        page.goto("about:blank")
