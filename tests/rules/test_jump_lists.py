"""Lists of jumps, as people save, paste and type them, give the right board or a message that names the row."""

import re
from pathlib import Path

import numpy as np
import pytest

import goose_markov as gm
from goose_markov.rules.loading.jumps.recognising import is_jump_list

FILES = sorted((Path(__file__).parents[1] / "data" / "jumps").iterdir())
IN_THE_FILES = {3: 12, 10: 19, 14: 4, 16: 26, 22: 9, 29: 17}
JUMPS = {3: 12, 14: 4, 22: 9}


def targets(rules):
    return {number: square.goto for number, square in rules.squares.items()}


def read(text):
    return targets(gm.new(30, jumps_text=text))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
@pytest.mark.parametrize("encoding", [None, "utf-8-sig", "utf-16"])
def test_five_shapes_give_one_board(write, file, encoding):
    if encoding:
        file = write(file.read_text("utf-8-sig").replace("\n", "\r\n").encode(encoding), file.name)
    by_hand = {"goal": 30, "dice": [6], "squares": {at: {"goto": to} for at, to in IN_THE_FILES.items()}}
    assert gm.new(30, file).hash == gm.load(by_hand).hash


READABLE = [
    "3\t12\n14\t4\n22\t9",
    "3,12\r14,4\r22,9",
    "3.0;12.0\n14.0;4.00\n22;9;\n;;",
    "３ １２\n14\u00a04\n022 09",
    "3 -> 12\n14→4\n22 => 9",
    "12 <- 3\n4 ← 14\n22-->9",
    "3.000000000000000000e+00 1.200000000000000000e+01\n14 4\n22 9",
    'From;To\n3;1,2E+01\n\'14;="4"\n22;9',
    "#,To,From,Colour\n1,12,3,red\n2,4,14,blue\n3,9,22,",
    "# Columns: destination, then source\n12 3\n# top row\n4 14\n9 22\n# end",
    'From,To,Note\n3,12,"not\n5 6"\n14,4,\n22,9,',
    "If you land on;Move to\n3;12\n14;4\n22;9",
    "Ending square\tStarting square\n12\t3\n4\t14\n9\t22",
    "ladders: 3->12; snakes: 14->4, 22->9",
    "3-12\n14 - 4\n22–9",
    "(3, 12)\n(14, 4)\n(22, 9)",
    "(3, 12), (14, 4), (22, 9)",
    "3:12, 14:4, 22:9",
    "3,12; 14,4; 22,9",
    "3,12 14,4 22,9",
    "1. 3 to 12\n2. 14 to 4\n3) 22 to 9",
    "- 3 to 12\n* 14 to 4\n• 22 to 9",
    "Ladder from 3 to 12.\nSquare 14 slides down to square 4\nA snake takes you to 9 from 22",
    "If you land on 3, go to 12\nIf you land on 14, go back to 4\nOn 22 go to 9",
    "Ladder 1: 3 to 12\nSnake #1: 14 -> 4\nSnake 2: 22-9",
    "Snakes: 14-4 and 22-9\nLadders: 3-12",
    "Snakes: 14-4, 22-9, ladders: 3-12",
    "Snakes and ladders\n\nSnakes\n14 4\n22 9\n\nLadders:\n3 12",
    "L 3 12\nS 14 4\nS 22 9",
    "3 ladder 12\n14 snake 4\n22,9,chute",
    "Bridge 3 12\nMaze 14 4\nBog 22 9",
    "3 12 the bridge\n14 4\n22 9",
    "# Our board, 2 to 4 players\n3 12  # 5 6\n// 7 8\n14 4 /* 9 10\n11 13 */\n#1 2\n22 9",
    "# to from\n12 3\n4 14\n9 22",
    "# to, from\n12, 3\n4, 14\n9, 22",
    "# destination, square\n12, 3\n4, 14\n9, 22",
    "Square to go to;Square\n12;3\n4;14\n9;22",
    "Escaleras: 3-12\nSerpientes: 14-4, 22-9",
    "To;From\n12;3\n4;14\n9;22",
    "to from\n12 3\n4 14\n9 22",
    "to <- from\n12 <- 3\n4 <- 14\n9 <- 22",
    "Destination square    Start square\n12    3\n4    14\n9    22",
    "Goes to\tSquare\n12\t3\n4\t14\n9\t22",
    "Nach;Von\n12,0;3,0\n4,0;14,0\n9,0;22,0",
    'sep=,\n"end_pos","startPos"\n"12","3"\n"4","14"\n"9","22"',
    ",to,from\n0,12,3\n1,4,14\n2,9,22",
    "#;To;From\n1;12;3\n2;4;14\n3;9;22",
    "No From To\n1 3 12\n2 14 4\n3 22 9",
    'From,To,Length,Notes\n3,12,9,"past the snake on 5, and on"\n14,4,-10,\n22,9,-13,#2',
    "From;To\n3;12\nTo;From\n4;14\n9;22",
    "Kind;Top;Bottom\nLadder;12;3\nSnake;14;4\nsnake;22;9",
    "Head,Tail,Type\n12,3,L\n14,4,S\n22,9,S",
    "Head,Tail,Type\n3,12,ladder\n14,4,snake\n22,9,snake",
    "Snakes\nTail Head\n4 14\n9 22\nLadders\nTop Bottom\n12 3",
    "Top;Bottom\nSnakes;\n14;4\n22;9\nLadders;\n12;3",
    "Snakes (head, tail)\n14, 4\n22, 9\nLadders (top, bottom)\n12, 3",
    "Snakes, from head to tail:\n14 4\n22 9\nLadders, bottom to top:\n3 12",
    "Snake head,Snake tail,Ladder top,Ladder bottom\n14,4,12,3\n22,9,,",
    "Snakes;;;Ladders;\nTop;Bottom;;Top;Bottom\n14;4;;12;3\n22;9;;;",
    "Snakes\tLadders\n14-4\t3-12\n22-9\t",
    "Ladders\tSnakes\n3-12\t14-4\n\t22-9",
    "| To | From |\n|---:|---|\n| 12 | 3 |\n| 4 | 14 |\n| 9 | 22 |",
    "To;12;4;9\nFrom;3;14;22",
    '{"3": 12, "14": "4", "22": 9.0}',
    '[\n  [\n    3,\n    12\n  ],\n  ["14", "4"], [22, 9]\n]',
    '[["To", "From"], [12, 3], [4, 14], [9, 22]]',
    '[{"id": 1, "to": 12, "from": 3},\n {"start": 14, "end": 4, "type": "snake"},\n {\n "from": 22,\n "to": 9\n}]',
    '[{"from": 3, "to": 12, "name": "Way to 12, no. 1"}, {"from": 14, "to": 4}, {"from": 22, "to": 9}]',
    '{"from": 3, "to": 12}\n{"from": 14, "to": 4}\n{"from": 22, "to": 9}',
    '{"snakes": [{"tail": 4, "head": 14}, {"head": 22, "tail": 9}], "ladders": [{"top": 12, "bottom": 3}]}',
    '{"to": [12, 4, 9], "from": [3, 14, 22]}',
    '{"3": {"to": 12}, "14": {"type": "snake", "to": 4}, "22": {"goto": 9}}',
    '{"board": {"snakes": {"14": 4, "22": 9}, "ladders": {}, "portals": {"3": 12}}}',
    "SNAKES: dict[int, int] = {14: 4, 22: 9,}  # {1: 2}\nLADDERS = {'3': 12}",
    "snakes = [(14, 4), (22, 9)]\nladders = [(3, 12)]",
    "jumps = (\n  (3, 12),\n  (14, 4), (22, 9),\n)",
    "end_to_start = {12: 3, 4: 14, 9: 22}",
    "const jumps = new Map([[3, 12], [14, 4], [22, 9]]);",
    "$jumps = [3 => 12, 14 => 4, 22 => 9];",
    "int jumps[3][2] = {{3, 12}, {14, 4}, {22, 9}};",
    "ladders.put(3, 12);\nsnakes.put(14, 4);\nsnakes.put(22, 9);",
    "board = {}\nboard[3] = 12\nboard[14] = 4\nboard[22] = 9",
    "board[3] = 12\nboard[14] = 4\nboard[22] = 9",
    "[snakes]\n14 = 4\n22 = 9\n[ladders]\n3 = 12",
    "[[jumps]]\nto = 12\nfrom = 3\n[[jumps]]\nfrom = 14\nto = 4\n[[jumps]]\nfrom = 22\nto = 9",
    "snakes:\n  14: 4\n  22: 9\nladders:\n  - [3, 12]",
    "jumps:\n  - top: 12\n    bottom: 3\n    type: ladder\n  - from: 14\n    to: 4\n  - to: 9\n    from: 22",
]


