"""Which of the user's secrets each server may be shown.

How this works. Whoever is shown a player key can use it on any other server. So the main key goes
only to a server that the user has named. One that an invite names first gets a key derived from the
main key and its address, which opens nothing elsewhere. A key is known here by its name: `main`, or
the address that it was derived for.

The file `servers` remembers all this as facts of three words. It only grows, a line in one write,
so commands that run at once lose none.

    uses SERVER KEY       the server's usual key; the last such line counts
    knows SERVER KEY      another that it may be shown
    invited SERVER yes    an invite has led there
    access SERVER MARK    it has been shown the access key that has this mark
    holds MATCH KEY       the match is played with that key, which is not the main one
    earlier MATCH yes     it had receipts before this file began, so the main key played it

A server can lie about who sits where. Its word only chooses among the keys that these facts and the
user's own command allow it.
"""

import ipaddress
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rallylog_arena.toolkit import derived_key
from rallylog_cli import home, receipts
from rallylog_client import Client, Invite, Reason, Refusal
from rallylog_engine.toolkit import MATCH_ID
from rallylog_wire import Address

MAIN = "main"


def server_name(address: str) -> str:
    """Spells an address one way. DNS is not asked, since a name's owner controls the answer."""
    host, port = Address.parse(address)
    host = host.lower().removesuffix(".")
    with suppress(ValueError):
        host = f"[{ipaddress.IPv6Address(host.strip('[]'))}]"
    return f"{'127.0.0.1' if host == 'localhost' else host}:{port}"


class Keyring:
    """What the user has let one server know. With no address, it is the one inside a command."""

    def __init__(self, address: str | None) -> None:
        self._server = server_name(address) if address else ""
        self._main = home.player_key()
        self._path = home.folder() / "servers"
        self._facts: dict[tuple[str, str], list[str]] = defaultdict(list)
        for number, line in enumerate(self._read().splitlines(), 1):
            match line.split():
                case [kind, subject, value]:
                    self._facts[kind, subject].append(value)
                case [_, *_]:
                    cause = "This line is damaged. Mend it, or delete it."
                    raise Refusal(Reason.BAD_FILE, f"{self._path}, line {number}: {cause}")

    @property
    def keys(self) -> list[str]:
        """Lists the keys that the server may be shown, with its usual one first."""
        return [self._key(name) for name in self._names()]

    @property
    def has_main_key(self) -> bool:
        return MAIN in self._names()

    def meet_by_invite(self, is_default_server: bool) -> None:
        if is_default_server:
            self.meet_by_name()
            return
        self._add("invited", self._server, "yes")
        if self._is_new():
            self._add("uses", self._server, self._server)

    def meet_by_name(self, matches: Iterable[str] = (), in_place_of: str | None = None) -> None:
        """A new address for an invited server, or for one of its matches, is a host that moved."""
        if not self._is_new():
            return
        names = [name for match in matches for name in self._facts["holds", match]]
        if in_place_of:
            names += self._facts["uses", server_name(in_place_of)][-1:]
        if moved := [name for name in names if name != MAIN]:
            self.meet_by_invite(is_default_server=False)
            for name in moved:
                self._add("knows", self._server, name)
        else:
            with suppress(OSError):  # A data folder that is read-only can still play.
                self._add("uses", self._server, MAIN)

    def trust(self, in_place_of: str | None) -> None:
        """Makes the main key the server's usual one, or else that of its old address."""
        names = Keyring(in_place_of)._names() if in_place_of else [MAIN]
        if not names:
            raise Refusal(Reason.BAD_REQUEST, f"You have never used a server at {in_place_of}.")
        for name in names[1:]:
            self._add("knows", self._server, name)
        self._append("uses", self._server, names[0])

    def seated(self, client: Client, match: str, is_typed: bool = False) -> Client:
        """Gives the client with whichever key has a part in the match.

        `is_typed` says that the user gave both the match and the server. Nothing recorded where an
        earlier match was played, so only that can send the main key after one.
        """
        names, held = self._names(), self._facts["holds", match]
        if MAIN in names:
            names += held  # It could derive them itself.
        elif is_typed and self._facts["earlier", match] and not held:
            names.append(MAIN)
        if len(set(names)) == 1:
            return client
        summary = client.summary(match)
        for players in (summary.holders.values(), [summary.creator]):
            for name in names:
                if (player := client.with_key(self._key(name))).player in players:
                    if self._server and name not in self._names():
                        self._add("knows", self._server, name)
                    return player
        return client

    def keep_match(self, client: Client, match: str) -> None:
        """Notes which key joined or created a match. The id is checked: a server chose it."""
        for name in self._names():
            if name != MAIN and self._key(name) == client.key and MATCH_ID.fullmatch(match):
                self._add("holds", match, name)

    def may_be_shown(self, access_key: str, has_owner: bool) -> bool:
        """Says whether to show this server an access key that was not given for it.

        `has_owner` says that the key was given for another server.
        """
        mark = self._mark(access_key)
        if not self._facts["invited", self._server] or mark in self._facts["access", self._server]:
            return True
        shown = (marks for (kind, _), marks in self._facts.items() if kind == "access")
        return not has_owner and not any(mark in marks for marks in shown)

    def keep_shown(self, access_key: str) -> None:
        with suppress(OSError):  # A data folder that is read-only can still play.
            self._add("access", self._server, self._mark(access_key))

    def _is_new(self) -> bool:
        return not self._names()

    def _names(self) -> list[str]:
        if not self._server:
            return [MAIN]
        used, known = self._facts["uses", self._server], self._facts["knows", self._server]
        return list(dict.fromkeys([*reversed(used), *known]))

    def _key(self, name: str) -> str:
        return self._main if name == MAIN else derived_key(self._main, f"server/{name}")

    def _mark(self, access_key: str) -> str:
        return derived_key(self._main, f"access/{access_key!a}")[:32]

    def _add(self, kind: str, subject: str, value: str) -> None:
        if value not in self._facts[kind, subject]:
            self._append(kind, subject, value)

    def _append(self, kind: str, subject: str, value: str) -> None:
        self._facts[kind, subject].append(value)
        home.append_line(self._path, f"{kind} {subject} {value}")

    def _read(self) -> str:
        if not self._path.exists():
            first = "".join(_first_facts())
            try:
                home.write_once(self._path, first)
            except OSError:  # A data folder that is read-only can still play.
                return first
        return self._path.read_text("utf-8-sig", "replace")


def _first_facts() -> Iterator[str]:
    """Reads what release 1.0.0 left behind, which showed the main key to every server."""
    for match in receipts.matches():
        yield f"earlier {match} yes\n"
    with suppress(Refusal):
        if address := Invite.parse(home.event_invite()).address:
            yield f"uses {server_name(address)} {MAIN}\n"
