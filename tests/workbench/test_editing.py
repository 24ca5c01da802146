"""An edit changes what it should in the text, and nothing else."""

import random
import tomllib
from pathlib import Path

import pytest

import goose_markov as gm
from goose_markov.rules.loading.documents import comments_in
from goose_markov.rules.loading.squares_in_text import comments_by_square
from goose_markov.rules.variants.edits import Editor
from goose_markov.workbench.messages import Clear, Enter, Exchange, PostedBoard, RowEdit, Tick
from goose_markov.workbench.tasks.boards import rules_of
from goose_markov.workbench.tasks.editing import edited, with_readings_written_in

SHIPPED = Path(gm.__file__).parent / "rules" / "shipped"
POND = """\
# A pond, from memory.
goal = 20  # or 21?
dice = [6]
geese.squares = [
  5,  # faded
  9,
]
throws = [
  { total = 6, again = true },  # rule 2
]

[squares]
# The bridge is certain.
3 = { name = "Bridge", goto = 7, meeting.rule = "block" }  # rule 3
12.name = "Inn"  # rule 4
12.wait = 1

[squares.15]  # rule 5
name = "Well # deep"
wait = 2
"""


def source(text, **readings):
    return PostedBoard(text=text, readings=readings, name="board.toml", original=text, folder=None, allowed=[])


def after(text, *edits):
    for edit in edits:
        text = edited(source(text), edit)
    return text


def enter(dotted, text):
    return Enter(action="enter", path=dotted.split(".") if isinstance(dotted, str) else dotted, text=text)


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (enter("goal", "25"), "goal = 20 ", "goal = 25 "),
        (enter("squares.3.goto", "8"), "goto = 7", "goto = 8"),
        (enter("squares.3.pay", "0.1"), 'meeting.rule = "block" }', 'meeting = { rule = "block" }, pay = 0.1 }'),
        (enter("squares.12.wait", "relief"), "12.wait = 1", '12.wait = "relief"'),
        (enter("squares.15.wait", ""), "wait = 2\n", ""),
        (enter(["throws", 0, "total"], "5, 6"), "total = 6", "total = [5, 6]"),
        (enter("squares.4.pay", ""), "", ""),
    ],
)
def test_only_the_edited_key_changes(edit, old, new):
    assert after(POND, edit) == POND.replace(old, new)


def test_a_comment_whose_key_is_removed_goes_to_the_end():
    assert after(POND, Clear(action="clear", square=3)).endswith("\n# From squares.3:\n# rule 3\n")


def test_squares_change_places_with_their_keys_and_their_geese():
    table = tomllib.loads(after(POND, Exchange(action="exchange", square=3, other=9)))
    assert table["geese"]["squares"] == [3, 5]
    assert table["squares"]["9"] == tomllib.loads(POND)["squares"]["3"]
    assert "3" not in table["squares"]


def exchange(square, other):
    return Exchange(action="exchange", square=square, other=other)


@pytest.mark.parametrize(("one", "other"), [(3, 12), (12, 15), (15, 4)])
def test_comments_stay_with_their_squares(one, other):
    before, moves = comments_by_square(POND), {one: other, other: one}
    assert before == {3: ["# The bridge is certain.", "# rule 3"], 12: ["# rule 4"], 15: ["# rule 5"]}
    text = after(POND, exchange(one, other))
    assert comments_by_square(text) == {moves.get(square, square): said for square, said in before.items()}
    assert after(text, exchange(one, other)) == POND


@pytest.mark.parametrize("is_inherited", [False, True])
@pytest.mark.parametrize(
    ("name", "square", "to"),
    [
        *(("laurie", square, square + 3) for square in (52, 31, 14)),
        *(("marca-stella-1970", square, square - 4) for square in (33, 89)),
        ("oca", 12, 13),
        ("gioco-dell-oca", 6, 7),
    ],
)
def test_a_square_moves_under_every_reading_as_it_does_in_a_sweep(name, square, to, is_inherited):
    text = f'extends = "{name}"\n' if is_inherited else (SHIPPED / f"{name}.toml").read_text("utf-8")
    moved = after(text, exchange(square, to))
    for doubt, reading in gm.load(name).readings.items():
        for choice in reading.choices:
            swept = Editor(gm.load(name, readings={doubt: choice})).applied({f"squares.{square}.at": to})
            rules = rules_of(source(moved, **{doubt: choice}))
            assert rules.hash == swept.hash, (doubt, choice)
            assert not any(each.overwritten for each in rules.readings.values())


def test_a_chosen_reading_goes_with_its_square():
    laurie = (SHIPPED / "laurie.toml").read_text("utf-8")
    text = after(laurie, exchange(52, 53), exchange(31, 33), exchange(5, 7))
    rules = rules_of(source(text, relief="in-place", well="miss-one", geese="twelve"))
    assert (rules.squares[53].meeting.rule, rules.squares[33].wait, rules.geese.squares[0]) == ("relieve", 1, 7)
    assert not {31, 52} & rules.squares.keys()


def test_a_square_that_is_made_plain_is_so_under_every_reading():
    text = after((SHIPPED / "laurie.toml").read_text("utf-8"), *(Clear(action="clear", square=n) for n in (31, 5)))
    rules = rules_of(source(text, well="miss-one", geese="twelve"))
    assert 31 not in rules.squares and 5 not in rules.geese.squares
    oca = after((SHIPPED / "oca.toml").read_text("utf-8"), Clear(action="clear", square=12))
    assert 12 not in rules_of(source(oca, bridge="forward-only")).squares


