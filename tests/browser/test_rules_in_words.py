"""The game's page gives players the whole rules, as the printed sheet does."""

import pytest
from game_page import open_file
from playwright.sync_api import expect

import goose_markov as gm

EGG = {"name": "Egg", "wording": "<b>Crack</b> & see!", "draw": [{"goto": 9}, {"weight": 2}]}
BOARD = {"title": "Farm", "goal": 12, "dice": [6], "ante": 1, "squares": {"3": EGG, "5": {"wait": "relief"}}}


@pytest.mark.firefox
def test_the_page_tells_draws_jumps_the_pot_and_jams(page, tmp_path):
    open_file(page, tmp_path / "farm.html", gm.load(BOARD))
    for words in (
        "3 Egg: “<b>Crack</b> & see!” throw an ordinary die: on 1 or 2, go to 9; on 3 to 6, nothing happens.",
        "ignore what the new square says.",
        "The winner takes the pot.",
        "If every player is held, the game ends: nobody wins, and nobody gets the pot.",
    ):
        expect(page.locator("main")).to_contain_text(words)
