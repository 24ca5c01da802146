"""Pictures and wordings on a board's squares, in each kind of file."""

import io
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from hostile_board import ATTACK
from images import RED, address, image_file, saved
from PIL import Image

import goose_markov as gm
from goose_markov.report.board import emoji
from goose_markov.report.board.emoji import EmojiFonts
from goose_markov.report.board.painting import as_path
from goose_markov.report.board.picture import board_svg
from goose_markov.report.board.sheet import printed_board
from goose_markov.report.board.symbols import REPEAT, SYMBOLS

needs_emoji = pytest.mark.skipif(not EmojiFonts().image("🦊"), reason="no font of emoji is installed")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="pdftoppm is not on PATH")
KINDS = ["png", pytest.param("pdf", marks=needs_poppler)]
GREEN = (0, 200, 0)


def board(goal=12, **keys):
    return gm.load({"goal": goal, "dice": [3], **keys})


def square(rules, number):
    return ElementTree.fromstring(board_svg(rules)).find(f".//*[@data-square='{number}']")


def words(element):
    return " ".join(text.text for text in element.iterfind(".//{*}text"))


def outlines(element):
    return {path.get("d") for path in element.iterfind(".//{*}path")}


def pixels(rules, kind):
    content = printed_board(rules, kind)
    if kind == "pdf":
        content = subprocess.run(["pdftoppm", "-r", "100"], input=content, capture_output=True, check=True).stdout
    return np.array(Image.open(io.BytesIO(content)).convert("RGB").resize((1170, 827))).astype(int)


def where(page, colour):
    """The rows and the columns of the pixels that are near this colour."""
    return np.nonzero(abs(page - colour).max(axis=2) < 30)


@pytest.mark.parametrize("kind", KINDS)
def test_an_image_is_printed_upright_and_in_proportion(kind):
    flag = Image.new("RGB", (60, 120), GREEN)
    flag.paste(RED, (0, 0, 60, 60))
    page = pixels(board(squares={3: {"picture": address(saved(flag))}}), kind)
    (red_rows, red_columns), (green_rows, _) = where(page, RED), where(page, GREEN)
    assert len(red_rows) > 400 and red_rows.max() < green_rows.min()
    assert np.ptp(red_rows) == pytest.approx(np.ptp(red_columns), abs=3)


@needs_emoji
@pytest.mark.parametrize("kind", KINDS)
def test_emoji_are_printed_in_colour_on_a_square_and_in_the_title(kind):
    page = pixels(board(title="Pond 🟪", squares={3: {"picture": "🟪"}}), kind)
    _, columns = np.nonzero((page[..., 0] > page[..., 1] + 50) & (page[..., 2] > page[..., 1] + 50))
    assert (columns < 780).sum() > 800 and (columns > 780).sum() > 300


@needs_emoji
@pytest.mark.parametrize("sequence", ["👍🏽", "🇳🇱", "👩‍🚀", "7️⃣"])
def test_a_sequence_is_drawn_as_one_emoji(sequence):
    drawn, first = EmojiFonts().image(sequence), EmojiFonts().image(sequence[0])
    assert drawn.width < 1.5 * drawn.height and drawn != first


def test_without_a_font_of_emoji_the_picture_is_left_out_with_a_warning(monkeypatch):
    monkeypatch.setattr(emoji, "findSystemFonts", list)
    with pytest.warns(gm.GooseWarning, match="pictures \U0001faf9, so they are left out") as caught:
        printed_board(board(squares={3: {"picture": "\U0001faf9"}, 4: {"picture": "★"}}), "pdf")
    assert len(caught) == 1


