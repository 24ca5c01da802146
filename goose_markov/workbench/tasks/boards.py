"""Reading a posted board into its document and its rules. Every task reads boards through this module."""

from goose_markov.errors import Fault, GooseError, RulesetError
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.patch import Document
from goose_markov.rules.loading.loader import load
from goose_markov.rules.loading.posted import read_posted
from goose_markov.workbench.messages import PostedBoard
from goose_markov.workbench.naming import file_name, written_title


def document_of(source: PostedBoard, text: str | None = None) -> Document:
    """The board's document. If `text` is given, it is read in place of the board's own text."""
    text = source.text if text is None else text
    return read_posted(text, source.name, source.folder, source.allowed, is_from_file=source.is_from_file)


def rules_of(source: PostedBoard, called: str = "this board") -> Ruleset:
    """The board's rules. A shipped board that was edited is retitled, so that it cannot pass for the historical one."""
    try:
        return load(_retitled(source), readings=source.readings)
    except RulesetError as error:
        first = error.faults[0]
        why = ". Its Edit tab shows why." if isinstance(first, Fault) else f": {first.removeprefix(f'{source.name}: ')}"
        raise GooseError(f"{called} cannot be played yet{why}") from None


def _retitled(source: PostedBoard) -> Document:
    document = document_of(source)
    if source.is_shipped:
        shipped = document_of(source, source.original).table
        if document.table != shipped and document.table.get("title") == shipped["title"]:
            document = document.patched({"title": f"Variant of {shipped['title']}"}, source.name)
    return document


def stem(source: PostedBoard) -> str:
    """What a download is called: as the file that was opened, until the board is given another title."""
    title = written_title(source.text)
    name = file_name(title) if title and title != written_title(source.original) else source.name
    return name.removesuffix(".toml")
