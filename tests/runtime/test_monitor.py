"""Monitor: where the progress and the warnings of a call go."""

import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from compared import POND, WELLS

import goose_markov as gm


@pytest.fixture
def seen():
    return []


@pytest.fixture
def monitor(seen):
    return gm.Monitor(seen.append)


def test_by_default_a_warning_points_at_the_callers_line():
    with pytest.warns(gm.GooseWarning, match="no cell is playable") as caught:
        gm.sweep(POND, {"squares.2.goto": [80]})
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: gm.sweep(POND, {"ante": [1]}, **options),
        lambda **options: gm.readings(POND, only=[], **options),
        lambda **options: gm.compare(POND, **options),
    ],
    ids=["sweep", "readings", "compare"],
)
def test_a_study_gives_each_warning_once_with_its_row(call):
    said = []
    study = call(tolerance=1e-300, monitor=gm.Monitor(on_warning=said.append))
    assert said == list(study.warnings) == [f"{study.rows[0].label}: {study.rows[0].result.warnings[0]}"]


def test_a_muted_monitor_still_tells_progress_within_its_stage(seen):
    said = []
    with gm.Monitor(seen.append, said.append).stage("outer") as outer:
        outer.begin_part(0.5)
        with outer.without_warnings().stage("inner") as inner:
            inner.warn("unheard")
            inner.advance(0.5)
            assert seen[-1][:2] == ("inner", 0.25)
        outer.warn("heard")
    assert said == ["heard"]


def test_the_outermost_stage_that_knows_how_far_it_is_speaks(monitor, seen):
    with monitor.stage("outer") as outer, outer.stage("inner") as inner:
        inner.advance(0.75)
        outer.advance(0.25)
        inner.advance(0.9)
        assert [each[:2] for each in seen[-3:]] == [("inner", 0.75), ("outer", 0.25), ("outer", 0.25)]


def test_parts_add_up_and_never_go_back(monitor, seen):
    with monitor.stage("whole") as whole:
        for share in (0.25, 0.5):
            whole.begin_part(share)
            with whole.stage("part") as part:
                part.advance(0.5)
                part.advance(0.25)
    assert [each.done for each in seen] == [None, 0, 0, 0.125, 0.125, 0.125, 0.25, 0.25, 0.5, 0.5, 0.5]


def test_more_parts_than_planned_leave_the_share_unknown(monitor, seen):
    with monitor.stage("whole") as whole:
        whole.begin_part(1)
        whole.begin_part(1)
    assert seen[-1] == ("whole", None, None)


def test_the_time_left_is_in_proportion_to_the_time_spent(monitor, seen, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 100)
    with monitor.stage("work") as work:
        monkeypatch.setattr(time, "monotonic", lambda: 110)
        for done in (0.001, 0.25, 1):
            work.advance(done)
    assert [each.seconds_left for each in seen[1:]] == [None, 30, None]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_sweep_counts_its_cells_here_or_on_workers(seen, workers):
    gm.sweep(POND, {"ante": range(4)}, 1, workers=workers, monitor=gm.Monitor(lambda each: seen.append(each)))
    assert {each.done for each in seen if each.label == "Sweeping 4 cells"} == {None, 0.25, 0.5, 0.75, 1}


def test_a_report_tells_of_its_slow_parts(monitor, seen):
    gm.compare([POND, WELLS], 1, workers=1).to_html(monitor=monitor)
    assert {"Writing the report", "Gathering the figures"} <= {each.label for each in seen}
    assert any("mixtures" in each.label for each in seen)


def test_an_exception_from_on_progress_stops_a_sweep_that_can_then_resume(tmp_path):
    def stop(progress):
        if progress.label.startswith("Sweeping") and progress.done == 0.75:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        gm.sweep(POND, {"ante": range(4)}, 1, out=tmp_path / "a.csv", workers=1, monitor=gm.Monitor(stop))
    assert gm.sweep(POND, {"ante": range(4)}, 1, out=tmp_path / "a.csv").resumed == 2


def test_calls_side_by_side_keep_their_progress_apart():
    def labels(cells):
        seen = []
        gm.sweep(POND, {"ante": range(cells)}, 1, workers=1, monitor=gm.Monitor(seen.append))
        return {each.label for each in seen if each.label.startswith("Sweeping")}

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(labels, [20, 30])) == [{"Sweeping 20 cells"}, {"Sweeping 30 cells"}]


def test_progress_neither_jumps_ahead_nor_falls_back():
    told = []
    with gm.Monitor(told.append).stage("whole") as whole:
        whole.begin_part(0.5)
        assert told[-1].done == 0
        with whole.stage("first try") as part:
            part.advance(0.5)
        assert told[-1].done == 0.25
        with whole.stage("second try"):
            assert told[-1].done == 0.25
        whole.begin_part(0.5)
        assert told[-1].done == 0.5
        whole.begin_part(0.5)
        assert told[-1].done is None


def test_check_tells_of_reading_solving_and_diagnosing_in_turn():
    told, games = [], io.StringIO("turns\n" + "2\n" * 50)
    gm.check(games, {"goal": 7, "dice": [[1, 2, 5]]}, monitor=gm.Monitor(told.append))
    labels = list(dict.fromkeys(progress.label for progress in told))
    assert (labels[0], labels[-1]) == ("Reading the file", "Looking for the cause")
    assert "Listing the positions" in labels
