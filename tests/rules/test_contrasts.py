"""What a rule is on each of two boards."""

import pytest
from compared import POND, WELLS

import goose_markov as gm
from goose_markov.rules.loading.loader import resolve
from goose_markov.rules.wording.contrasts import by_overrides, by_readings, changes_in_words, contrasts, subjects
from goose_markov.rules.wording.describe import general_rules


def test_a_group_names_only_the_squares_that_differ_in_it():
    pond, wells = gm.load(POND), gm.load(WELLS)
    squares = {
        group: [one.square for one, _ in contrasts(pond, wells, [group])] for group in ("waits", "jumps", "dice")
    }
    assert squares == {"waits": [4, 5, 7], "jumps": [8], "dice": []}
    (inn, plain), *_ = contrasts(pond, wells, ["waits"])
    assert str(inn).startswith("Square 4 (Inn): pay 2") and str(plain) == "Square 4: no effect."


def test_readings_and_overrides_are_told_apart():
    rules = gm.load(POND, readings={"end": "bounce"}, overrides={"squares.4.wait": 3})
    ((usual, read),), ((before, after),) = by_readings(rules), by_overrides(rules)
    assert "start" in usual.words and "back" in read.words and usual.words != read.words
    assert "miss 1 turn" in before.words and "miss 3 turns" in after.words
    assert [str(read) in text for text in changes_in_words(rules)] == [True, False]
    assert list(changes_in_words(gm.load(POND))) == []


def test_a_quotation_drops_only_an_end_that_both_boards_share_and_says_so():
    paying = gm.load(POND)
    ((one, other),) = contrasts(paying, free := gm.load(POND, overrides={"meeting.mover_pays": 0}))
    assert (one.excerpt, other.excerpt) == (general_rules(paying)[one.subject], general_rules(free)[one.subject])
    ((one, other),) = contrasts(paying, gm.load(POND, overrides={"meeting.rule": "restart"}))
    assert one.cell.endswith("You pay 1 into the pot.") and "pay" not in one.excerpt + other.excerpt
    assert str(one).endswith(" …") and "start" in other.excerpt


@pytest.mark.parametrize("name", gm.rulesets())
def test_every_shipped_reading_reads_otherwise_than_the_usual_one(name):
    for doubt, reading in gm.load(name).readings.items():
        for choice in reading.choices[1:]:
            found = by_readings(resolve(name, readings={doubt: choice}))
            assert subjects(found) and any(one.words != other.words for one, other in found), (doubt, choice)
