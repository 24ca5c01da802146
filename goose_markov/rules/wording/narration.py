"""The rules as a player needs them: beside the board, on a square, and at the moment that one fires."""

from goose_markov.rules.language import phrases
from goose_markov.rules.language.model import Ruleset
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
    Rule,
    StopGeese,
    Trigger,
)
from goose_markov.rules.play.board import Board
from goose_markov.rules.play.meeting import PASSING, RELEASE
from goose_markov.rules.wording import describe
from goose_markov.support.text import plural, self_contained

_OPTIONAL_TOPICS = ("Entry stake", "Geese", "Opening throws")
"""A player need not be told that a game lacks these."""


def rules_of_play(rules: Ruleset) -> dict[str, str]:
    """The general rules by topic."""
    settings = describe.by_topic(rules)
    lacking = [topic for topic in _OPTIONAL_TOPICS if all(setting.is_default for setting in settings[topic])]
    return {topic: words for topic, words in describe.general_rules(rules).items() if topic not in lacking}


def squares_by_effect(rules: Ruleset) -> dict[str, list[int]]:
    """Each effect in full, with the squares that have it."""
    found: dict[str, list[int]] = {}
    for number in describe.special_squares(rules):
        found.setdefault(describe.square_effect(rules, number), []).append(number)
    return found


def names(rules: Ruleset) -> dict[int, str]:
    """The name of every square that has one. A goose without a name of its own has that of the geese."""
    named = dict.fromkeys(rules.geese.squares, rules.geese.name) | describe.square_names(rules)
    return {square: self_contained(name) for square, name in named.items()}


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
            return f"on {action.squares}" if action.squares > 0 else f"back {-action.squares}"
        case Advance():
            return "on by the throw" if action.throws > 0 else "back by the throw"
        case Miss():
            return f"miss {plural(action.turns, 'turn')}"
    return _CAPTIONS[type(action)]


_CAPTIONS: dict[type[Action], str] = {
    Again: "throw again",
    Draw: "draw",
    Hold: "held",
    HoldAlone: "held if alone",
    Hop: "",
    Out: "out",
    Release: "until passed",
    Return: "go back",
    StopGeese: "",
}


class Narrator:
    """Says why a move goes as it does."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._names = rules, names(rules)
        self._overshoot = describe.general_rules(rules)["Overshoot"]
        # By the key of the rule that each becomes.
        self._effects: dict[str, object] = {}
        for path, effects in (("opening.throws", rules.opening.throws), ("throws", rules.throws)):
            self._effects |= {f"{path}[{at}]": effect for at, effect in enumerate(effects)}
        for number, square in rules.squares.items():
            self._effects[f"squares.{number}"] = square
            self._effects |= {f"squares.{number}.draw[{at}]": effect for at, effect in enumerate(square.draw)}

    def fired(self, rule: Rule, square: int) -> str:
        """A sentence on a rule that fires while the mover is on this square."""
        effect = self._effects.get(rule.key)
        words = "; ".join(describe.effect_words(self._rules, effect)) if effect else ""
        place = f"{square}, {self._names[square]}" if square in self._names else str(square)
        match rule.trigger:
            case Trigger.THROW:
                kind = "An opening throw" if rule.key.startswith("opening") else "A special throw"
                return f"{kind}: {words or 'move as usual'}."
            case Trigger.NO_MOVE:
                return "A throw of 0 is no move."
            case Trigger.OVERSHOOT:
                return self._overshoot
            case Trigger.GOOSE:
                fee = [caption(action, self._rules.start) for action in rule.actions if isinstance(action, Pay)]
                return f"Lands on {place}: {'; '.join([*fee, describe.square_effect(self._rules, square)])}."
            case Trigger.LANDING:
                return f"Lands on {place}: {words}." if words else f"Lands on {place}."
            case Trigger.DRAW:
                return f"The draw: {words or 'nothing'}."
        raise NotImplementedError(f"no words for {rule}")


def meeting_sentences(board: Board) -> list[str]:
    """For each of a board's meetings, what the mover does. `{other}` stands for the player who is met."""
    sentences = []
    for at, (rule, sends) in enumerate(zip(board.meetings.rules, board.meetings.sends.tolist(), strict=True)):
        words = phrases.meeting(rule.meeting_kind, phrases.pushed_to(sends))
        sentences.append(f"{'Passes' if at == PASSING else 'Meets'} {{other}}: {words}.")
    sentences[RELEASE] = "Goes by {other}, who is freed."
    return sentences


def place_remarks(board: Board) -> dict[int, str]:
    """What to say of a player beside the square and any hold, for the places of which there is more to say."""
    return {
        at: f"misses {plural(place.misses, 'turn')}" for at, place in enumerate(board.places.states) if place.misses
    }