@pytest.mark.parametrize("text", READABLE)
def test_a_list_is_read_and_is_known_for_one(text):
    assert read(text) == JUMPS
    assert is_jump_list(text)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Grandmother's old board\n3 12\n14 4\n22 9", 1),
        ("Our board\n3 12\n14 4\n22 9", 1),
        ("Jumps from the old board to the new\n3 12\n14 4\n22 9", 1),
        ("Exported 2024-01-05;\n;\nTo;From\n12;3\n4;14\n9;22", 1),
        ("Players 2-4\nFrom;To\n3;12\n14;4\n22;9", 1),
        ("Board 10 x 10\n3 12\n14 4\n22 9", 1),
        ("3 12\n14 4\n22 9\nfive twenty", 4),
        ("SIZE = 30\njumps = {3: 12, 14: 4, 22: 9}", 1),
        ('{"jumps": [[3, 12], [14, 4], [22, 9]],\n"dice": 2}', 2),
    ],
)
def test_what_is_left_out_is_told(text, row):
    with pytest.warns(gm.GooseWarning, match=rf"no jump was found in row {row} \("):
        assert read(text) == JUMPS


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("3 12\n14 -> 4 and throw again\n22 9", 2),
        ("From,To,Note\n3,12,\n14,4,\n22,9,only on a six", 4),
        ("From,To,Chance\n3,12,0.5\n14,4,1\n22,9,1", 1),
    ],
)
def test_a_rule_beside_a_jump_is_not_dropped_in_silence(text, row):
    with pytest.warns(gm.GooseWarning, match=rf"add any other rule of row {row} \("):
        assert read(text) == JUMPS


