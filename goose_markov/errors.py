"""The errors that a user can cause, and the one warning."""

from collections.abc import Iterable


class GooseError(Exception):
    """Bad input or an impossible request. The message says what is wrong and what to do."""


class Fault(str):
    """The message for a fault in one key of a ruleset, with what a form needs to show it beside that key's field."""

    key: tuple[str, ...] = ()
    value: object = None
    in_form: str = ""
    """The problem and its remedy, in words that name no key and no file."""
    falls_off: bool = False
    """Whether the value names a square that the board does not have, as it may after the board was shortened."""

    @classmethod
    def of(cls, message: str, key: tuple[str, ...], value: object, in_form: str, *, falls_off: bool = False) -> "Fault":
        fault = cls(message)
        fault.key, fault.value, fault.in_form, fault.falls_off = key, value, in_form, falls_off
        return fault


class RulesetError(GooseError):
    """A ruleset is refused. `faults` lists every fault found, each with its place."""

    def __init__(self, faults: str | Iterable[str]) -> None:
        self.faults = (faults,) if isinstance(faults, str) else tuple(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return self.faults[0]
        return "\n  ".join([f"the ruleset has {len(self.faults)} faults:", *self.faults])


class TooLargeError(GooseError):
    """The job is out of reach for the method asked for. The message names what would work."""


class GooseWarning(UserWarning):
    """A result is weaker than was asked for, as its `warnings` say too; or a file's encoding had to be guessed."""
