"""What the SDK returns, besides the engine's own views, events and summaries."""

import hashlib
import re
import secrets
from collections.abc import Iterable

from msgspec import Struct

from rallylog_engine import Reason, Refusal, SeenEvent, Summary, View
from rallylog_wire import Address

_TO_A_SEAT = re.compile(r"((?:study-)?[0-9a-z]{12}|event):(.+?)(?:@([^@]+))?")
_TO_A_TOURNAMENT = re.compile(r"(tournament-[0-9a-z]{12})(?::([^@]+))?(?:@([^@]+))?")


def new_key() -> str:
    """A player key. Whoever has it holds that player's seats, so keep it like a password."""
    return secrets.token_urlsafe(32)


def player_id(key: str) -> str:
    """Gives the public id that others know the key's player by."""
    return hashlib.sha256(key.encode()).hexdigest()


class Invite(Struct, frozen=True):
    """An invite is written `MATCH:CODE@HOST:PORT`, with no address if the players share a store.

    An invite to a whole tournament has the word `event` in place of a match, and one to edit a
    study has the study's id. One to a server's tournament has that one's id, and has no code
    unless it is for a listed name.
    """

    match: str
    code: str
    address: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Invite":
        found = _TO_A_TOURNAMENT.fullmatch(text.strip()) or _TO_A_SEAT.fullmatch(text.strip())
        if not found:
            raise Refusal(
                Reason.BAD_INVITE, "An invite looks like MATCH:CODE@HOST:PORT. Copy all of it."
            )
        return cls(found[1], found[2] or "", str(Address.parse(found[3])) if found[3] else None)

    @classmethod
    def of(cls, invite: "Invite | str") -> "Invite":
        return cls.parse(invite) if isinstance(invite, str) else invite

    @property
    def is_for_event(self) -> bool:
        return self.match == "event"

    @property
    def is_for_tournament(self) -> bool:
        """Tells whether it is to a tournament that a server runs, and not to a file's event."""
        return self.match.startswith("tournament-")

    def to(self, match: Summary) -> "Invite":
        """Gives an invite with the same code to one match of the tournament."""
        return Invite(match.match, self.code, self.address)

    def __str__(self) -> str:
        code = "" if self.is_for_tournament and not self.code else f":{self.code}"
        return self.match + code + (f"@{self.address}" if self.address else "")


class NewMatch(Struct, frozen=True):
    view: View
    invites: dict[str, Invite]  # by seat

    @property
    def match(self) -> str:
        return self.view.match


class Update(Struct, frozen=True):
    """One command's events and the view after them. `latest` is false while catching up."""

    view: View
    events: tuple[SeenEvent, ...]
    latest: bool


class Unreadable(Struct, frozen=True):
    """A listing has this in place of a match whose log is damaged or of a newer format."""

    match: str


Listed = Summary | Unreadable


def invite_to_a_files_event(invite: Invite | str) -> Invite:
    if (invite := Invite.of(invite)).is_for_tournament:
        cause = "That invite is to a tournament that the server runs."
        raise Refusal(Reason.BAD_INVITE, f"{cause} Use `sign_up` and `tournament_games`.")
    return invite


def first_open(newest_first: Iterable[Listed]) -> Summary | None:
    """Gives the oldest match that is not over, if there is one."""
    unfinished = [m for m in newest_first if isinstance(m, Summary) and not m.result]
    return unfinished[-1] if unfinished else None
