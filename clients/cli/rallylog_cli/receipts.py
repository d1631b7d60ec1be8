"""The hashes that servers have answered with, kept so that an audit can hold them to it.

A match's file only grows: if a later answer replaced an earlier one, merely looking at a
rewritten log would make it pass. Keep none of an imported archive, since anyone can make one up
under a real match's id.
"""

import re
from pathlib import Path

from rallylog_cli import home, terminal
from rallylog_engine import Summary, View
from rallylog_engine.toolkit import MATCH_ID
from rallylog_replay import Archive, Receipt

_LINE = re.compile(r"^([0-9]{1,9}) ([0-9a-f]{64})( exported)?$", re.MULTILINE)


def _path(match: str) -> Path:
    return home.folder() / "receipts" / match


def _text(match: str) -> str:
    if MATCH_ID.fullmatch(match) and _path(match).is_file():
        return _path(match).read_text(errors="replace")
    return ""


def matches() -> list[str]:
    """Lists the ids of the matches that have receipts."""
    paths = (home.folder() / "receipts").glob("*")
    return sorted(path.name for path in paths if MATCH_ID.fullmatch(path.name))


def keep(view: View | Summary) -> None:
    _append(view.match, f"{view.seq} {view.hash}\n")


def keep_export(archive: Archive) -> None:
    _append(archive.match, f"{archive.events} {archive.hash} exported\n")


def _append(match: str, line: str) -> None:
    try:
        if MATCH_ID.fullmatch(match) and line not in _text(match):
            (home.made_folder() / "receipts").mkdir(exist_ok=True)
            with _path(match).open("a") as file:
                file.write(line)
    except OSError as failure:
        # The command itself has taken effect, and must not seem to have failed.
        terminal.tell(f"Warning: the receipt was not saved in {_path(match)}: {failure.strerror}.")


def kept(match: str, copy_ends_with: str | None = None) -> list[Receipt]:
    """Lists a match's receipts. For a copy that the user exported, later ones are left out."""
    receipts: dict[Receipt, None] = {}
    end = None
    for seq, hash, is_export in _LINE.findall(_text(match)):
        if end is None or int(seq) <= end:
            receipts[Receipt(hash, int(seq))] = None
        if is_export and hash == copy_ends_with:
            end = int(seq)
    return list(receipts)
