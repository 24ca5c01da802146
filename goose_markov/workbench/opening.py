"""Where a draft comes from: the command line, the catalogue, or what the browser sends."""

import os
from dataclasses import dataclass
from pathlib import Path

from goose_markov.errors import GooseError
from goose_markov.rules.loading.documents import (
    decoded_text,
    file_text,
    is_path,
    parse_toml,
    shipped_names,
    shipped_text,
)
from goose_markov.rules.loading.jumps.recognising import refuse_jump_file, refuse_jump_list
from goose_markov.rules.loading.loader import split_readings
from goose_markov.support.text import one_line, shorten
from goose_markov.workbench.drafts import Draft, Drafts, Remains
from goose_markov.workbench.messages import DraftName, Version
from goose_markov.workbench.naming import file_name


@dataclass(frozen=True)
class CommandLineBoard:
    """The board that `serve` was started with, if any. `draft` is the id of its draft."""

    draft: str | None = None
    files: tuple[str, ...] = ()
    """The absolute path of the file, and then of each that it extends. The page can make the server read no others."""

    @property
    def folder(self) -> str | None:
        return os.path.dirname(self.files[0]) if self.files else None


def open_given(ruleset: str | None, drafts: Drafts) -> CommandLineBoard:
    """Open a ruleset, even one with faults. Its latest draft is reused, unless its file has changed since."""
    if ruleset is None:
        return CommandLineBoard()
    name, readings = split_readings(ruleset)
    if is_path(name):
        origin = os.path.abspath(os.path.expanduser(name))
        text, paths = file_text(Path(origin), origin), _with_ancestors(origin)
        refuse_jump_list(text, name)
    else:
        if name not in shipped_names():
            refuse_jump_file(name)
        origin, text, paths = name, shipped_text(name), ()
    version = Version(text=text, readings=readings)
    draft = next((each for each in drafts.all() if (each.origin, each.original) == (origin, version)), None)
    draft = draft or new_draft(os.path.basename(origin), version, CommandLineBoard(files=paths).folder, origin)
    return CommandLineBoard(drafts.save(draft).id, paths)


def from_catalogue(name: str, drafts: Drafts, given: CommandLineBoard) -> Draft:
    """A draft of the board as it is shipped. An earlier draft is reused only if it was never changed."""
    version = Version(text=shipped_text(name))
    untouched = (each for each in drafts.all() if each.origin == name and not (each.past or each.future))
    draft = next((each for each in untouched if each.version == version), None) or new_draft(name, version, None, name)
    draft.folder = given.folder
    return draft


def from_upload(name: str, data: bytes, given: CommandLineBoard) -> Draft:
    return new_draft(name, Version(text=decoded_text(data, shorten(one_line(name)) or "the file")), given.folder)


def from_remains(remains: Remains, given: CommandLineBoard) -> Draft:
    """A draft that stands for a damaged one in the list of boards."""
    return new_draft(remains.name, remains.versions[-1] if remains.versions else Version(text=""), given.folder)


def stand_in(naming: DraftName, version: Version, given: CommandLineBoard) -> Draft:
    """Make a replacement for a draft that a page still shows, though its file has gone."""
    if naming.origin is None or naming.origin not in shipped_names():
        return new_draft(naming.name, version, given.folder)
    return new_draft(naming.name, Version(text=shipped_text(naming.origin)), given.folder, naming.origin)


def new_draft(name: str, version: Version, folder: str | None, origin: str | None = None) -> Draft:
    if origin in shipped_names():
        name = f"my-{origin}"  # to tell it from the shipped board in a comparison
    return Draft(name=file_name(name), origin=origin, folder=folder, original=version, version=version)


def _with_ancestors(path: str) -> tuple[str, ...]:
    """The paths of a file and those that it extends, as `read_posted` spells them. The page will show any fault."""
    found: list[str] = []
    while path not in found:
        found.append(path)
        try:
            parent = parse_toml(file_text(Path(path), path), path).get("extends")
        except GooseError:
            break
        if isinstance(parent, str) and is_path(parent):
            path = os.path.normpath(os.path.join(os.path.dirname(path), os.path.expanduser(parent)))
    return tuple(found)
