"""Telling a list of jumps from a ruleset, so that whoever gives one in place of the other is pointed to `new`."""

import os
import re
import shlex
from contextlib import suppress

from goose_markov.errors import RulesetError
from goose_markov.rules.language.keys import keys_of
from goose_markov.rules.language.model import Ruleset
from goose_markov.support.decoding import decode

_KEYS = {"format", "extends", "readings", *keys_of(Ruleset)} - {"goal", "start"}
"""A list may give those two as well."""
_RULESET_KEY = re.compile(rf"""^[ \t\[]*+["']?(?:{"|".join(_KEYS)})["']?[ \t]*+[=.\]]""", re.M)
_MAX_BYTES = 2**20


def is_jump_list(text: str) -> bool:
    """Whether the text has no key of a ruleset, and more jumps than faults."""
    if _RULESET_KEY.search(text):
        return False
    from goose_markov.rules.loading.jumps.reading import read_jumps  # only now, since nearly every text is a ruleset

    found = read_jumps(text)
    return len(found.jumps) > len(found.faults)


def refuse_jump_list(text: str, label: str) -> None:
    if is_jump_list(text):
        raise RulesetError(
            f"{label} is a list of jumps, not a ruleset. Make a board of it, with its last square in place of N: "
            f"goose-markov new --goal N --jumps {shlex.quote(label)} --out board.toml, or in Python, gm.new."
        )


def refuse_jump_file(name: str) -> None:
    """For a name that is no shipped board's, and has no / to mark it as a path."""
    if os.path.isfile(name):
        with suppress(OSError, UnicodeError), open(name, "rb") as stream:
            refuse_jump_list(decode(stream.read(_MAX_BYTES)), name)
