"""A match's private record: stored with its first event, outside the chain, and never sent."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import DamagedLog, Match, Seed, Summary
from rallylog_engine.toolkit import FORMAT, check_format, summary_of

OPEN = "open"


class _Versioned(Struct):
    format: int


class Private(Struct, frozen=True, forbid_unknown_fields=True):
    listed_as: str  # its item in the store's index
    seed: Seed | None = None  # an imported archive has none
    invites: dict[str, str] = {}  # seat: the code's hash, or OPEN
    fingerprint: str = ""  # of the request that created it
    format: int = FORMAT

    @property
    def imported(self) -> bool:
        return self.seed is None

    def open_seats(self, free_seats: Iterable[str]) -> tuple[str, ...]:
        return tuple(seat for seat in free_seats if self.invites.get(seat) == OPEN)

    def summary_of(self, match: Match, ended: datetime | None) -> Summary:
        summary = summary_of(match, self.imported, ended)
        if match.result or not summary.free_seats:
            return summary
        return replace(summary, open_seats=self.open_seats(summary.free_seats))

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def decode(cls, data: bytes | None) -> "Private":
        data = (data or b"").removeprefix(BOM_UTF8)
        try:
            check_format(msgspec.json.decode(data, type=_Versioned).format)
            return msgspec.json.decode(data, type=cls)
        except ValueError:
            raise DamagedLog(1, "Its private record is missing or unreadable.") from None
