"""Luck is a function of the match's seed and the draw's key, so an undo cannot change it."""

import hashlib
import hmac
from functools import lru_cache

from msgspec import Struct

from rallylog_engine.game import Draw

GENERATOR = "hmac-sha256"
_DIGESTS = 1 << 256


@lru_cache(maxsize=4096)
def _keyed(secret: str) -> hmac.HMAC:
    return hmac.new(secret.encode(), digestmod="sha256")


def _hmac(secret: str, message: bytes) -> bytes:
    """`hmac.digest` would set up the key anew each time, and wait for Python's global lock."""
    mac = _keyed(secret).copy()
    mac.update(message)
    return mac.digest()


class Seed(Struct, frozen=True, gc=False):
    """A seed decides every draw. Its salt keeps a guessable one from showing in its commitment."""

    text: str
    salt: str

    def commitment(self) -> str:
        return hashlib.sha256(f"{self.salt}:{self.text}".encode()).hexdigest()

    def outcome(self, draw: Draw) -> str:
        digest, size = _hmac(self.text, draw.key.encode()), draw.size
        # The last, incomplete run of `size` numbers would favor the low tickets.
        while (number := int.from_bytes(digest)) >= _DIGESTS - _DIGESTS % size:
            digest = _hmac(self.text, digest)
        return draw.outcome(number % size)

    def nonce(self, seq: int) -> str:
        """Gives text to hash with a secret event, so that its hash does not give away its dice."""
        return _hmac(self.salt, b"nonce/%d" % seq)[:16].hex()
