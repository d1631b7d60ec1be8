"""The user's data folder: the default store, the player key and the receipts."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from rallylog_cli.paths import user_path
from rallylog_engine import Reason, Refusal


def folder() -> Path:
    if chosen := os.environ.get("RALLYLOG_HOME"):
        return user_path(chosen).absolute()
    from platformdirs import user_data_path

    return user_data_path("rallylog", appauthor=False)


def made_folder() -> Path:
    # Private: the store has the seeds of live matches.
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder()


def default_store() -> str:
    return f"sqlite:///{made_folder() / 'matches.db'}"


def write_once(path: Path, text: str) -> None:
    """Links the file into place, so that two commands at once end up with one whole file."""
    with tempfile.NamedTemporaryFile("w", dir=made_folder()) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)


def append_line(path: Path, line: str) -> None:
    with path.open("a") as file:
        file.write(line + "\n")
        file.flush()
        os.fsync(file.fileno())


def player_key() -> str:
    """Gives the main key. `keyring.py` decides who may be shown it."""
    path = folder() / "player.key"
    if not path.exists():
        write_once(path, secrets.token_urlsafe(32) + "\n")
    key = path.read_bytes().decode("utf-8-sig", "replace").strip()
    if not (16 <= len(key) <= 200 and all("!" <= character <= "~" for character in key)):
        raise Refusal(
            Reason.NO_KEY,
            f"{path} is not a player key. Restore it, or delete it to start as a new player "
            "without your seats.",
        )
    return key


def event_invite() -> str:
    """Gives the invite of the tournament that the user joined last, if there is one."""
    path = folder() / "event.invite"
    return path.read_text(errors="replace").strip() if path.is_file() else ""


def keep_event_invite(invite: str) -> None:
    (made_folder() / "event.invite").write_text(invite + "\n")
