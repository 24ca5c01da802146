"""From a shipped name, a path or a dict to one document, with everything that it extends merged in."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from goose_markov.errors import RulesetError
from goose_markov.rules.language.keys import keys_of
from goose_markov.rules.language.model import Ruleset
from goose_markov.rules.language.patch import (
    MAX_NESTING,
    Document,
    Table,
    as_toml,
    get,
    leaves,
    merged,
    nested,
    spell,
    split,
    touched,
)
from goose_markov.rules.language.values import is_whole
from goose_markov.rules.loading.jumps.recognising import refuse_jump_file, refuse_jump_list
from goose_markov.rules.loading.pictures import image_files, located
from goose_markov.rules.loading.schema import FORMAT, HEADER, READINGS, Checker, Faults
from goose_markov.support.decoding import decode
from goose_markov.support.text import shorten, suggest

MAX_BYTES = 2**20
MAX_EXTENDS = 20

_SHIPPED = Path(__file__).parent.with_name("shipped")

# A quote that is never closed still matches, so that no text is scanned twice. The parser then reports it.
_STRING_OR_COMMENT = re.compile(
    r"""
      "{3} (?: [^"\\]++ | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^']++ | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n]++ | \\. )*+ "?
    | ' [^'\n]*+ '?
    | \# [^\n]*+
    """,
    re.VERBOSE | re.DOTALL,
)
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_NESTING}}}")


def shipped_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _SHIPPED.glob("*.toml")))


def shipped_text(name: str, context: str = "") -> str:
    if name not in shipped_names():
        remedy = f"{suggest(name, shipped_names())} A file's path must hold a / or end in .toml."
        raise RulesetError(f"{context}no shipped ruleset is called '{shorten(name)}'. {remedy}")
    # Telling an encoding takes a tenth of a second, and this one is known.
    return (_SHIPPED / f"{name}.toml").read_text("utf-8")


def file_text(path: Path, label: str, context: str = "") -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RulesetError(f"{context}cannot read {label}: {reason}. Check the path.") from None
    return decoded_text(data, f"{context}{label}")


def decoded_text(data: bytes, label: str) -> str:
    if len(data) > MAX_BYTES:
        raise RulesetError(f"{label} is past the limit of 1 MB for a ruleset file.")
    try:
        return decode(data)
    except UnicodeError:
        remedy = "Save it as UTF-8, or if it is a spreadsheet, as CSV."
        raise RulesetError(f"{label} is not text in a known encoding. {remedy}") from None


def is_path(name: str) -> bool:
    return "/" in name or os.sep in name or name.lower().endswith(".toml")


def parse_toml(text: str, label: str) -> Table:
    """TOML, with its decimals exact."""
    try:
        # The parser takes quadratic time and memory on a long dotted key. With each string turned into a bare word,
        # such a key has one spelling, and nothing else looks like it.
        if _DEEP_KEY.search(_STRING_OR_COMMENT.sub("word", text)):
            raise RecursionError
        table: Table = as_toml(tomllib.loads(text, parse_float=Decimal))
    except tomllib.TOMLDecodeError as error:
        problem = str(error).replace("end of document", f"line {len(text.rstrip().splitlines())}, the last")
        raise RulesetError(f"{label}: not valid TOML: {problem}. Correct that line.") from None
    except (RecursionError, RulesetError):
        raise RulesetError(f"{label}: nested past the limit of {MAX_NESTING} levels. Flatten it.") from None
    except (ValueError, ArithmeticError):
        raise RulesetError(f"{label}: a number is past the limit of 100 digits. Shorten it.") from None
    return table


def comments_in(text: str) -> list[str]:
    """The comments of valid TOML, each with its #."""
    return [found.rstrip() for found in _STRING_OR_COMMENT.findall(text) if found.startswith("#")]


def read_document(
    source: str | Path | Mapping[str, Any], faults: Faults, label: str = "ruleset", images: str | None = None
) -> Document:
    """The document that `source` stands for. Faults that leave the rest readable go to `faults`.

    A file's images lie beside it. A dict may name images only if it is given their folder as `images`.
    """
    if isinstance(source, Mapping):
        return _extended(as_toml(source), label, Path(), images, {}, faults)
    return _read_file(source, Path(), {}, faults, "")


def check_unset(keys: Any, table: Table, origin: str, faults: Faults) -> None:
    """Removing a key that is not there is a slip of the pen, not a request to do nothing."""
    for dotted in keys:
        key = split(dotted)
        if get(table, key) is None:
            known = next(at for at in reversed(range(len(key))) if isinstance(get(table, key[:at]), dict))
            remedy = suggest(key[known], get(table, key[:known]))
            faults.add(origin, ("unset",), dotted, f"the ruleset has no such key. {remedy}")


