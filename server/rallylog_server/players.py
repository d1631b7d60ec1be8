"""Who is calling, and what is derived from their key."""

import hashlib
import hmac
import re
from functools import lru_cache

from msgspec import Struct

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import MAX_TEXT, check_length

MIN_SECRET = 16
_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # no i, l, o or u: ids get typed and read aloud


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def invite_hash(code: str) -> str:
    """Codes get pasted, with space around them."""
    return sha256(code.strip())


class Caller(Struct, frozen=True):
    """A spectator has neither a key nor a player id."""

    key: str = ""
    player: str = ""

    def __repr__(self) -> str:
        return f"<player {self.player[:8]}>"

    def check_can_command(self, request: str) -> None:
        if not self.key:
            raise Refusal(
                Reason.NO_KEY,
                "This call needs your player key: make up a long random one, and send it as the "
                "metadata `authorization: Bearer KEY`.",
            )
        if not request:
            raise Refusal(Reason.BAD_REQUEST, "A command needs a `request_id`, new for each one.")
        check_length("The request id", request)

    def match_id(self, request: str) -> str:
        return self._derived(f"match/{request}", 12)

    def journal_id(self, kind: str, request: str) -> str:
        return f"{kind}-{self._derived(f'journal/{kind}/{request}', 12)}"

    def fingerprint(self, asked: bytes) -> str:
        """Keyed, so that whoever reads it cannot try out guesses at what was asked."""
        return self._derived(f"fingerprint/{hashlib.sha256(asked).hexdigest()}", 12)

    def invite_code(self, request: str, seat: str) -> str:
        """Derived, so that a repeated request gets the same code although none is stored."""
        return self._derived(f"invite/{seat}/{request}", 20)

    def _derived(self, purpose: str, length: int) -> str:
        digest = hmac.digest(self.key.encode(), purpose.encode(), "sha256")
        return "".join(_ALPHABET[byte % 32] for byte in digest[:length])


def request_reused() -> Refusal:
    return Refusal(
        Reason.REQUEST_REUSED, "You have used this request id for another command. Make a new one."
    )


@lru_cache(maxsize=4096)
def caller_from(authorization: str | None) -> Caller:
    if authorization is None:
        return Caller()
    found = re.fullmatch(rf"(?i:bearer) +([!-~]{{{MIN_SECRET},{MAX_TEXT}}})", authorization)
    if not found:
        raise Refusal(
            Reason.NO_KEY,
            f"`authorization` must be `Bearer KEY`, with a key of {MIN_SECRET} to {MAX_TEXT} "
            "visible ASCII characters.",
        )
    return Caller(found[1], sha256(found[1]))
