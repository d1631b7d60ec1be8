"""Frames made small. `scripts/steps.js` unpacks them.

A frame is stored as what changed since the one before. Most changes come again and again, so each
is written once, in a table, and a frame is a list of places in that table. It is then zipped.
"""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import msgspec


class Packer:
    def __init__(self) -> None:
        self.changes: list[tuple[str, Any]] = []  # `scene.ball`, and its new value
        self._places: dict[str, int] = {}

    def pack(self, frames: Sequence[object], before: object | None = None) -> list[list[int]]:
        """`before` is the frame that the first one follows, if there is one."""
        plain: list[dict[str, Any]] = msgspec.to_builtins([before or {}, *frames])
        return [[self._place(change) for change in _changes(*pair)] for pair in pairwise(plain)]

    def _place(self, change: tuple[str, Any]) -> int:
        place = self._places.setdefault(json.dumps(change), len(self.changes))
        if place == len(self.changes):
            self.changes.append(change)
        return place


def zipped(data: bytes) -> str:
    """Gives the data in gzip and base64. It has no time in it, so a page is the same each time."""
    return base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()


def zipped_json(value: object) -> str:
    return zipped(json.dumps(value, separators=(",", ":")).encode())


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Gives each changed member's path and new value. One that has gone becomes null."""
    for key in old | new:
        was, now = old.get(key), new.get(key)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from ((f"{key}.{path}", value) for path, value in _changes(was, now))
        elif was != now:
            yield key, now
