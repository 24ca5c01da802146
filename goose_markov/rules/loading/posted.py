"""A ruleset that arrives as text from someone who may not name files."""

import os
from collections.abc import Collection
from dataclasses import replace

from goose_markov.errors import RulesetError
from goose_markov.rules.language.patch import Document, spell
from goose_markov.rules.loading.documents import MAX_BYTES, is_path, parse_toml, read_document
from goose_markov.rules.loading.schema import Faults
from goose_markov.support.text import shorten


def read_posted(
    text: str, label: str, folder: str | None, allowed: Collection[str], *, is_from_file: bool = False
) -> Document:
    """The document of `text`, which `load` accepts.

    It may extend a shipped ruleset, or one of the absolute paths `allowed`, named as seen from `folder`. The path is
    judged by its letters alone, so that a refusal does not even tell whether a file exists. It may name the
    images in `folder` only if it `is_from_file`.
    """
    if len(text.encode()) > MAX_BYTES:
        raise RulesetError(f"{label} is past the limit of 1 MB for a ruleset file.")
    table = parse_toml(text, label)
    parent = table.get("extends")
    if isinstance(parent, str) and is_path(parent):
        path = os.path.normpath(os.path.join(folder or "", _at_home(parent)))
        if path not in allowed:
            raise RulesetError(
                f"{label}: extends = {shorten(spell(parent))}: the workbench reads only shipped boards and the files "
                "that it was started with. Name a shipped board, or start it as goose-markov serve FILE."
            )
        table["extends"] = path
    faults = Faults()
    document = read_document(table, faults, label, images=folder if is_from_file else None)
    faults.raise_any()
    return replace(document, texts=(*document.texts, text))


def _at_home(path: str) -> str:
    """`~/` expanded. `~name/` is left, since that would look up a user."""
    return os.path.expanduser("~") + path[1:] if path.startswith("~/") else path
