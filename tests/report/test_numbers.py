"""Figures as a page shows them."""

from fractions import Fraction

import pytest

from goose_markov.report import numbers
from goose_markov.results.quantity import Quantity, exactly, infinite


def proven(value):
    return Quantity("bound", value, abs(value) * 1e-12)


@pytest.mark.parametrize(
    ("chance", "in_table", "in_sentence"),
    [
        (proven(0.2215), "22.2%", "22.2% of games"),
        (proven(5.21e-5), "0.005%", "about 1 game in 19,000"),
        (proven(3e-8), "under 0.0001%", "about 1 game in 33 million"),
        (exactly(Fraction(1, 10**400)), "under 0.0001%", "under 0.0001% of games"),
        (proven(1e-30), "under 0.0001%", "fewer than 1 game in 1,000 trillion"),
        (proven(0.99999), "over 99.9%", "over 99.9% of games"),
        (exactly(Fraction(1)), "100.0%", "every game"),
        (Quantity("ci99", 0.2215, 0.003), "22.15% ± 0.31%", "22.15% ± 0.31% of games"),
        (Quantity("ci99", 5e-5, 4e-5), "0.005% ± 0.005%", "0.005% ± 0.005% of games"),
        (Quantity("ci99", 0, 2.65e-5), "under 0.0027%", "under 0.0027% of games"),
    ],
)
def test_a_chance_has_no_exponent_and_an_estimate_keeps_its_margin(chance, in_table, in_sentence):
    assert (numbers.share(chance), numbers.how_often(chance)) == (in_table, in_sentence)


@pytest.mark.parametrize(
    ("amount", "text"),
    [
        (proven(12345.678), "+12,345.68"),
        (proven(-0.00208), "−0.002"),
        (proven(-2e-9), "almost 0"),
        (Quantity("bound", 1e-14, 1e-13), "0.00"),
        (proven(-3.21e10), "about −32.1 billion"),
        (proven(1e40), "over +1,000 trillion"),
        (Quantity("ci99", 2e12, 1e12), "+2,000,000,000,000 ± 1,000,000,000,000"),
        (infinite(), "no limit"),
        (None, "no average"),
    ],
)
def test_an_amount_of_any_size_has_no_exponent(amount, text):
    assert numbers.stake(amount, signed=True) == text


def test_the_last_bits_of_a_float_do_not_decide_a_digit():
    assert len({numbers.stake(Quantity("bound", 1.125 + noise, 1e-13)) for noise in (-1e-14, 0, 1e-14)}) == 1
