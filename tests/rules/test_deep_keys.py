"""A key of thousands of levels is refused before the TOML parser, whose cost is quadratic in them, can see it."""

import tracemalloc

import pytest

import goose_markov as gm

BOARD = "goal = 9\ndice = [6]\n"
LEVELS = 6000
MOST_BYTES = 5 * 10**6
KEYS = {
    "bare": ".".join(["a"] * LEVELS),
    "spaces": " . ".join(["a"] * LEVELS),
    "tabs": "\t.\t".join(["a"] * LEVELS),
    "quoted": ".".join(['"a b"'] * LEVELS),
    "literal": ".".join(["'#\\'"] * LEVELS),
    "escapes": ".".join(['"\\"=.\\\\"'] * LEVELS),
    "mixed": " .".join(['""', "''", "-"] * (LEVELS // 3)),
}
PLACES = [
    "KEY = 1",
    "[ KEY ]",
    "[[KEY]]",
    "x = { y = 1, KEY = 1 }",
    "x = [\n[{ KEY = 1 }]]",
    '# it\'s """\nKEY = 1',
    'x = { y = """a\n\\""" \' """", KEY = 1 }',
    "x = { y = '''\n\"\\'''', KEY = 1 }",
]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("key", KEYS)
def test_a_deep_key_in_a_file_takes_no_memory(write, key, place):
    gm.load(write(BOARD))  # so that no import is counted, not even those that only a user's file needs
    path = write(BOARD + place.replace("KEY", KEYS[key]))
    tracemalloc.start()
    try:
        with pytest.raises(gm.RulesetError, match=r"board\.toml: nested past the limit of 32"):
            gm.load(path)
        assert tracemalloc.get_traced_memory()[1] < MOST_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("key", ["bare", "spaces", "quoted"])
@pytest.mark.parametrize(
    "line",
    [
        ["show", "--set", "KEY=1"],
        ["show", "--unset", "KEY"],
        ["show", "--set", "meeting={KEY=1}"],
        ["compare", "--set", "KEY=1"],
        ["compare", "--unset", "KEY"],
        ["sweep", "--vary", "KEY=1,2"],
        ["sweep", "--vary", "meeting={KEY=1}"],
    ],
    ids=" ".join,
)
def test_a_deep_key_in_an_option(cli, key, line):
    done = cli(line[0], "laurie", line[1], line[2].replace("KEY", KEYS[key]))
    assert done.exit_code == 2
    assert "nested past the limit of 32" in done.stderr
    assert len(done.stderr) < 300


@pytest.mark.parametrize(
    "place", ['notes = "KEY"', "notes = 'KEY'", 'notes = """\nKEY"""', "notes = '''\n\nKEY'''", "#KEY"]
)
def test_the_same_text_in_a_string_or_a_comment_is_no_key(write, place):
    assert gm.load(write(BOARD + place.replace("KEY", KEYS["bare"]))).goal == 9
