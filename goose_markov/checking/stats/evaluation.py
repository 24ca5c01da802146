"""Comparing a sample with a null model: finding its impossible games, and running the tests."""

from dataclasses import replace
from functools import cached_property

from goose_markov.checking.reading.sample import Sample
from goose_markov.checking.stats.expectations import NullModel
from goose_markov.checking.stats.histograms import SampleCounts, count
from goose_markov.checking.stats.hypothesis_tests import GoodnessOfFit, run_tests
from goose_markov.checking.stats.impossible import contradictions, located, ruled_out
from goose_markov.checking.verdict import Impossible


class Observations:
    """A sample whose games are counted once, and can then be compared with any number of null models."""

    def __init__(self, sample: Sample, players: int) -> None:
        self.sample, self.players = sample, players
        self.counts = count(sample, players)

    @cached_property
    def contradictions(self) -> list[Impossible]:
        return located(self.sample, contradictions(self.sample, self.players))

    def evaluate(self, model: NullModel, alpha: float) -> GoodnessOfFit:
        counts = self._counts_if_endless if model.endless and not self.sample.marks_truncated else self.counts
        reasons: dict[tuple[int | None, int], Impossible] = {}  # the same games are reported only once
        for found in (*self.contradictions, *located(self.sample, ruled_out(self.sample, counts, model, alpha))):
            reasons.setdefault((found.game, found.games), found)
        fit = run_tests(counts.snapped(model.board), model, alpha)
        return replace(fit, p_value=0.0, impossible=tuple(reasons.values())) if reasons else fit

    @cached_property
    def _counts_if_endless(self) -> SampleCounts:
        return count(self.sample, self.players, may_be_endless=True)
