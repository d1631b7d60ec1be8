"""Luck is a function of the match's seed and the draw's key, so an undo cannot change it."""

import hashlib
import hmac

from msgspec import Struct

from rallylog_engine.game import Draw

GENERATOR = "hmac-sha256"
_DIGESTS = 1 << 256


class Seed(Struct, frozen=True, gc=False):
    """A seed decides every draw. Its salt keeps a guessable one from showing in its commitment."""

    text: str
    salt: str

    def commitment(self) -> str:
        return hashlib.sha256(f"{self.salt}:{self.text}".encode()).hexdigest()

    def outcome(self, draw: Draw) -> str:
        secret, size = self.text.encode(), draw.size
        digest = hmac.digest(secret, draw.key.encode(), "sha256")
        # The last, incomplete run of `size` numbers would favor the low tickets.
        while (number := int.from_bytes(digest)) >= _DIGESTS - _DIGESTS % size:
            digest = hmac.digest(secret, digest, "sha256")
        return draw.outcome(number % size)

    def nonce(self, seq: int) -> str:
        """Gives text to hash with a secret event, so that its hash does not give away its dice."""
        return hmac.digest(self.salt.encode(), b"nonce/%d" % seq, "sha256")[:16].hex()
