"""Changing a board in the forms, as somebody who knows no TOML does."""

import re
import tomllib

import pytest
from PIL import Image
from playwright.sync_api import expect
from workbench_page import POND, add, assert_figures, field, opened, pond, square, tab, topic, wait_for_figures

import goose_markov as gm

PHONE = {"width": 390, "height": 844}


def sentence(node):
    """What a form reads as, with its blanks filled in."""
    read = """node => {
        const shown = child => child.selectedOptions?.[0].text ?? child.value ?? child.textContent;
        const parts = [...node.querySelectorAll(".opening-words, .phrase")].filter(part => part.checkVisibility());
        return parts.map(part => [...part.childNodes].map(shown).join("")).join(" ");
    }"""
    return " ".join(node.evaluate(read).split())


def written(page):
    wait_for_figures(page)
    return tomllib.loads(page.input_value("#text"))


def is_uncovered(control):
    return control.evaluate("""node => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        return [top + 4, bottom - 4].every(y => document.elementFromPoint((left + right) / 2, y) === node);
    }""")


@pytest.mark.firefox
def test_a_square_reads_as_a_sentence_with_only_the_fields_in_use(bench):
    form = bench.locator("#square-fields")
    assert sentence(form) == "When you land here, pay 1 into the pot go to square 7"
    square(bench, 9).click()
    add(form, "Add what happens", "Go back … squares")
    expect(form).to_contain_text("Fill in the blank.")
    expect(bench.locator("#figures-job")).to_contain_text("Out of date")
    bench.keyboard.type("1")
    assert_figures(bench, pond(overrides={"squares.9.move": -1}))
    assert sentence(form) == "When you land here, go back 1 square"
    add(form, "Add what happens", "Go forward … squares")
    bench.keyboard.type("-2")
    assert_figures(bench, pond(overrides={"squares.9.move": -2}))
    assert sentence(form) == "When you land here, go forward -2 squares"
    add(form, "Add what happens", "Go back as far as you threw")
    assert_figures(bench, pond(overrides={"squares.9.move": "-throw"}))
    form.get_by_role("button", name="Remove: go back as far").click()
    assert written(bench) == tomllib.loads(POND)


def test_general_rules_a_throw_and_a_draw(bench):
    topic(bench, "Meetings").get_by_role("radio", name="you go back to where you were").check()
    throws = topic(bench, "Special throws")
    throws.get_by_role("button", name="Add a rule for a throw").click()
    add(throws, "Add a condition", "A total of …")
    bench.keyboard.type("3 or 4")
    add(throws, "Add what happens", "Throw again")
    changes = {"meeting.rule": "block", "throws": [{"total": [3, 4], "again": True}]}
    assert_figures(bench, pond(overrides=changes))
    assert sentence(throws) == "When you throw a total of 3, 4 then throw again"

    square(bench, 9).click()
    add(bench.locator("#square"), "Add what happens", "Draw one of several outcomes by chance")
    bench.get_by_role("button", name="Add an outcome").dblclick()
    field(bench, "squares.9.draw.1.weight").fill("02")
    add(bench.locator('[data-field="squares.9.draw.1"]'), "Add what happens", "Go back to the start")
    assert_figures(bench, pond(overrides=changes | {"squares.9.draw": [{}, {"weight": 2, "goto": "start"}]}))
    # Until the rows have moved up, the second could be typed in under a position that is no longer its own.
    remove_and_try = """button => {
        button.click();
        const weight = document.querySelector('[name="squares.9.draw.1.weight"]');
        weight.focus();
        return document.activeElement === weight;
    }"""
    assert not bench.locator("#square").get_by_role("button", name="Remove all this").first.evaluate(remove_and_try)
    expect(field(bench, "squares.9.draw.0.weight")).to_have_value("2")
    field(bench, "squares.9.draw.0.weight").click()

    square(bench, 3).click()
    bench.get_by_role("button", name="Remove: pay").dblclick()  # the next rule moves up under the pointer
    assert written(bench)["squares"]["3"] == {"name": "Bridge", "goto": 7}


@pytest.mark.firefox
def test_dice_are_a_number_of_dice_and_their_sides(bench):
    dice = topic(bench, "Dice")
    assert sentence(dice) == "1 die of 4 sides"
    dice.get_by_label("How many dice").select_option("2 dice")
    dice.get_by_label("Sides").fill("3")
    assert_figures(bench, pond(overrides={"dice": [3, 3]}))
    dice.get_by_role("button", name="Add a different die").click()
    dice.get_by_label("Kind of die").last.select_option("faces")
    dice.get_by_label("Faces").fill("0 1 x")
    expect(dice).to_contain_text("Type the faces as whole numbers")
    dice.get_by_label("Faces").fill("0 1")
    add(dice, "Add more", "Other dice, from some square on")
    bench.keyboard.type("12")
    assert_figures(bench, pond(overrides={"dice": [3, 3, [0, 1]], "dice_from.12": [6]}))


