"""The pages to cut out, and a board over several sheets."""

import io
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import goose_markov as gm
from goose_markov.report.board import cutouts, painting, sheet
from goose_markov.report.board.drawing import Group, Placing
from goose_markov.report.board.markings import markings_of
from goose_markov.report.board.picture import track
from goose_markov.report.board.poster import Poster
from goose_markov.report.board.sheet import printed_board
from goose_markov.report.board.symbols import PIECE_SHAPES
from goose_markov.report.board.wording import wording_of
from goose_markov.rules.wording.counters import purse
from goose_markov.rules.wording.decks import Card, Deck
from goose_markov.runtime.monitor import SILENT

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
SMALL = {"title": "Pond", "goal": 20, "dice": [6], "squares": {3: {"name": "Bridge", "goto": 15}}}


def poppler(content, *command):
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


def pages_of(content):
    return poppler(content, "pdftotext", "-raw", "-", "-").decode().split("\f")[:-1]


def texts(rules, **options):
    root = ElementTree.fromstring(printed_board(gm.load(rules), "svg", **options))
    return [text.text for text in root.iterfind(".//{*}text")]


@pytest.mark.parametrize("amounts", [[1], [2, 3], [12, 1], ["1/2", 1], ["2/3", "1/4"], [0.37], [50, 200], [1, 999]])
def test_one_purse_pays_any_amount_of_the_board_exactly(amounts):
    draw = [{"pay": amount} for amount in amounts[1:]]
    counters = purse(gm.load(SMALL | {"ante": amounts[0], "squares": {3: {"draw": [*draw, {"move": 1}]}}}))
    payable = {Fraction(0)}
    for value in counters:
        payable |= {total + value for total in payable}
    exact = [Fraction(str(amount)) for amount in amounts]
    assert payable >= set(exact)
    assert sum(counters) >= 5 * max(exact) and len(counters) <= 36


def test_large_stakes_have_no_small_change():
    assert set(purse(gm.load(SMALL | {"ante": 100}))) == {100, 500}


def test_counters_come_only_with_stakes_and_each_player_has_the_same():
    assert "Pieces" not in texts(SMALL)
    assert "Pieces" in (free := texts(SMALL, pieces=6)) and "Counters" not in free
    staked = texts(SMALL | {"ante": "1/2"}, pieces=4)
    counters = Counter(staked[staked.index("Counters") + 2 :])
    assert counters == {
        str(value): 4 * count for value, count in Counter(purse(gm.load(SMALL | {"ante": 0.5}))).items()
    }


def test_pieces_differ_in_shape_and_have_the_colours_of_the_game():
    content = printed_board(gm.load(SMALL), "svg", pieces=8).decode()
    assert len(set(PIECE_SHAPES)) == 8 and all(content.count(f'd="{shape}"') >= 3 for shape in PIECE_SHAPES)
    scripts = "".join(path.read_text("utf-8") for path in (Path(gm.__file__).parent / "report/game").glob("*.js"))
    assert tuple(re.findall("#\\w+", re.search(r"SEAT_COLOURS = \[.*", scripts)[0])) == cutouts._SEAT_COLOURS


@needs_poppler
@pytest.mark.parametrize("paper", sheet.PAPERS)
def test_pieces_and_counters_for_six_take_one_page(paper):
    *_, last = pages = pages_of(printed_board(gm.load(SMALL | {"ante": 1}), "pdf", paper, pieces=6))
    assert len(pages) == 2 and "Pieces" in last and "Counters" in last


def test_every_card_that_the_rules_need_is_printed_unasked(monkeypatch):
    decks = [Deck("Square 3", [Card("Stay.", 41), Card("Swim.", 2)]), Deck("Throws", [Card("Fly.", 7)])]
    monkeypatch.setattr(sheet, "wording_of", lambda rules: replace(wording_of(rules), cards=decks))
    printed = Counter(texts(SMALL))
    assert [printed[words] for words in ("Stay.", "Swim.", "Square 3", "Fly.", "Throws")] == [41, 2, 43 + 1, 7, 7 + 1]
    decks *= 20
    with pytest.raises(gm.TooLargeError, match="cards and pieces take"):
        texts(SMALL)


@needs_poppler
def test_the_sheets_cut_and_joined_are_the_whole_board():
    rules, poster = gm.load(SMALL), Poster(2, 3, 400, 300)
    board, (wide, high), margin = track(rules, markings_of(rules)), (322, 222), 32

    def grey(page, width, height):
        content = poppler(painting.pdf([page], width, height, "", SILENT), "pdftoppm", "-r", "72", "-gray")
        return np.array(Image.open(io.BytesIO(content))).astype(int)

    cut = [grey(page, 400, 300)[margin:, margin:] for page in poster.sheets(board, "Pond")]
    joined = np.block([[each[:high, :wide] for each in cut[first : first + 2]] for first in (0, 2, 4)])
    whole = grey(Group([board], Placing(0, 11, 644 / 540)), 644, 666)
    assert (abs(joined - whole) > 100).mean() < 0.001 < (whole < 100).mean()
    assert (abs(cut[0][:high, wide : wide + 12] - cut[1][:high, :12]) > 100).mean() < 0.005  # the overlap


@needs_poppler
@pytest.mark.parametrize("sheets", [2, 4, 6, 12])
def test_each_sheet_has_its_label_and_the_rules_a_page_of_their_own(sheets, cli, write, tmp_path):
    board = write('goal = 20\ndice = [6]\nsquares.3 = { name = "Bridge", goto = 15 }')
    assert cli("show", board, "--sheets", sheets, "--pieces", "-p", 3, "--out", tmp_path / "big.pdf").exit_code == 0
    *tiles, rules, pieces = pages_of((tmp_path / "big.pdf").read_bytes())
    assert [re.search(r"Sheet (\d+) of (\d+)", tile).groups() for tile in tiles] == [
        (str(number + 1), str(sheets)) for number in range(sheets)
    ]
    assert {str(number) for number in range(21)} <= set(" ".join(tiles).split())
    assert "Bridge" in rules and "Putting the board together" in rules
    assert pieces.count("glue") == 3 + 1


def test_long_rules_take_room_from_the_board_before_their_type_gets_small():
    def board_and_type(gaps):
        root = ElementTree.fromstring(printed_board(gm.load(SMALL | {"gaps": ["Lorem " * 20] * gaps}), "svg"))
        placing = root.find(".//*[@data-unit]/..").get("transform")
        size = next(text.get("font-size") for text in root.iterfind(".//{*}text") if "Lorem" in text.text)
        return float(re.search(r"scale\((.*)\)", placing)[1]), float(size)

    roomy = board_and_type(1)[0]
    found = map(board_and_type, range(2, 24))
    scale, size = next((scale, size) for scale, size in found if scale < roomy or size < 8)
    assert scale < roomy and size == 8
