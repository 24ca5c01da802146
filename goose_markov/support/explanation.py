"""Warnings and errors that read well both on a page and in a terminal."""

from goose_markov.errors import RulesetError


class Explanation(str):
    """A message in two parts. As a string it is the whole of it, which the terminal, JSON and the library give.

    statement: what has happened, and what anybody can do about it. A page shows this alone, so it names no flag, key,
        file or method of ours.
    for_terminal: the technical cause, and the remedies that need a command line.
    """

    statement: str

    def __new__(cls, statement: str, for_terminal: str = "") -> "Explanation":
        whole = super().__new__(cls, f"{statement} {for_terminal}".strip())
        whole.statement = statement
        return whole


def reworded(whole: str, statement: str) -> Explanation:
    """A message that a page words otherwise, such as one that names a rule where the terminal names its keys."""
    message = Explanation(whole)
    message.statement = statement
    return message


def headed(message: str, label: str, name: str = "") -> Explanation:
    """The message under a heading: a `label` such as a file's name in the terminal, and a `name` or none on a page."""
    return reworded(f"{label}: {message}", f"{name}: {statement_of(message)}" if name else statement_of(message))


def message_of(error: BaseException) -> str:
    """`str(error)`, except that an Explanation keeps its parts."""
    parts = error.faults if isinstance(error, RulesetError) else error.args
    return parts[0] if len(parts) == 1 and isinstance(parts[0], Explanation) else str(error)


def statement_of(message: str | Exception) -> str:
    """What a page shows of a warning or an error. One that is no Explanation is all statement."""
    text = message_of(message) if isinstance(message, Exception) else message
    return text.statement if isinstance(text, Explanation) else text
