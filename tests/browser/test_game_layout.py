"""Where the game's parts stand on a laptop and on a phone, in the file and in the Play tab, by their geometry."""

import pytest
from game_page import begin, enter, open_file, play_tab
from playwright.sync_api import expect
from workbench_page import opened

LAPTOP = (1280, 800)
NAMES = ["Wilhelmina Wolstenholme", "Al", "W" * 24, "Di", "Ed", "Flo"]
SCROLLING = """() => [...document.querySelectorAll("html, body, body *")].filter((each) => {
  const isWider = each.scrollWidth > each.clientWidth + 1, isTaller = each.scrollHeight > each.clientHeight + 1;
  if (each === document.documentElement) return isWider || (isTaller && parent !== window);
  return (isWider || isTaller) && /auto|scroll/.test(getComputedStyle(each).overflow);
}).map((each) => each.id || each.tagName)"""
COVERED_NUMBERS = """(most) => {
  const spots = new Spots(board.firstElementChild);
  const groups = [...board.querySelectorAll("[data-square]")];
  // The box of a text is a whole line high, and its digits fill the middle.
  const numbers = groups.map((group) => group.querySelector("text").getBBox()).map(({ x, y, width, height }) => (
    { left: x, right: x + width, top: y + 0.22 * height, bottom: y + 0.78 * height }
  ));
  const covers = (spot) => numbers.some((box) => distanceToBox(spot, box) < spots.radius * spot.scale);
  return groups.map(({ dataset }) => Number(dataset.square)).filter((square) => (
    [1, 2, most].some((count) => spots.on(square, count).some(covers))
  ));
}"""


@pytest.fixture(params=["file", "tab"])
def game_at(request, page, tmp_path):
    """Gives Laurie's game in a window of some size, with moves shown at once."""

    def shown(size, names, real_dice):
        page.emulate_media(reduced_motion="reduce")
        page.set_viewport_size({"width": size[0], "height": size[1]})
        if request.param == "file":
            game = open_file(page, tmp_path / "game.html", "laurie")
        else:
            text = 'extends = "laurie"\ntitle = "Game of the Golden Goose (R. H. Laurie, London, 1848)"\n'
            game = play_tab(opened(page, request.getfixturevalue("server"), text))
        begin(game, *names, real_dice=real_dice).locator("#pace").evaluate("select => select.value = '0'")
        return game

    return shown


def assert_in_view(page, game, *selectors):
    for selector in selectors:
        expect(game.locator(selector), selector).to_be_in_viewport(ratio=0.99)
        box, window = game.locator(selector).bounding_box(), page.viewport_size
        assert 0 <= box["y"] <= window["height"] - box["height"], selector


def assert_nothing_scrolls_inside(page, game):
    frame = page.frames[-1]
    frame.wait_for_function(f"() => !({SCROLLING})().length")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def assert_no_other_odds(page):
    for selector in ("#figures", "#glance"):
        expect(page.locator(selector)).to_be_hidden()


def test_on_a_laptop_the_board_the_story_and_the_odds_are_in_view_together(page, game_at):
    game = game_at(LAPTOP, NAMES, real_dice=True)
    for faces in ([4, 2], [1, 1], [3, 3]):
        enter(game, *faces)
    expect(game.locator("#story")).to_contain_text("meets Wilhelmina")
    assert page.evaluate("scrollY") == 0
    assert_in_view(page, game, "#board", "#throw", "#story", "#seats")
    assert game.locator("#board").bounding_box()["width"] > 560
    assert_nothing_scrolls_inside(page, game)
    assert_no_other_odds(page)


@pytest.mark.parametrize(("size", "real_dice"), [((390, 844), True), ((360, 640), False)])
def test_on_a_phone_throw_stays_put_and_the_board_can_be_enlarged(size, real_dice, page, game_at):
    game = game_at(size, NAMES[:2], real_dice)
    assert_nothing_scrolls_inside(page, game)
    assert_in_view(page, game, "#board", "#throw")
    assert_no_other_odds(page)
    throw, square = game.locator("#throw"), game.locator("[data-square='2']")
    first, small = throw.bounding_box(), square.bounding_box()["width"]
    for number in range(1, 7):
        if number == 4:
            game.get_by_role("button", name="Enlarge the board").click()
        enter(game, 4, 2) if real_dice else throw.click()
        expect(game.locator("#log li")).to_have_count(number)
        assert throw.bounding_box() == first
        expect(game.locator("#story b").first).to_be_in_viewport()
    assert square.bounding_box()["width"] >= 1.99 * small
    mover = 1 + NAMES[:2].index(game.locator("#story b").first.inner_text().partition(" throws")[0])
    assert_in_view(page, game, f".piece[data-seat='{mover}']")


@pytest.mark.parametrize("board", ["french-kings", "chutes-and-ladders", "leela"])
def test_pieces_leave_the_numbers_of_the_squares_clear(board, page, tmp_path):
    open_file(page, tmp_path / "game.html", board, players=1)
    assert page.evaluate(COVERED_NUMBERS, 6) == []
