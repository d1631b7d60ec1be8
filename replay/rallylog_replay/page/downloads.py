"""The file that a page carries, for its reader to save and to run commands on."""

import hashlib
import re
import unicodedata
from typing import NamedTuple

from rallylog_engine import Opening
from rallylog_present.toolkit import side_names
from rallylog_replay.page.replays import Replay
from rallylog_replay.record_writer import write_record, write_tree

_LONGEST_TITLE = 40


class Download(NamedTuple):
    name: str
    data: bytes


def named_download(title: str, suffix: str, data: bytes) -> Download:
    """Gives the file a name that no shell needs quoted.

    The name ends in a hash. A browser would otherwise rename the second `south-v-north.rally`
    that it saves, and that page's commands would open the first.
    """
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    words = re.findall("[a-z0-9]+", plain[:_LONGEST_TITLE])
    return Download("-".join([*words, hashlib.sha256(data).hexdigest()[:6]]) + suffix, data)


def download_of(replay: Replay) -> Download | None:
    """Gives None if the page hides secrets, since no file can be read without them."""
    if not replay.sees_all:
        return None
    names = side_names(replay.labels)
    title = f"{names['S']} v {names['N']}"
    if replay.archive:
        return named_download(title, ".jsonl", replay.archive)
    return named_download(title, ".rally", _record_of(replay).encode())


def _record_of(replay: Replay) -> str:
    if replay.tree:
        return write_tree(replay.tree)
    setup, result = replay.setup, replay.line[-1].result
    line = setup.start()
    for view in replay.line[1:]:
        line = line.then(setup.game, view.by or "", view.tap or "")
    off_board = result if result and result.by != "score" else None
    return write_record(Opening(setup, line, dict(replay.labels), result=off_board))