@pytest.mark.parametrize(
    ("text", "row", "words"),
    [
        ("3 12\n\n14 31", 3, "square 31 is off the board, which runs from 0 to 30"),
        ("# mine\n31 4", 2, "square 31 is off the board"),
        ("3 12\n14 -4", 2, "square -4 is off the board"),
        ("From,To\n14,−4", 2, "square -4 is off the board"),
        ("3 12\n14 4\n3 15", 3, "square 3 already has a jump, in row 1 (3 12)"),
        ("3 12\n3.0 12", 2, "already has a jump"),
        ("jumps = {3: 12,\n  3: 15}", 2, "already has a jump"),
        ('{"3": 12,\n"14": 4,\n"3": 15}', 3, "already has a jump"),
        ('{"snakes": {"14": 4},\n"ladders": {"14": 20}}', 2, "already has a jump"),
        ("30 4", 1, "is the goal"),
        ("0 4", 1, "is the start"),
        ("3 12\n7 7", 2, "to itself"),
        ("Snakes\n14 4\n9 22", 3, "a snake cannot go up"),
        ('{"ladders": {\n"12": 3}}', 2, "a ladder cannot go down"),
        ("From;To;Kind\n4;14;snake", 2, "a snake cannot go up"),
        ("Snakes;Ladders\n14-4;12-3", 2, "a ladder cannot go down"),
        ("Snakes\nHead;Tail\n4;14", 3, "a snake cannot go up"),
        ("Kind;Top;Bottom\nladder;3;12", 2, "is below the bottom"),
        ("A;B\n3;12", 1, "either way"),
        ("A B\n3 12", 1, "either way"),
        ("Arrival Departure\n12 3", 1, "either way"),
        ("Square Forward\n3 9", 1, "either way"),
        ("Square;Squares to go back\n14;4", 1, "either way"),
        ("Square,Turns to miss\n19,2", 1, "either way"),
        ("Start,End offset\n3,9", 1, "either way"),
        ("Ladders: 3, 10\nSnakes: 22, 14", 1, "two squares of a kind"),
        ("Geese: 5, 9\nBridge: 6, 12", 1, "two squares of a kind"),
        ("Schlangen\n4 14", 2, "a snake cannot go up"),
        ("x\ty\n3\t12", 1, "either way"),
        ("Square 1,Square 2\n3,12", 1, "either way"),
        ("0,1\n3,12", 1, "is the start"),
        ("Snakes;Ladders\n14;3", 1, "either way"),
        ("Snake Ladder\n14 3", 1, "either way"),
        ("From;Length\n3;9", 1, "either way"),
        ("Start Steps\n3 9", 1, "either way"),
        ("From;From\n3;12", 1, "either way"),
        ("From;To;End\n3;12;14", 1, "either way"),
        ("From;To\n3;12\nA;B\n4;14", 3, "either way"),
        ("Top;Bottom\n12;3", 2, "either way"),
        ("Head;Tail\n14;4\n3;12", 3, "either way"),
        ("1,3,12\n2,14,4", 1, "either way"),
        ("[[3, 10, 14],\n[12, 19, 4]]", 1, "either way"),
        ("3 <-> 12", 1, "either way"),
        ("3 < 12", 1, "either way"),
        ('{"Start": {"1": 3, "2": 14}, "End": {"1": 12, "2": 4}}', 1, "either way"),
        ('[{"a": 3, "b": 12}]', 1, "not clear"),
        ("To From\n12 -> 3", 2, "against its heading"),
        ("14 go back 4", 1, "not clear"),
        ("3 up 9", 1, "not clear"),
        ("3 +9", 1, "distance"),
        ("Players 2-4\n3 12", 1, "a jump or a remark"),
        ("2-4 players\n3 12", 1, "a jump or a remark"),
        ("3 12\nAges 5 to 10", 2, "a jump or a remark"),
        ("Bridge 3 12\nAges 5-10", 2, "a jump or a remark"),
        ("[[NaN, 12], [14, 4]]", 1, "not one jump"),
        ("n/a 12\n14 4", 1, "not one jump"),
        ("From;To\n#DIV/0!;12\n14;4", 2, "not one jump"),
        ("#N/A\t12\n14\t4", 1, "not one jump"),
        ("###,12\n14,4", 1, "not one jump"),
        ("xs = [3, 10]\nys = [12, 19]", 1, "one end of two"),
        ('{"ladders": [3, 10]}', 1, "one end of two"),
        ("offsets = {3: 9, 10: 9}", 1, "distances"),
        ('{"start": 1, "end": 30, "jumps": [[3, 12]]}', 1, "the ends of the board"),
        ('From,To,Note\n3,12,"a\n14,4,', 2, "never closed"),
        ("3 12\n14", 2, "not one jump"),
        ("Ladder 3\n14 4", 1, "not one jump"),
        ("From;To\n3;\n14;4", 2, "not one jump"),
        ("From;To\n3;1O", 2, "not one jump"),
        ("3 12\n1O 2O", 2, "not one jump"),
        ("{3: 12, 14: None}", 1, "not one jump"),
        ("From;To\n3;12;14;4", 2, "more columns"),
        ("From 3 14\nTo 12", 2, "Make them match"),
        ("3.5 12", 1, "not a square"),
        ("1.000 12", 1, "not a square"),
        ("3,0;12,0", 1, "decimal commas"),
        ("3 " + "9" * 5000, 1, "not a square"),
        ("jumps = {3: 12,\n14: 4, 22: 1", 1, "never closed"),
    ],
)
def test_a_fault_names_its_row(text, row, words):
    with pytest.raises(gm.GooseError, match=rf"row {row} \(.*\): .*{re.escape(words)}"):
        read(text)