def overwritten_readings(readings: Table, before: Table, after: Table) -> frozenset[str]:
    """The readings that decide a key whose value differs between two tables. What only describes a ruleset is none.

    A choice that differs between them too was written for the new table, as when it has moved with its square.
    """
    changed = _changed(before, after) - {name for name, key in keys_of(Ruleset).items() if key.inherited != "yes"}
    return frozenset(
        name
        for name, reading in readings.items()
        for choice, patch in reading.get("choices", {}).items()
        if get(before, ("readings", name, "choices", choice)) == get(after, ("readings", name, "choices", choice))
        if (changed & patch.keys() or patch.get("unset")) and None not in patch.get("unset", ())
        if any(key[0] in changed and get(before, key) != get(after, key) for key in touched(patch) if key)
    )


def _changed(before: Table, after: Table) -> set[str]:
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def _read_file(name: str | Path, folder: Path, heirs: dict[str, str], faults: Faults, context: str) -> Document:
    if isinstance(name, Path) or is_path(name):
        path = folder / os.path.expanduser(name)
        label = str(path) if context else str(name)
        text, images = file_text(path, label, context), str(path.parent.absolute())
        refuse_jump_list(text, label)
    else:
        if not context and name not in shipped_names():  # not for `extends`, since a posted one must not probe files
            refuse_jump_file(name)
        path, label = _SHIPPED / f"{name}.toml", name
        text, images = shipped_text(name, context), None
    table = parse_toml(text, label)
    identity = os.path.realpath(path)
    if identity in heirs:
        raise RulesetError(f"{context}this makes a cycle: {' -> '.join([*heirs.values(), label])}. Remove one link.")
    if len(heirs) > MAX_EXTENDS:
        raise RulesetError(f"{context}extends is past the limit of {MAX_EXTENDS} deep. Merge some of the files.")
    document = _extended(table, label, path.parent, images, {**heirs, identity: label}, faults)
    return replace(document, files=(*document.files, identity), texts=(*document.texts, text))


def _extended(
    table: Table, label: str, folder: Path, images: str | None, heirs: dict[str, str], faults: Faults
) -> Document:
    """`folder` is where `extends` looks, and `images` is where the table's own pictures lie, if it may name any."""
    _check_format(table.get("format", FORMAT), label)
    own = Document(label)
    header = Checker(own, faults).read({name: table[name] for name in HEADER if name in table}, HEADER)
    if "extends" in table and "extends" not in header:
        faults.raise_any()
    parent = own
    if "extends" in header:
        context = f"{label}: extends = {shorten(spell(header['extends']))}: "
        parent = _read_file(header["extends"], folder, heirs, faults, context)
        title = parent.table.get("title")
        parent = replace(parent, label=label, based_on=title if isinstance(title, str) else parent.label)
    unset = [key for key in header.get("unset", ()) if key is not None]
    check_unset(unset, parent.table, label, faults)
    patch = located({name: value for name, value in table.items() if name not in HEADER}, images)
    document = parent.patched({"unset": unset}, label)
    document = _inheriting(document, patch, label) if "extends" in header else document.patched(patch, label)
    inherited = Checker(parent, faults).read(parent.table.get("readings", {}), READINGS, ("readings",)) or {}
    stale = parent.outdated | overwritten_readings(inherited, parent.table, document.table)
    outdated = frozenset(name for name in stale if get(table, ("readings", name, "default")) is None)
    files = (*document.files, *(file.path for file in image_files(patch).values()))
    return replace(document, outdated=outdated, files=files, folder=images)


def _inheriting(parent: Document, patch: Table, label: str) -> Document:
    """A file's patch on what it extends. The other's source is not its own, and the other's gaps are its gaps too."""
    keys = keys_of(Ruleset)
    patch = {**patch, "unset": [name for name, key in keys.items() if key.inherited == "no"]}
    for name in (
        name for name, key in keys.items() if key.inherited == "added to" and isinstance(patch.get(name), list)
    ):
        added = patch[name]
        # An inherited reading may replace the list, as when it closes a gap. That must not drop this file's entries.
        for path, before in leaves(parent.table):
            is_in_choice = len(path) == 5 and path[::2] == ("readings", "choices", name)
            if (path == (name,) or is_in_choice) and isinstance(before, list):
                patch = merged(patch, nested(path, [*before, *added]))
    return parent.patched(patch, label)


def _check_format(version: Any, label: str) -> None:
    if is_whole(version) and version > FORMAT:
        problem = f"this is a newer format than this version reads (format {FORMAT}). Upgrade goose-markov."
    elif not is_whole(version) or version < 1:
        problem = f"not a version of the format. Write format = {FORMAT}."
    else:
        return
    raise RulesetError(f"{label}: format = {shorten(spell(version))}: {problem}")
