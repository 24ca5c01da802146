"""Text as people save it."""

import pytest

import goose_markov as gm
from goose_markov.support.decoding import decode

WORDS = ["6→12", "Гусь", "5 €", "Gęś", "鵞鳥", "café", "½", "🦆", "Χήνα", "אווז", "“x”", "a", "Ã"]
WORDS += ["coding: latin-1", "+/v8"]
FORMS = ['title = "{}"\ngoal = 9\n', "winner,{}\n1,21\n2,30\n", "23,\n" * 3000 + "4,{}\n" + "23,\n" * 777]
UNMARKED = ["utf-8", "utf-16-le", "utf-16-be"]
MARKED = [*UNMARKED, "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(("mark", "encoding"), [("", each) for each in UNMARKED] + [("\ufeff", e) for e in MARKED])
def test_unicode_is_never_taken_for_another_encoding(mark, encoding):
    for text in (form.format(word) for form in FORMS for word in WORDS):
        assert decode((mark + text).encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "title", "name"),
    [
        ("cp1250", "Gra w gęś", "Więzienie"),
        ("cp1250", "Hra o huse", "Vězení"),
        ("cp1251", "Игра в гуся", "Мост"),
        ("cp1252", "Juego de la oca, España", "Cárcel"),
        ("cp1252", "Gänsespiel", "Brücke"),
        ("cp1253", "Το παιχνίδι της χήνας", "Γέφυρα"),
    ],
)
def test_a_ruleset_in_a_windows_code_page_is_read_right_and_without_a_warning(cli, write, encoding, title, name):
    text = f'title = "{title}"\ngoal = 20\ndice = [6]\nsquares.3 = {{ name = "{name}", pay = 1 }}\n'
    path = write(text.encode(encoding))
    rules, shown = gm.load(path), cli("show", path)
    assert (rules.title, rules.squares[3].name, shown.stderr) == (title, name, "")


def test_players_named_in_cyrillic(write):
    games = write(("winner\n" + "Маша\nДима\n" * 20).encode("cp1251"), "games.csv")
    assert gm.check(games, {"goal": 6, "dice": [2]}, seats=["Маша", "Дима"]).games == 40


def test_one_accent_at_the_end_of_a_large_file_is_seen():
    text = "1,23,\n" * 1_800_000 + "2,44,café!\n"
    assert decode(text.encode()) == text


def test_line_ends_become_line_feeds():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


def test_what_is_not_text_is_refused(write):
    with pytest.raises(gm.RulesetError, match="Save it as UTF-8, or if it is a spreadsheet, as CSV"):
        gm.load(write(b"\x89PNG\r\n\x1a\n" + bytes(range(256))))