@pytest.mark.parametrize("goal", [12, 63, 300])
def test_a_picture_stays_on_its_square_and_hides_neither_number_nor_mark(goal):
    image = address(image_file(size=(200, 50)))
    squares = {n: {"picture": image, "wait": 1, "name": "Inn", "wording": "Rest."} for n in range(2, goal, 2)}
    squares |= {n: {"picture": image} for n in range(1, min(goal, 90), 2)}
    root = ElementTree.fromstring(board_svg(board(goal, squares=squares)))
    for number, keys in squares.items():
        group = root.find(f".//*[@data-square='{number}']")
        x, y, width, height = (float(group.find("{*}image").get(name)) for name in ("x", "y", "width", "height"))
        corners = [(x, y), (x + width, y), (x, y + height), (x + width, y + height)]
        assert as_path(group[1].get("d")).contains_points(corners).all()
        head, *below = group.findall("{*}text")
        assert head.text == str(number) and float(head.get("y")) < y
        assert all(float(line.get("y")) - 0.7 * float(line.get("font-size")) > y + height for line in below)
        assert (SYMBOLS["miss turns"] in outlines(group)) == ("wait" in keys)


def test_a_wording_shows_where_it_fits_and_never_in_place_of_the_effect():
    mud = {"name": "Mud", "wait": 1, "picture": "🐷"}
    fitting = square(board(squares={3: mud | {"wording": "Your feet are stuck!"}}), 3)
    assert words(fitting) == "3 🐷 Mud Your feet are stuck! miss 1 turn"
    crowded = square(board(63, squares={3: mud | {"wording": "Your feet are stuck! " * 9}}), 3)
    assert words(crowded) == "3 🐷 Mud miss 1 turn"


def test_a_wording_and_a_symbol_stay_text():
    root = ElementTree.fromstring(printed_board(board(5, squares={3: {"wording": ATTACK, "picture": "<"}}), "svg"))
    assert {element.tag.partition("}")[2] for element in root.iter()} == {"svg", "g", "path", "text", "title"}


@pytest.mark.parametrize(
    ("name", "is_goose"),
    [(name, True) for name in ("Goose", "Mother Goose", "Oca", "Occha", "OIE", "Gans", "Gås", "Гусь")]
    + [(name, False) for name in ("Eagle", "Mother Duck", "Cupid", "Trabajo", "Illinois", "Mongoose", "Locanda")],
)
def test_only_geese_are_drawn_as_geese_on_the_board_and_in_the_key(name, is_goose):
    for keys in (
        {"geese": {"squares": [5], "name": name}},
        {"geese": {"squares": [5]}, "squares": {5: {"name": name}}},
    ):
        sheet = ElementTree.fromstring(printed_board(board(**keys), "svg"))
        drawn = [path.get("d") for path in sheet.iterfind(".//{*}path")]
        assert (drawn.count(SYMBOLS["goose"]), drawn.count(REPEAT)) == ((2, 0) if is_goose else (0, 2))


def test_the_picture_of_the_geese_is_on_each_and_in_the_key():
    rules = board(geese={"squares": [5, 9], "name": "Eagle", "picture": "🦅"}, squares={9: {"picture": "🦉"}})
    assert [words(square(rules, number)) for number in (5, 9)] == ["5 🦅 Eagle", "9 🦉 Eagle"]
    assert all(REPEAT in outlines(square(rules, number)) for number in (5, 9))
    assert "🦅 Eagle: move your total again" in words(ElementTree.fromstring(printed_board(rules, "svg")))


def test_a_report_embeds_the_pictures(tmp_path):
    rules = board(squares={3: {"picture": address(image_file())}, 4: {"picture": "🦊"}})
    page = gm.compare([rules], 1).to_html()
    assert f'href="{rules.square(3).picture}"' in page and "🦊" in page


def test_squares_with_throws_of_their_own_other_dice_or_a_track_that_goes_on_are_marked():
    board = {"goal": 12, "track_end": 14, "dice": [6], "dice_from": {9: [3]}, "overshoot": "wrap"}
    board |= {"throws": [{"from": [4, 5], "goto": "origin", "total": 1}], "squares": {7: {"draw": [{}, {"move": 1}]}}}
    rules = gm.load(board)
    key = words(ElementTree.fromstring(printed_board(rules, "svg")))
    for number, mark in {4: "special throws", 5: "special throws", 7: "chance", 9: "other dice from here"}.items():
        assert SYMBOLS[mark] in outlines(square(rules, number))
        assert mark in key
    assert set(SYMBOLS.values()).isdisjoint(outlines(square(rules, 10)))
    assert "track goes on at 1" in words(square(rules, 14))
