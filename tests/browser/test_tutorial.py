"""The tutorial's way through the workbench, from a blank board to a game, gives the board that the tutorial prints."""

import re
import tomllib
from pathlib import Path

import pytest
from game_page import assert_throws, begin, enter, play_tab
from playwright.sync_api import expect
from workbench_page import add, assert_figures, field, square, tab, topic, wait_for_figures

import goose_markov as gm

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8")


@pytest.mark.firefox
def test_from_a_blank_board_to_a_game(page, server):
    pond = gm.load(tomllib.loads(re.search(r"# file: pond.toml\n(.*?)```", TUTORIAL, re.DOTALL)[1]))
    page.goto(f"{server.page}#boards")
    page.get_by_role("button", name="New board").click()
    page.locator("#new-form").get_by_label("Title").fill(pond.title)
    page.locator("#new-form").get_by_label("Length").fill("20")
    page.get_by_role("button", name="Make the board").click()
    wait_for_figures(page)

    form = page.locator("#square")
    for number, name, rule, typed in re.findall(r"^\| (\d+) \| (\w+) \| (\D+?)(\d*) \|$", TUTORIAL, re.MULTILINE):
        square(page, number).click()
        field(page, f"squares.{number}.name").fill(name)
        add(form, "Add what happens", f"{rule}…" if typed else rule)
        page.keyboard.type(typed)
        wait_for_figures(page)
    for number in (4, 9):
        square(page, number).click()
        page.get_by_label("One of the geese").check()
        wait_for_figures(page)
    topic(page, "Meetings").get_by_role("radio", name="they go to the square that you came from").check()
    assert_figures(page, pond)
    square(page, 13).click()
    add(form, "Add what happens", "Miss … turns")
    page.keyboard.type("2")
    assert_figures(page, gm.load(pond, overrides={"squares.13.wait": 2}))

    tab(page, "Impact")
    page.get_by_role("button", name="Weigh the rules").click()
    expect(page.locator("#impact")).to_contain_text(re.compile(r"count back[^”]*” lengthens the game most"))
    game = begin(play_tab(page), "Ann", "Ben", real_dice=True)
    enter(game, 6)
    assert_throws(game, "6")
    expect(game.locator("#seats")).to_contain_text("on 11")
