"""A match's private record: stored with its first event, outside the chain, and never sent."""

from codecs import BOM_UTF8

import msgspec
from msgspec import Struct

from rallylog_engine import DamagedLog, Seed
from rallylog_engine.toolkit import FORMAT, check_format


class _Versioned(Struct):
    format: int


class Private(Struct, frozen=True, forbid_unknown_fields=True):
    listed_as: str  # its item in the store's index
    seed: Seed | None = None  # an imported archive has none
    invites: dict[str, str] = {}  # seat: the code's hash
    fingerprint: str = ""  # of the request that created it
    format: int = FORMAT

    @property
    def imported(self) -> bool:
        return self.seed is None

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
