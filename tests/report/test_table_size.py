"""The report on table sizes claims only what its intervals support."""

from dataclasses import replace

import goose_markov as gm
from table_size.findings import findings
from table_size.outline import report
from table_size.study import studied

RACE = 'title = "Race"\ngoal = 6\ndice = [3]\novershoot = "win"\nante = 1\nsquares.2.pay = 1'


def test_the_findings_follow_the_figures_and_their_errors(write):
    race = studied(str(write(RACE)), (2, 3))
    found = dict(findings([race]))
    assert "seat 1 wins most often at every table" in found["Who wins"]
    assert all(panel.svg().startswith("<svg") for panel in report([race], "make").panels()[::2])

    pair, three = race.sittings
    unsure = replace(three.means, win=tuple(gm.Quantity("ci99", win.value, 0.2) for win in three.means.win))
    found = dict(findings([replace(race, sittings=[pair, replace(three, means=unsure)])]))
    assert "wins most often with 2 players," in found["Who wins"]
