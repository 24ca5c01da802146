"""The file that `design` writes: what it keeps of the original, and that every difference is listed."""

import random
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from PIL import Image

import goose_markov as gm
from goose_markov.designing.space import Space, stepped
from goose_markov.rules.loading.documents import shipped_text
from goose_markov.rules.variants.redesigned import changes_in_words
from goose_markov.rules.variants.redesigned_file import RedesignedFile

RELEASED = Path(__file__).parent.parent / "release" / "19373cd" / "designed.toml"
OWN = """\
# By class 3b.
title = "Our Lane"
notes = "The youngest begins. Mind the pit on 15."
publisher = "Class 3b"
assumed = ["One die."]
goal = 20  # or longer?
dice = [3]
overshoot = "win"
[squares]
4 = { name = "Oak", wording = "Rest in the shade.", picture = "🌳" }
8 = { name = "Mud", wait = 1, wording = "Splash!", picture = "mud.png", notes = "Ada's idea." }  # brown
15 = { name = "Pit", goto = 10, wording = "Slide back to 10." }
"""

pytestmark = pytest.mark.filterwarnings("ignore::goose_markov.errors.GooseWarning")


def design(rules, *wants, **options):
    return gm.design(rules, wants=wants or ["turns>=1"], **{"seed": 1, "seconds": 10**6} | options)


@pytest.fixture
def own(write):
    path = Path(write(OWN))
    Image.new("RGB", (8, 8), "brown").save(path.parent / "mud.png")
    return path


def test_the_authors_texts_stay_and_the_brief_is_not_printed(own, cli, tmp_path):
    result = design(own, "turns<=19.5", vary={"squares.15.goto": [14]})
    new = tomllib.loads(result.toml)
    assert result.edits and "turns<=19.5" in new["brief"] and "\n# By class 3b.\n" in result.toml
    assert all(new[key] == tomllib.loads(OWN)[key] for key in ("title", "notes", "publisher", "assumed"))
    assert new["squares"]["8"]["notes"] == "Ada's idea."
    result.save(board := tmp_path / "new.toml")
    for name in ("sheet.svg", "game.html"):
        assert cli("show", board, "--out", tmp_path / name).exit_code == 0
        shown = (tmp_path / name).read_text("utf-8")
        assert "youngest" in shown and not re.search("turns(<|&lt;)=|Made by|meets it", shown)


def test_wordings_and_pictures_travel_and_a_wording_that_may_be_false_is_set_aside(own, tmp_path):
    rules, cell = gm.load(own), {"squares.8.at": 4, "squares.15.goto": 14}
    board = Space(rules, (), None, stakes_matter=False).editor.applied(cell)
    file = RedesignedFile(rules, board, cell, {})
    (elsewhere := tmp_path / "other" / "new.toml").parent.mkdir()
    elsewhere.write_text(file.text, "utf-8")
    new = gm.load(elsewhere)
    assert (new.square(4).wording, new.square(8).wording, new.square(8).picture) == (
        "Splash!",
        "Rest in the shade.",
        "🌳",
    )
    assert new.square(4).picture.startswith("data:image/")
    assert new.square(15).wording is None and "# Its wording was: Slide back to 10.\n15 = " in file.text
    listed = " ".join(file.changes())
    assert 'The wording "Slide back to 10." of square 15 (Pit) may no longer be true' in listed
    assert "The board's notes may speak of something that has changed" in listed and "data:" not in listed
    assert "Square 4 (Oak), which is only a name, makes way and moves to 8." in changes_in_words(rules, board, cell)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (shipped_text("kata"), "Redesign of Goose Game Kata (a programming exercise by Matteo Vaccari)"),
        ('extends = "kata"', "Redesign of Goose Game Kata (a programming exercise by Matteo Vaccari)"),
        ('extends = "kata"\ntitle = "Ours"', "Ours"),
        (re.sub("title = .*", 'title = "Ours"', shipped_text("kata")), "Ours"),
        ('extends = "kata"\ntitle = "Old"\nsource = "A museum"\nsource_kind = "print"', "Redesign of Old"),
        ('title = "Old"\nsource = "A museum"\ndate = 1800\ngoal = 9\ndice = [3]', "Old"),
    ],
    ids=["shipped", "extended", "extended and named", "copied and named", "extended and sourced", "sourced"],
)
def test_a_historical_board_does_not_pass_for_the_original(write, text, title):
    result = design(write(text), players=1)
    assert (result.rules.title, result.rules.source, result.rules.date, result.rules.notes) == (title, None, None, None)
    assert design(write(result.toml, "again.toml"), players=1).rules.title == title