def test_rows_are_added_filled_and_removed():
    add = RowEdit(action="add-row", path=["squares", "4", "draw"])
    text = after(POND, add, add, enter([*add.path, 1, "goto"], "8"))
    assert tomllib.loads(text)["squares"]["4"] == {"draw": [{}, {"goto": 8}]}
    remove = RowEdit(action="remove-row", path=[*add.path, 0])
    assert tomllib.loads(after(text, remove))["squares"]["4"] == {"draw": [{"goto": 8}]}
    assert tomllib.loads(after(text, remove, remove)) == tomllib.loads(POND)


def test_rows_under_their_own_headings():
    text = "goal = 9\ndice = [6]\n\n[[throws]]  # sixes\ntotal = 6\nagain = true\n"
    text = after(text, RowEdit(action="add-row", path=["throws"]), enter(["throws", 1, "pay"], "1"), enter("ante", "2"))
    assert tomllib.loads(text)["throws"] == [{"total": 6, "again": True}, {"pay": 1}]
    assert "[[throws]]  # sixes" in text


@pytest.mark.parametrize("name", ['say "hi" \\ # there', "</script>\x7f\x01", "two\nlines 🪿"])
def test_any_name_can_be_typed(name):
    assert rules_of(source(after(POND, enter("squares.3.name", name)))).squares[3].name == name


def test_what_is_inherited_can_be_changed_and_removed():
    edits = [enter("squares.6.pay", ""), Clear(action="clear", square=58), enter("squares.42.goto", "30")]
    text = after(
        'extends = "laurie"\n', *edits, Tick(action="tick", path=["geese", "squares"], square=14, ticked=False)
    )
    overrides = {"squares.42.goto": 30, "geese.squares": gm.load("laurie").geese.squares[1:]}
    assert (
        rules_of(source(text)).hash
        == gm.load("laurie", unset=["squares.6.pay", "squares.58"], overrides=overrides).hash
    )


def test_a_square_takes_none_of_the_inherited_keys_of_the_one_whose_place_it_takes():
    rules = rules_of(source(after('extends = "laurie"\n', Exchange(action="exchange", square=6, other=31))))
    laurie = gm.load("laurie")
    assert (rules.squares[6], rules.squares[31]) == (laurie.squares[31], laurie.squares[6])


def test_an_inherited_list_is_not_doubled():
    assert rules_of(source(after('extends = "old-dutch"\n', enter("gaps", "One.\nTwo.")))).gaps == ("One.", "Two.")


def test_what_a_new_board_assumed_is_dropped_when_its_rule_is_chosen(tmp_path):
    made = gm.new(30, {3: 12}, overrides={"assumed": ["Mine."]}, out=tmp_path / "new.toml")
    edits = [enter("meeting.rule", "swap"), RowEdit(action="add-row", path=["throws"]), enter("squares.3.goto", "9")]
    left = rules_of(source(after((tmp_path / "new.toml").read_text("utf-8"), *edits))).assumed
    assert list(left) == [each for each in made.assumed if "sharing" not in each and "extra throw" not in each]
    assert len(left) == len(made.assumed) - 2


def test_a_key_whose_place_is_taken_is_refused():
    with pytest.raises(gm.GooseError, match="Mend that under TOML"):
        after("goal = 9\nmeeting = 3\n", enter("meeting.rule", "swap"))


@pytest.mark.parametrize("name", ["pond", "laurie", "french-kings", "chutes-and-ladders"])
def test_random_edits_do_to_the_text_what_they_do_to_plain_data_and_lose_no_comment(name):
    text = POND if name == "pond" else (SHIPPED / f"{name}.toml").read_text("utf-8")
    comments, wanted, choose = comments_in(text), tomllib.loads(text), random.Random(name).choice
    for _ in range(25 if name == "pond" else 8):
        square = choose([*wanted["squares"], "2", "11"])
        general = [["ante"], ["meeting", "mover_pays"], ["geese", "pay"]]
        path = choose(
            [*general, *(["squares", square, *key] for key in (["pay"], ["goto"], ["meeting", "other_pays"]))]
        )
        value = choose([None, 1, 2])
        text = after(text, enter(path, str(value or "")))
        wanted = put(wanted, path, value)
        assert tomllib.loads(text) == wanted, (path, value)
    assert set(comments) <= set(comments_in(text))


def put(table, path, value):
    name, *rest = path
    inner = (put(table.get(name, {}), rest, value) or None) if rest else value
    return {key: each for key, each in (table | {name: inner}).items() if each is not None}


@pytest.mark.parametrize("name", ["laurie", "oca", "french-kings"])
def test_readings_written_in_give_the_same_game(name):
    last = {reading: each.choices[-1] for reading, each in list(gm.load(name).readings.items())[::2]}
    for text in ((SHIPPED / f"{name}.toml").read_text("utf-8"), f'extends = "{name}"\n'):
        written = gm.load(tomllib.loads(with_readings_written_in(source(text, **last))))
        assert written.hash == gm.load(name, readings=last).hash != gm.load(name).hash
        assert written.gaps == gm.load(name, readings=last).gaps
        assert not set(written.readings) & set(last)
