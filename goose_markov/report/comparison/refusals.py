"""Why a board cannot be played, for a reader. The whole message names keys, and stands in the part for specialists."""

import re

from goose_markov.errors import GooseError
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.play.loops import refusable_walks
from goose_markov.rules.play.lowering import lower
from goose_markov.support.text import listing

_MOST_SQUARES = 5


def why_unplayable(unchecked: Ruleset | None, message: str) -> str:
    """A clause to follow "because". `unchecked` is None if the rules are at fault before any throw is tried."""
    if unchecked is None:
        squares = sorted({int(number) for number in re.findall(r": squares\.(\d+)", message)})[:_MOST_SQUARES]
        place = f" at square{'s' if squares[1:] else ''} {listing(squares)}" if squares else ""
        return f"its rules have a fault{place}"
    try:
        walk = next(refusable_walks(unchecked), None)
    except GooseError:
        return "one throw can set off too many rules to follow"
    if walk is None:
        return "its rules cannot be followed from the position in which the game begins"
    origin = "the start" if walk.origin == lower(unchecked).start else f"square {walk.origin}"
    again = f", but comes back to square {walk.loop[0]} again and again" if walk.loop else ""
    return f"a player who throws {walk.throw} from {origin} never comes to rest{again}"
