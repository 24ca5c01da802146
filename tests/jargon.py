"""What no reader of a page should meet, and the text of a page that a reader can meet."""

import re
from html.parser import HTMLParser

import goose_markov as gm

SPECIALISTS = "For specialists"
"""The title of the one closed section, at the very end of a report, that may hold all of this."""

_OUR_WORDS = (
    "deadlock(s|ed)?|rulesets?|overshoots?|mover|antes?|idle|comebacks?|basis|bounded|tolerance|solvers?|seeds?|"
    "hash|fingerprint|quantiles?|simulat(ed|ions?)|guided|markov|transitions|overrid(e|es|den)|json|csv|toml|files?|"
    "traceback|infinite|undefined|nan|the mean|mean (turns|length|pot|winnings)"
)
_PATTERNS = {
    "a flag": r"(?<![\w-])--[a-z][a-z-]+",
    "a key": r"\b[a-z]+_[a-z_]+\b|\b(squares|geese|meeting|opening|readings)\.\w+|\bthrows\[\d",
    "a setting": r"[\w-]+ ?= ?[\w\"'{\[]|\w@\w",
    "a file": r"\.(toml|html|md|py)\b|(?<![\w/])\.?/\w+/\w+",
    "an id": "|".join(name for name in gm.rulesets() if "-" in name) + r"|\b(laurie|piferrer|leela|ganzenbord|kata)\b",
    "a hash": r"\b(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{10,}\b",
    "an exponent": r"\de[-+−]?\d",
    "a raw error": r"->|\wError\b",
    "one of our words": rf"(?i)\b({_OUR_WORDS})\b",
}
_CITATIONS = "|".join([r"https?://\S+", *(re.escape(gm.load(name).source) for name in gm.rulesets()), r"\w+\.mcrl2"])


def jargon_in(text):
    """Each piece of jargon, with its kind and the words around it. What a board cites does not count."""
    text = re.sub(_CITATIONS, "", text)
    return [
        f"{kind}: {text[max(found.start() - 30, 0) : found.end() + 30]!r}"
        for kind, pattern in _PATTERNS.items()
        for found in re.finditer(pattern, text)
    ]


def visible_text(html):
    """The text with every fold opened but the specialists', and with the text alternatives of pictures."""
    reader = _Reader()
    reader.feed(html.partition(f"<summary>{SPECIALISTS}")[0])
    return "\n".join(reader.lines)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.lines = []

    def handle_starttag(self, tag, attributes):
        self.lines += [value for name, value in attributes if name in ("alt", "aria-label", "title") and value]

    def handle_data(self, data):
        if data.strip() and not self.cdata_elem:
            self.lines.append(data.strip())
