"""Reading and changing the store's cells as typed values."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import msgspec

from rallylog_engine import Unavailable
from rallylog_server.stores.store import CELLS_AT_ONCE, Shelf, Store

T = TypeVar("T")


def decoded(data: bytes, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(data, type=kind) if data else None
    except ValueError:
        raise Unavailable("The catalogue is damaged. `rallylog reindex` builds it again.") from None


class Cells:
    """Some cells of one shelf as they were read, and what has been put into them since."""

    def __init__(self, store: Store, shelf: Shelf, *, durable: bool = False) -> None:
        self.changed: dict[str, bytes] = {}
        self._store = store
        self._shelf: Shelf = shelf
        self._durable = durable
        self._values: dict[str, bytes] = {}

    async def load(self, names: Iterable[str]) -> "Cells":
        missing = [name for name in dict.fromkeys(names) if name not in self._values]
        for start in range(0, len(missing), CELLS_AT_ONCE):
            await self._load(missing[start : start + CELLS_AT_ONCE])
        return self

    def data(self, name: str) -> bytes:
        return self._values[name]

    def get(self, name: str, kind: type[T]) -> T | None:
        return decoded(self._values[name], kind)

    def put(self, name: str, value: object) -> None:
        self.put_data(name, b"" if value is None else msgspec.json.encode(value))

    def put_data(self, name: str, data: bytes) -> None:
        if self._values.get(name) != data:
            self._values[name] = self.changed[name] = data

    async def _load(self, names: Sequence[str]) -> None:
        values = await self._store.cells(self._shelf, names, durable=self._durable)
        self._values.update(zip(names, values, strict=True))


def row_cell(match: str) -> str:
    return f"row:{match}"


def rallies_cell(match: str) -> str:
    return f"rallies:{match}"


def journal_cell(journal_id: str) -> str:
    return f"journal:{journal_id}"


def review_cell(match: str) -> str:
    return f"review:{match}"
