"""What the survey says of one board: its name, and what its rules and readings do to its length and its jams."""

from goose_markov.report import numbers
from goose_markov.results.analysis import Analysis
from goose_markov.results.quantity import Quantity, exceeds, is_zero
from goose_markov.rules.loading.catalogue import UNDATED
from goose_markov.rules.play.lowering import lower
from survey.study import ChangedBoard, SurveyedBoard

GAPS_MARK = "†"


def name(board: SurveyedBoard) -> str:
    """The board's name, with a mark if its file has gaps."""
    return board.name + GAPS_MARK if board.rules.gaps else board.name


def date(board: SurveyedBoard) -> str:
    return board.rules.date or UNDATED


def dated_name(board: SurveyedBoard) -> str:
    known = board.rules.date
    return f"{name(board)} ({known})" if known and known not in board.name else name(board)


def won_turns(result: Analysis) -> Quantity:
    """The mean turns of the games that are won. Jams are left out, since they end a game without a finish."""
    return (result.length_given_win or result.length).turns


def jams(result: Analysis) -> bool:
    return not is_zero(result.deadlock)


def runs_past_goal(board: SurveyedBoard) -> bool:
    """Whether the track goes past the goal. One rule may then take several squares, so none can be taken out alone."""
    program = lower(board.rules)
    return program.track_end > program.goal


def slowest_rules(board: SurveyedBoard) -> list[ChangedBoard]:
    """The rule whose removal shortens the game most, and any that tie with it. It is empty if no removal does."""
    shorter = [each for each in board.without if exceeds(won_turns(board.result), won_turns(each.result))]
    if runs_past_goal(board) or not shorter:
        return []
    least = min((won_turns(each.result) for each in shorter), key=float)
    return [each for each in shorter if not exceeds(won_turns(each.result), least)]


def jam_cures(board: SurveyedBoard) -> list[ChangedBoard]:
    """The rules whose removal, one at a time, stops the board from jamming."""
    return [each for each in board.without if jams(board.result) and not jams(each.result)]


def jam_doubts(board: SurveyedBoard) -> list[ChangedBoard]:
    """The readings that decide whether the board can jam."""
    return [each for each in board.readings if jams(each.result) != jams(board.result)]


def range_of_readings(board: SurveyedBoard) -> str:
    turns = sorted(
        (won_turns(result) for result in (board.result, *(each.result for each in board.readings))), key=float
    )
    return " to ".join(dict.fromkeys(numbers.length(each) for each in (turns[0], turns[-1])))
