"""Whose work is whose, and how much one client may ask for and hold.

How this works. Limits are counted for a *sender*: one player key at one address. Anyone can make up
a key, so an address has only so many places for keys. Further keys there, and callers with no key,
all count as one more sender. A club behind one router thus has a limit for each player, and a
client that makes up keys gains only the free places, and takes nothing from those who have one. A
place is free again once its key has been idle for a minute.
"""

import time
from collections import Counter
from contextvars import ContextVar

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import MAX_ARCHIVE_BYTES, MIB, counted
from rallylog_server.options import ServerOptions
from rallylog_server.players import sha256
from rallylog_server.sharing.turns import Turns

_IDLE_SECONDS = 60
_TIDY_SECONDS = 10
_SMALL_SHARE = 256
_COMMANDS_AT_ONCE = 128
_READS_AT_ONCE = 8


class Allowance(Struct, frozen=True, eq=False):
    """One sender may hold `most`, one address twice that, and all together four times.

    A sender that holds very little is never refused for what others hold.
    """

    most: int
    name: str  # of the amount `most`
    reason: Reason
    advice: str


_WAIT = "Wait a moment, and send it again."
STREAMS = Allowance(
    5_000, "5,000 open streams", Reason.LIMIT, "Close one, or watch many matches on one `Play`."
)
OTHER_STREAMS = Allowance(1_000, "1,000 health and reflection streams", Reason.LIMIT, "Close one.")
SOCKETS = Allowance(1_000, "1,000 open WebSockets", Reason.LIMIT, "Close one.")
WATCHES = Allowance(20_000, "20,000 watches", Reason.LIMIT, "End one first.")
FILES = Allowance(32, "32 imports and exports at once", Reason.TOO_FAST, _WAIT)
UPLOAD_BYTES = Allowance(MAX_ARCHIVE_BYTES, "64 MiB of files in transit", Reason.TOO_FAST, _WAIT)
MESSAGE_BYTES = Allowance(
    32 * MIB, "32 MiB of waiting requests and unread replies", Reason.TOO_FAST, _WAIT
)
LONG_JOBS = Allowance(8, "8 waiting jobs on long matches", Reason.TOO_FAST, _WAIT)


class Network:
    """All who call from one address."""

    def __init__(self, address: str, held_by_all: Counter[Allowance]) -> None:
        self.counter = f"address:{sha256(address)[:32]}"  # its name in the store
        self.held: Counter[Allowance] = Counter()
        self.held_by_all = held_by_all
        self.senders: dict[str, Sender] = {}  # by player id; "" is for those without a place
        # Another address's tap waits for about as many commands as are being carried out.
        self.commands = Turns(_COMMANDS_AT_ONCE, assured=6)
        self.reads = Turns(_READS_AT_ONCE, assured=1)


class Sender:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.held: Counter[Allowance] = Counter()
        self.last_seen = 0.0
        self.paid_until = 0.0  # when its commands so far are paid off, at the allowed rate

    def hold(self, allowance: Allowance, amount: int = 1) -> None:
        """Raises a refusal, and holds nothing more, if that would be too much."""
        network, most = self.network, allowance.most
        own = self.held[allowance] + amount
        if own > most:
            raise _too_much(allowance, f"This server allows one client {allowance.name}.")
        if amount and own > 1 and own > most // _SMALL_SHARE:
            if network.held[allowance] + amount > 2 * most:
                raise _too_much(allowance, f"Your address has over twice {allowance.name}.")
            if network.held_by_all[allowance] + amount > 4 * most:
                raise _too_much(allowance, f"This server has over four times {allowance.name}.")
        self.held[allowance] = own
        network.held[allowance] += amount
        network.held_by_all[allowance] += amount

    def release(self, allowance: Allowance, amount: int = 1) -> None:
        self.held[allowance] -= amount
        self.network.held[allowance] -= amount
        self.network.held_by_all[allowance] -= amount

    def holding(self, allowance: Allowance, amount: int = 1) -> "_Holding":
        """Holds an amount for the length of a `with` block."""
        return _Holding(self, allowance, amount)


class _Holding(Struct, frozen=True):
    sender: Sender
    allowance: Allowance
    amount: int

    def __enter__(self) -> None:
        self.sender.hold(self.allowance, self.amount)

    def __exit__(self, *exception: object) -> None:
        self.sender.release(self.allowance, self.amount)


def _too_much(allowance: Allowance, cause: str) -> Refusal:
    return Refusal(allowance.reason, f"{cause} {allowance.advice}")


# Whom the running task works for. What the server does of its own accord counts as one sender's.
SENDER: ContextVar[Sender] = ContextVar("sender", default=Sender(Network("", Counter())))  # noqa: B039


class Senders:
    """The clients that a server has seen lately, and the operator's limits on each."""

    def __init__(self, options: ServerOptions) -> None:
        self._rate = options.max_commands_per_second
        self._places = options.players_per_address
        self._most_streams = options.max_streams
        self._networks: dict[str, Network] = {}
        self._held_by_all: Counter[Allowance] = Counter()
        self._tidy_at = 0.0
        self.streams = STREAMS
        if (most := options.max_streams) > STREAMS.most:
            self.streams = replace(STREAMS, most=most, name=counted(most, "open stream"))

    def find(self, address: str, player: str) -> Sender:
        now = time.monotonic()
        if now > self._tidy_at:
            self._forget_idle(now)
        if not (network := self._networks.get(address)):
            network = self._networks[address] = Network(address, self._held_by_all)
        senders = network.senders
        if player not in senders and 0 < self._places <= len(senders) - ("" in senders):
            player = ""
        if not (sender := senders.get(player)):
            sender = senders[player] = Sender(network)
        sender.last_seen = now
        return sender

    def count_command(self, sender: Sender) -> None:
        if not self._rate:
            return
        now = time.monotonic()
        debt = max(sender.paid_until - now, 0) + 1 / self._rate
        if debt > 1 + 1e-6:
            limit = f"at most {counted(self._rate, 'command')} a second from one client"
            raise Refusal(Reason.TOO_FAST, f"This server takes {limit}.{self._who(sender)} {_WAIT}")
        sender.paid_until = now + debt

    def check_may_open_stream(self, sender: Sender) -> None:
        if 0 < self._most_streams <= sender.held[self.streams]:
            limit = f"one client {counted(self._most_streams, 'open stream')}"
            raise _too_much(STREAMS, f"This server allows {limit}.{self._who(sender)}")

    def _who(self, sender: Sender) -> str:
        if sender is not sender.network.senders.get(""):
            return ""
        keys = f", and keys past the first {self._places:,}," if self._places else ""
        return f" At one address, callers with no key{keys} count as one client."

    def _forget_idle(self, now: float) -> None:
        self._tidy_at = now + _TIDY_SECONDS
        for address, network in list(self._networks.items()):
            network.senders = {
                player: sender
                for player, sender in network.senders.items()
                if now - sender.last_seen < _IDLE_SECONDS or any(sender.held.values())
            }
            if not network.senders:
                del self._networks[address]
