"""What the user should know of the board that is offered, besides its figures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal

from goose_markov.designing.brief import Brief
from goose_markov.designing.estimates import Measured
from goose_markov.designing.kindness import APPRAISED_TABLE, DEAD_RULE, dead_rules_of, has_new_dead_rule
from goose_markov.designing.measures import SETBACK, step_of
from goose_markov.designing.result import WantResult
from goose_markov.designing.space import Space
from goose_markov.errors import RulesetError, TooLargeError
from goose_markov.linting.findings import Finding
from goose_markov.results.quantity import Quantity, exceeds, is_finite
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.patch import spell
from goose_markov.rules.language.program import CountBack
from goose_markov.rules.play.lowering import lower
from goose_markov.rules.play.reachability import Reachability
from goose_markov.rules.variants.hazards import meetings_send_back, setbacks
from goose_markov.support.explanation import reworded, statement_of
from goose_markov.support.text import listing, plural


def of_solvers(after: Mapping[int, Measured]) -> Iterator[str]:
    for players, measured in after.items():
        yield from (_led(f"with {plural(players, 'player')}, ", text) for text in measured.warnings)


def near_misses(brief: Brief, results: Sequence[WantResult]) -> Iterator[str]:
    """Explain the misses that may be no fault of the board."""
    for want in brief.wants:
        misses = [result for result in results if result.want == want.text and not result.met]
        if misses and want.low == want.high != 0 and not step_of(want.measure, brief.turn_seconds):
            low, high = (f"{float(want.low) * share:.3g}" for share in (0.98, 1.02))
            yield reworded(
                f"{want.text} asks for that very number. Give a range, such as {want.measure}={low}..{high}.",
                f"the want {want.in_words} asks for that very number, which hardly any board has. Give a range.",
            )
            continue
        for miss in misses:
            if miss.games and is_finite(miss.after) and miss.after.low <= want.high and want.low <= miss.after.high:
                lead = f"with {plural(miss.players, 'player')}, the games cannot tell whether"
                yield reworded(
                    f"{lead} {want.text} holds: the interval lies partly within it. Widen the want.",
                    f"{lead} {want.in_words} holds, since the estimate is too near its limit. Widen the want.",
                )


def values_passed_over(space: Space) -> Iterator[str]:
    """The user asked for these to be tried, and so should hear why no board with one of them is offered."""
    for key, value, choice in space.listed_rules():
        with suppress(RulesetError, TooLargeError):
            if rules := space.rules(choice):
                before, after = (
                    dead_rules_of(Reachability(each, APPRAISED_TABLE)) for each in (space.editor.rules, rules)
                )
                for finding in (each for each in after if has_new_dead_rule(before, [each], {})):
                    why = "was passed over, since it leaves a rule that never fires."
                    yield reworded(
                        f"{key} = {spell(value)} {why} {finding.message}",
                        f"something that you gave the search to try {why} {statement_of(finding.message)}",
                    )


def more_jams(brief: Brief, before: Mapping[int, Measured], after: Mapping[int, Measured]) -> Iterator[str]:
    """Warn of a rise that the brief did not ask about, since jams can make a game short."""
    for players in () if "deadlock" in brief.measures else brief.players:
        old, new = (each[players].figures.get("deadlock") for each in (before, after))
        if old is not None and new is not None and exceeds(new, old):
            rise = f"the chance of a jam has risen from {_roughly(old)} to {_roughly(new)}"
            lead = f"with {plural(players, 'player')}, {rise}. A want on"
            yield reworded(f"{lead} deadlock would hold it down.", f"{lead} jams would hold it down.")


def _roughly(chance: Quantity) -> str:
    """A percentage with three digits, or with one if it is estimated."""
    percent = Decimal(f"{100 * chance.value:.{1 if chance.kind == 'ci99' else 3}g}")
    return f"{'about ' if chance.kind == 'ci99' else ''}{percent:f}%"


def new_lint_warnings(before: Sequence[Finding], after: Sequence[Finding]) -> Iterator[str]:
    known = {finding.code for finding in before} | {"deadlock"}
    for finding in after:
        if finding.severity == "warning" and finding.code not in known:
            yield reworded(f"lint has a new warning: {finding.message}", statement_of(finding.message))


def inherited_dead_rules(findings: Sequence[Finding]) -> Iterator[str]:
    """A board that is offered has no such rule but those of its original."""
    for finding in findings:
        if finding.code == DEAD_RULE:
            yield _led("The original has a rule that never fires, and this board still has it. ", finding.message)


def setback_too_long(brief: Brief, board: Ruleset) -> Iterator[str]:
    """Name the rule, since it may be one that the search does not change."""
    if limits := [want.high for want in brief.wants if want.measure == SETBACK]:
        found = setbacks(Reachability(board, brief.players[-1]))
        longest = max(found, key=lambda each: (each.squares, each.origin), default=None)
        if longest and longest.squares > min(limits):
            yield f"The longest setback is {longest}."


def setbacks_left_out(brief: Brief, board: Ruleset) -> Iterator[str]:
    """What may send a player back further than a want on the setback would seem to allow."""
    program = lower(board)
    others = ["counting back from the goal"] if program.has(CountBack) else []
    if brief.players[-1] > 1 and meetings_send_back(program):
        others.append("meeting another player")
    if others and SETBACK in brief.measures:
        yield f"The longest setback counts only jumps. On this board, {listing(others)} can send a player back too."


def _led(lead: str, message: str) -> str:
    return reworded(lead + message, lead + statement_of(message))
