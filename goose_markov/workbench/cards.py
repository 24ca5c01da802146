"""The title and the picture by which a draft is listed. A worker finds them, once for each version of a board."""

import hashlib
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from goose_markov.errors import GooseError
from goose_markov.support.files import write_text
from goose_markov.version import __version__
from goose_markov.workbench.messages import PostedBoard, Task
from goose_markov.workbench.pool import TaskPool


class Card(BaseModel):
    title: str
    goal: int | None = None
    marks: list[str | None] | None = None
    """For its thumbnail. A board with a fault has none."""
    has_fault: bool = False
    is_jump_list: bool = False


_STORED = TypeAdapter(dict[str, Card])


class Cards:
    """The cards are cached in one file beside the drafts. Losing it costs only the time to make them again."""

    def __init__(self, folder: Path, pool: TaskPool) -> None:
        self._path, self._pool = folder / "cards.cache", pool
        self._stored: dict[str, Card] = {}
        with suppress(OSError, ValidationError):
            self._stored = _STORED.validate_json(self._path.read_bytes())
        self._known = dict(self._stored)

    def known(self, board: PostedBoard) -> Card | None:
        return self._known.get(_digest(board))

    async def of(self, board: PostedBoard) -> Card:
        """If the worker fails, the board goes by the name of its file, and is tried again next time."""
        if card := self.known(board):
            return card
        card = Card(title=board.name.removesuffix(".toml"))
        with suppress(GooseError):
            async for event in self._pool.run(Task(name="card", board=board)):
                if "card" in event:
                    card = self._known[_digest(board)] = Card.model_validate(event["card"])
        return card

    async def of_all(self, boards: list[PostedBoard]) -> list[Card]:
        """The cards of all the drafts that there are. No other is kept, so a discarded board leaves nothing behind."""
        cards = [await self.of(board) for board in boards]
        self._known = {digest: self._known[digest] for digest in map(_digest, boards) if digest in self._known}
        if self._known != self._stored:
            with suppress(GooseError):
                write_text(self._path, _STORED.dump_json(self._known).decode(), private=True)
                self._stored = dict(self._known)
        return cards


def _digest(board: PostedBoard) -> str:
    """The files that the server was started with matter only to a board that extends one."""
    unused = {"original"} if "extends" in board.text else {"original", "allowed"}
    return hashlib.sha256(f"{__version__} {board.model_dump_json(exclude=unused)}".encode()).hexdigest()