@pytest.mark.parametrize("text", ["", "# 3 12", "From;To", "{}", "nothing here", "{}\nx[a,\n]"])
def test_a_list_without_jumps_is_refused(text):
    with pytest.raises(gm.GooseError, match="there is no jump"):
        read(text)


def test_a_ruleset_is_not_taken_for_a_list():
    with pytest.raises(gm.GooseError, match="a whole board already"):
        read("goal = 30\ndice = [6]\n[squares]\n3 = { goto = 12, pay = 1 }")


def test_a_list_is_never_run(tmp_path):
    witness = tmp_path / "witness"
    with pytest.raises(gm.GooseError, match="row 1"):
        read(f"jumps = {{3: open({str(witness)!r}, 'w').write('twelve letters')}}")
    assert not witness.exists()


@pytest.mark.parametrize(
    "unit", ["[", "{3:", "3 ", '"', '\\"', "3-4,", "/*", "#\n", "(3", "x", "3 12\n", "[ ", "a;", " "]
)
def test_a_megabyte_of_nonsense_gets_a_short_message(unit):
    with pytest.raises(gm.GooseError) as refusal:
        read(unit * (2**20 // len(unit)))
    assert len(str(refusal.value)) < 5000


@pytest.mark.parametrize(
    "jumps",
    [
        JUMPS,
        JUMPS.items(),
        [list(pair) for pair in JUMPS.items()],
        np.array(list(JUMPS.items()), dtype=float),
        {"snakes": {"14": 4, 22: 9}, "ladders": [(3, 12)]},
        [{"to": to, "from": at} for at, to in JUMPS.items()],
    ],
)
def test_a_programs_own_values(jumps):
    assert targets(gm.new(30, jumps)) == JUMPS


@pytest.mark.parametrize(
    ("jumps", "words"),
    [
        ({3: 12, "3": 15}, "row 2 .* already has a jump"),
        ([(3, 12), (14, 4), (22, 90)], "row 3 .* off the board"),
        ([(3, 12), (14, True)], "row 2 "),
        ([(3, 12, 4)], "row 1 "),
        ([3, 12, 14, 4], "either way"),
        (7, "give a path"),
        ("3 12\n14 4", "jumps_text"),
        ("missing.csv", "cannot read missing.csv"),
    ],
)
def test_a_programs_faults(jumps, words):
    with pytest.raises(gm.GooseError, match=words):
        gm.new(30, jumps)


@pytest.mark.parametrize("text", ["goal = 30", "goal = 6\ndice = [3, 4]", "[squares]\n3 = 12", "title = 'Only 3 to 4"])
def test_a_ruleset_with_faults_is_no_list(text):
    assert not is_jump_list(text)
