"""What stays of a pruned match. The marker takes the place of its private record."""

from codecs import BOM_UTF8
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from rallylog_engine import Created, Reason, Refusal, Summary
from rallylog_engine.toolkit import ChangeKind
from rallylog_server.private import Private


class KeptChange(Struct, frozen=True):
    """A change as it is stored. Its summary lacks `created`, which is the same for all."""

    kind: ChangeKind
    time: datetime
    summary: dict[str, Any]

    @classmethod
    def of(cls, kind: ChangeKind, time: datetime, summary: Summary) -> "KeptChange":
        fields = msgspec.to_builtins(summary)
        del fields["created"]
        return cls(kind, time, fields)

    def summary_with(self, created: Created) -> Summary:
        return msgspec.convert({**self.summary, "created": created}, Summary)


class Marker(Struct, frozen=True):
    pruned_at: datetime
    summary: Summary
    changes: list[KeptChange]  # so that the feed can tell them without the log
    private: Private

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def decode(cls, data: bytes | None) -> "Marker | None":
        """Gives None for anything but a marker."""
        try:
            return msgspec.json.decode((data or b"").removeprefix(BOM_UTF8), type=cls)
        except ValueError:
            return None


class Pruned(Refusal):
    def __init__(self, marker: Marker, reason: Reason = Reason.NO_MATCH) -> None:
        super().__init__(
            reason,
            f"Match {marker.summary.match} is over ({marker.summary.result}), and was moved to a "
            f"backup on {marker.pruned_at:%Y-%m-%d}. The server's operator can bring it back with "
            "`rallylog restore DIR`.",
        )
        self.marker = marker
