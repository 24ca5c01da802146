"""What a draft is called: its title, and the name of its file."""

import re
from contextlib import suppress

from goose_markov.errors import GooseError
from goose_markov.rules.loading.documents import parse_toml

_LONGEST_NAME = 60
_TITLE_LINE = re.compile(r"^[ \t]*+title[ \t]*+=.*", re.MULTILINE)


def file_name(name: str) -> str:
    """A name that is harmless in a header, an address and a shell."""
    stem = re.sub(r"[^\w-]+", "-", re.sub(r"(?i)\.toml$", "", name)).strip("-")
    return f"{stem[:_LONGEST_NAME] or 'board'}.toml"


def written_title(text: str) -> str | None:
    """The title in a ruleset's own text, even if other lines are no valid TOML. This parses, so it is for workers."""
    for readable in (text, *_TITLE_LINE.findall(text)[:1]):
        with suppress(GooseError):
            title = parse_toml(readable, "").get("title")
            return title if isinstance(title, str) and title.strip() else None
    return None
