"""The rules as a player needs them: beside the board, and on a square."""

from goose_markov.rules.language.program import (
    Action,
    Advance,
    Again,
    Draw,
    Hold,
    HoldAlone,
    Hop,
    Jump,
    Miss,
    Out,
    Pay,
    Release,
    Return,
    StopGeese,
)
from goose_markov.rules.play.board import Board
from goose_markov.support.text import plural


def caption(action: Action, start: int) -> str:
    """The few words that fit on a square. A goose's symbol speaks for itself."""
    match action:
        case Pay(payer="mover"):
            return f"pay each {action.amount}" if action.payee == "others" else f"pay {action.amount}"
        case Pay():
            return f"take {action.amount} from each" if action.payer == "others" else f"take {action.amount}"
        case Jump():
            return "to the start" if action.target == start else f"to {action.target}"
        case Advance(throws=0):
            return f"forward {action.squares}" if action.squares > 0 else f"back {-action.squares}"
        case Advance():
            return "forward by the throw" if action.throws > 0 else "back by the throw"
        case Miss():
            return f"miss {plural(action.turns, 'turn')}"
    return _CAPTIONS[type(action)]


_CAPTIONS: dict[type[Action], str] = {
    Again: "throw again",
    Draw: "chance",
    Hold: "held",
    HoldAlone: "held if alone",
    Hop: "",
    Out: "out",
    Release: "freed if passed",
    Return: "back where you were",
    StopGeese: "",
}


def turns_to_miss(board: Board) -> dict[int, int]:
    """By place, for those that have any."""
    return {at: place.misses for at, place in enumerate(board.places.states) if place.misses}