def test_the_brief_of_an_earlier_release_is_replaced(tmp_path):
    result = design(shutil.copy(RELEASED, tmp_path), "turns>=2", players=1)
    assert result.rules.notes is None and result.rules.full_brief.endswith("turns>=2. This board meets it.")
    assert any("turns>=1" in change for change in result.text_changes)


def random_file(chance):
    """Each text is a word of its own, so that it can be traced."""
    words = (f"word{letter}{other}" for letter in "abcdefgh" for other in "abcdefghijk")
    places = chance.sample(range(2, 29), 10)

    def text():
        return f'"{next(words)}{chance.choice(["", f" on {chance.choice(places)}"])}"'

    def some(*keys):
        return [f"{key} = {text()}" for key in keys if chance.random() < 0.6]

    def comment():
        return chance.choice(["", f"  # {next(words)}"])

    effects = ["", "", "wait = 2", "goto = 1", "move = -2", "goto = 29", "draw = [{ move = 2 }, { move = -1 }]"]
    lines = [comment(), *some("title", "notes", "source", "publisher", "tradition", "brief")]
    lines += [f"{key} = [{text()}, {text()}]{comment()}" for key in ("gaps", "assumed")]
    lines += [f"goal = 30{comment()}", "dice = [4]", f"geese.squares = {places[7:]}{comment()}"]
    lines += [f"throws = [{{ from = [{places[2]}], total = 1, move = -1 }}]", f"[squares]{comment()}"]
    for place, effect in zip(places, effects, strict=False):
        keys = [f'name = "{next(words)}"', effect, *some("notes", "wording"), 'picture = "🦊"']
        lines.append(f"{place} = {{ {', '.join(filter(None, keys))} }}{comment()}")
    lines += ["[readings.end]", f"question = {text()}", 'default = "back"', 'choices.over = { overshoot = "win" }']
    vary = dict.fromkeys(["squares", "geese", "jumps"]) | {"dice": [[6]], "ante": [1], "readings.end": ["over"]}
    return "\n".join(lines) + "\n", vary | {f"squares.{places[4]}": ["without"], "meeting.rule": ["swap"]}


TOPICS = {"dice": "Dice", "ante": "Entry stake", "overshoot": "Past the goal", "meeting": "Meetings"}
TOPICS |= {"throws": "Special throws"}


@pytest.mark.parametrize("seed", range(40))
def test_every_difference_between_the_two_files_is_listed(write, seed):
    chance = random.Random(seed)
    text, vary = random_file(chance)
    rules = gm.load(write(text))
    space = Space(rules, (), vary, stakes_matter=False)
    choice = space.original
    for _ in range(chance.randint(1, 14)):
        if space.rules(changed := stepped(choice, [space.random_step(choice, chance)])):
            choice = changed
    board, cell = space.rules(choice), space.cell(choice)
    file = RedesignedFile(rules, board, cell, {"brief": "new"})
    listed = [*changes_in_words(rules, board, cell), *file.changes()]
    old, new = tomllib.loads(text), tomllib.loads(file.text)
    assert gm.load(new).hash == board.hash

    def is_listed(*words):
        return any(all(re.search(rf"\b{word}\b", sentence) for word in words) for sentence in listed)

    # A text has gone if, and only if, the list says so.
    for word in re.findall(r"word[a-z]{2}\b", text):
        is_printed, is_comment = word in str(new), f"# {word}" in text
        says_gone = any(
            re.search(rf'"{word}[^"]*"[^"]*(left out|not printed|replaced|settled)', sentence) for sentence in listed
        )
        assert says_gone != (word in file.text if is_comment else is_printed), word
    assert new["title"] == rules.title or is_listed("title", "Redesign")

    named = {square["name"]: (number, square) for number, square in new["squares"].items()}
    for number, square in old["squares"].items():
        name = square["name"]
        if name not in named:
            assert is_listed(name, "no longer says")
            continue
        place, now = named[name]
        assert (place != number) == is_listed(name, f"moves to {place}")
        assert now["picture"] == square["picture"] and now.get("notes") == square.get("notes")
        has_changed = any(now.get(key) != square.get(key) for key in ("wait", "goto", "move", "draw"))
        assert has_changed == is_listed(name, "says")
        assert not (has_changed and "wording" in now)
    old_geese, new_geese = (set(each["geese"]["squares"]) for each in (old, new))
    assert all(is_listed(f"goose on {goose} moves") for goose in old_geese - new_geese)
    assert all(is_listed("goose", f"moves to {goose}") for goose in new_geese - old_geese)
    old["throws"][0]["total"] = [1]
    for key, topic in TOPICS.items():
        assert (old.get(key) != new.get(key)) == is_listed(f"{topic}, now"), key
    assert new["goal"] == 30 and new.keys() - old.keys() <= {"format", "title", "brief", *TOPICS}