def test_shortening_offers_to_drop_what_falls_off_and_undo_brings_it_back(bench):
    tab(bench, "Readings")
    bench.get_by_role("radio", name="long").check()
    topic(bench, "Start and goal")
    field(bench, "goal").fill("6")
    offer = bench.locator("#falling-off")
    expect(offer.locator("li")).to_have_text(
        [
            "Square 3 (Bridge): “go to square 7”",
            "Square 11 (Inn)",
            "Square 14 (Death)",
            "Readings: “long”, for “How long is the wait at the inn?”",
        ]
    )
    assert "Death" in bench.input_value("#text")
    offer.get_by_role("button", name="Drop what does not fit").click()
    assert_figures(bench, pond(unset=["squares.3.goto", "squares.11", "squares.14"], overrides={"goal": 6}))
    for _ in range(2):
        bench.keyboard.press("Control+z")
    assert_figures(bench, pond(readings={"inn": "long"}))


@pytest.mark.firefox
def test_a_board_with_a_fault_opens_at_that_field_after_a_reload(bench):
    square(bench, 14).click()
    field(bench, "squares.14.goto").fill("99")
    expect(bench.locator("#faults")).to_contain_text("Square 14 (Death). There is no square 99.")
    tab(bench, "Rules")
    bench.reload()
    expect(bench.locator('[data-field="squares.14.goto"] .fault')).to_contain_text("Squares run from 0 to 16.")
    expect(bench.locator("[data-square]")).to_have_count(17)
    field(bench, "squares.14.goto").fill("2")
    assert_figures(bench, pond(overrides={"squares.14.goto": 2}))


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE], ids=["laptop", "phone"])
def test_a_fault_neither_covers_nor_moves_what_is_being_typed(bench, size):
    bench.set_viewport_size(size)
    topic(bench, "Geese")
    typed_in = field(bench, "geese.squares")
    typed_in.evaluate("node => node.scrollIntoView({ block: 'end' })")
    typed_in.focus()
    before = typed_in.bounding_box()
    typed_in.fill("5, 70, 80, x")
    expect(typed_in).to_have_attribute("aria-invalid", "true")
    assert typed_in.bounding_box() == before and is_uncovered(typed_in)
    tab(bench, "TOML")
    text, faults = (bench.locator(name).bounding_box() for name in ("#text", "#faults"))
    assert faults["x"] + faults["width"] <= text["x"] or faults["y"] >= text["y"] + text["height"]


def test_on_a_phone_a_square_brings_its_form_into_view(bench):
    bench.set_viewport_size(PHONE)
    square(bench, 11).click()
    expect(field(bench, "squares.11.wait")).to_be_in_viewport(ratio=1)
    assert is_uncovered(field(bench, "squares.11.wait"))
    bench.get_by_role("button", name="↑ Board").click()
    expect(bench.locator("#picture")).to_be_in_viewport(ratio=0.95)
    field(bench, "squares.11.wait").fill("x")
    expect(bench.locator("#square .fault")).to_be_visible()
    bench.reload()
    expect(bench.locator("[data-square]")).to_have_count(17)
    expect(bench.locator("#square .fault")).to_be_in_viewport(ratio=1)


def test_undo_shows_what_it_changes_and_leaves_the_board_alone_from_other_tabs(bench):
    field(bench, "squares.3.pay").fill("2")
    topic(bench, "Start and goal")
    field(bench, "goal").fill("18")
    square(bench, 11).click()
    assert written(bench)["goal"] == 18
    tab(bench, "Download")
    bench.keyboard.press("Control+z")
    expect(bench.get_by_role("button", name="Undo")).to_be_hidden()
    tab(bench, "Edit")
    bench.keyboard.press("Control+z")
    expect(field(bench, "goal")).to_be_visible()
    assert_figures(bench, pond(overrides={"squares.3.pay": 2}))
    bench.keyboard.press("Control+z")
    expect(field(bench, "squares.3.pay")).to_be_visible()
    expect(field(bench, "squares.3.pay")).to_have_value("1")


def test_a_square_gets_words_an_emoji_or_an_image(page, server, tmp_path):
    opened(page, server, POND)
    form = page.locator("#square-fields")
    add(form, "Add words or a note", "Words of your own")
    page.keyboard.type("Mind the troll")
    form.get_by_role("button", name="Emoji…").click()
    form.get_by_role("button", name="🌉").click()
    assert written(page)["squares"]["3"].items() >= {"wording": "Mind the troll", "picture": "🌉"}.items()

    (tmp_path / "no.png").write_text("not an image")
    form.locator("[type=file]").set_input_files(tmp_path / "no.png")
    expect(form).to_contain_text("cannot be read as an image")
    Image.effect_noise((3000, 2000), 60).convert("RGB").save(tmp_path / "photo.jpg", quality=98)
    assert (tmp_path / "photo.jpg").stat().st_size > 3 * 2**20
    form.locator("[type=file]").set_input_files(tmp_path / "photo.jpg")
    expect(form.locator("img")).to_have_attribute("src", re.compile("^data:image/"))
    expect(square(page, 3).locator("image")).to_have_count(1)
    assert gm.load(written(page)).hash == pond().hash
