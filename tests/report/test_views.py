"""The tables that results print, read back cell by cell."""

import pytest
from compared import Page

import goose_markov as gm
from goose_markov.report.numbers import upper_bound

COIN = {"goal": 1, "dice": [[0, 1]]}
"""Each throw wins with probability 1/2."""


def tables(result):
    """Each table under its first heading, as a dict for each row."""
    found = Page(result._repr_html_()).tables
    return {header[0]: [dict(zip(header, row, strict=True)) for row in rows] for header, *rows in found}


def test_grouped_lengths_add_up_as_the_geometric_distribution_does():
    *rows, rest = tables(gm.distributions({"goal": 1, "dice": [[0] * 9 + [1]]}, 1))["Turns"]
    assert [row["Turns"] for row in rows] == [f"{last - 4} to {last}" for last in range(5, 50, 5)]
    assert [row["At most"] for row in rows] == [f"{1 - 0.9**last:.6f}" for last in range(5, 50, 5)]
    assert (rows[1]["Probability"], rest["Probability"]) == (f"{0.9**5 - 0.9**10:.6f}", f"{0.9**45:.6f}")


def by_seat(result, heading):
    """The cells of the tables under a heading, by their row's label and their column."""
    section = result._repr_html_().partition(heading)[2].partition("Each seat")[0]
    found = {}
    for header, *rows in Page(section).tables:
        for row in rows:
            found.setdefault(row[0], {}).update((name, cell) for name, cell in zip(header, row, strict=True) if cell)
    return found


def coin_odds(players):
    return [2 ** (players - seat) / (2**players - 1) for seat in range(1, players + 1)]


def test_a_sweep_shows_the_odds_and_the_net_of_each_of_twelve_seats_and_sums_up_more():
    sweep = gm.sweep(COIN | {"ante": 1}, {"players": [2, 7, 12, 13]})
    odds, nets = by_seat(sweep, "chance of winning"), by_seat(sweep, "less what it pays")
    for players in (2, 7, 12):
        _, *chances = odds[str(players)].values()
        assert chances == [f"{chance:.5f}" for chance in coin_odds(players)]
        _, *gains = nets[str(players)].values()
        assert gains == [f"{players * chance - 1:+.4f}" for chance in coin_odds(players)]
    gains = [f"{13 * chance - 1:+.4f}" for chance in coin_odds(13)]
    assert list(nets["13"].values())[1:] == [gains[at] for at in (0, 1, 6, 12, 12, 0)]
    assert "less what it pays" not in str(gm.sweep(COIN, {"players": [2]}))


@pytest.mark.parametrize("players", [3, 12, 100])
def test_the_simulated_nets_of_every_study_hold_the_truth_and_fit_a_terminal(players):
    board = COIN | {"title": "Coin", "ante": 1, "readings": {"r": {"default": "a", "choices": {"b": {"ante": 2}}}}}
    options = {"method": "simulation", "games": 3000, "seed": 1, "workers": 1}
    truth = [players * chance - 1 for chance in coin_odds(players)]
    truth = {f"Seat {seat}": net for seat, net in enumerate(truth, 1)} | {"Last": truth[-1], "Most": truth[0]}
    for study, label, factor in (
        (gm.impact(board, players, **options), "The entry stake", 1),
        (gm.readings(board, players, **options), "r=b", 2),
        (gm.readings(board, players, **options), "… change", 1),
        (gm.sweep(board, {"ante": [3]}, players, **options), "3", 3),
        (gm.compare(board, players, **options), "ruleset", 1),
    ):
        line = by_seat(study, "less what it pays")[label]
        seats = [name for name in line if name in truth and (name != "Most" or factor > 0)]
        assert len(seats) >= (players if players <= 12 else 3)
        margin = float(line["±"])  # that of the last table
        assert all(abs(float(line[seat]) - factor * truth[seat]) <= margin for seat in seats[-3:]), label
        assert max(map(len, str(study).splitlines())) <= 100


def test_a_reading_shows_each_measure_beside_its_own_change():
    """With a chance of 1/4 a throw, a game takes 4 turns and not 2, and seat 1 wins 4/7 of them and not 2/3."""
    doubt = {"die": {"default": "coin", "choices": {"four": {"dice": [[0, 0, 0, 1]]}}}}
    header, _, row = Page(gm.readings(COIN | {"readings": doubt})._repr_html_()).tables[0]
    assert header == ["Reading", "Turns", "change", "Seat 1 wins", "change", "Score"]
    assert row == ["die=four", "4.00", "+2.00", "0.57143", "-0.09524", f"{1 / 2 + 2 / 21:.3f}"]


def test_a_stated_error_is_never_rounded_down():
    for error in (digits * 1e-15 for digits in range(100, 1000)):
        assert error <= float(upper_bound(error)) <= 1.11 * error
