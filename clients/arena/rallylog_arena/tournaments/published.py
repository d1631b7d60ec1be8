"""The files of an event's site, and reading them back."""

from html.parser import HTMLParser
from pathlib import Path

import msgspec

from rallylog_arena.tournaments.core.toolkit import Standings
from rallylog_client import Reason
from rallylog_replay import BadFile
from rallylog_replay.toolkit import read_text

INDEX, STANDINGS, ARCHIVES, PAGES = "index.html", "standings.json", "archives", "matches"
JOURNAL = "journal.jsonl"  # of a tournament that a server ran

_SITE_FORMAT = 2


def standings_file(standings: Standings) -> bytes:
    published = {"site_format": _SITE_FORMAT, **msgspec.to_builtins(standings)}
    return msgspec.json.format(msgspec.json.encode(published)) + b"\n"


def read_published(folder: Path) -> Standings:
    path = folder / STANDINGS
    if not path.is_file():
        raise BadFile(str(folder), None, f"It has no {STANDINGS}. `tournament review` writes one.")
    try:
        fields = msgspec.json.decode(read_text(path.read_bytes(), str(path)))
        if fields["site_format"] > _SITE_FORMAT:
            cause = "It was written by a newer rallylog. Upgrade rallylog to open it."
            raise BadFile(str(path), None, cause, Reason.NEWER_FORMAT)
        return msgspec.convert(fields, Standings)
    except (ValueError, LookupError, TypeError, RecursionError) as fault:
        cause = f"It is not as `tournament review` wrote it: {fault}"
        raise BadFile(str(path), None, cause) from None


class _TableReader(HTMLParser):
    """Collects the rank, name and points in each row of the standings."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: list[str] = []
        self._is_in_cell = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "td" and "data-audited" in dict(attrs):
            self.cells.append("")
            self._is_in_cell = True

    def handle_endtag(self, tag: str) -> None:
        if tag == "td":
            self._is_in_cell = False

    def handle_data(self, data: str) -> None:
        if self._is_in_cell:
            self.cells[-1] += data


def table_on_page(folder: Path) -> list[list[str]]:
    reader, path = _TableReader(), folder / INDEX
    reader.feed(read_text(path.read_bytes(), str(path)) if path.is_file() else "")
    return [reader.cells[start : start + 3] for start in range(0, len(reader.cells), 3)]
