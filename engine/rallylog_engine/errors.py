"""Refusals: a reason for programs and a sentence for people."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from enum import StrEnum, auto


class Reason(StrEnum):
    """Why something was refused. `refusal.proto` describes each."""

    BAD_REQUEST = auto()
    BAD_SETTING = auto()
    BAD_FILE = auto()
    UNREADABLE_TAP = auto()
    ILLEGAL_TAP = auto()
    NO_KEY = auto()
    NO_MATCH = auto()
    NO_STEP = auto()
    NO_SEAT = auto()
    NOT_YOUR_TURN = auto()
    BAD_INVITE = auto()
    SEAT_TAKEN = auto()
    STALE = auto()
    LOG_GONE = auto()
    MATCH_OVER = auto()
    NO_UNDO = auto()
    READ_ONLY = auto()
    SECRET = auto()
    ID_IN_USE = auto()
    REQUEST_REUSED = auto()
    LIMIT = auto()
    DAMAGED_LOG = auto()
    NEWER_FORMAT = auto()
    UNAVAILABLE = auto()
    INTERNAL = auto()
    NOT_ARBITER = auto()
    NO_TIMEOUT = auto()
    NO_ACCESS = auto()
    TOO_FAST = auto()
    NO_ANALYSIS = auto()
    NO_STUDY = auto()
    NOT_EDITOR = auto()
    NO_TOURNAMENT = auto()
    TOURNAMENT_OVER = auto()
    UNCONFIRMED = auto()
    NO_PLAYER = auto()
    NAME_TAKEN = auto()


class Refusal(Exception):
    """Something was not done. `legal` lists the taps that would have been accepted, if any."""

    def __init__(self, reason: Reason, message: str, legal: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.legal = tuple(legal)

    def __reduce__(self) -> tuple[object, ...]:
        # Worker processes send refusals back, and subclasses take other arguments.
        return _rebuild, (type(self), self.message), self.__dict__


def _rebuild(kind: type[Refusal], message: str) -> Refusal:
    return Exception.__new__(kind, message)


class UnreadableTap(Refusal):
    """The text is not a tap of this game in any position."""

    def __init__(self, message: str, legal: Sequence[str] = ()) -> None:
        super().__init__(Reason.UNREADABLE_TAP, message, legal)


class IllegalTap(Refusal):
    """The tap is readable, and the rules forbid it here."""

    def __init__(self, message: str, legal: Sequence[str] = ()) -> None:
        super().__init__(Reason.ILLEGAL_TAP, message, legal)


class BadSetting(Refusal):
    """The setting or card field called `name` is unknown, missing or wrong."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(Reason.BAD_SETTING, message)
        self.name = name


class Unavailable(Refusal):
    """The server or its store did not answer. The same request may be sent again."""

    def __init__(self, message: str) -> None:
        super().__init__(Reason.UNAVAILABLE, message)


class DamagedLog(Refusal):
    """Event `seq` of a log cannot stand, for the given `cause`."""

    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(Reason.DAMAGED_LOG, f"The log is damaged at event {seq}: {cause}")
        self.seq = seq
        self.cause = cause


def quoted(text: str, room: int = 40) -> str:
    """Makes a user's text safe and short enough to repeat in a message."""
    return repr(text if len(text) <= room else text[:room] + "…")


def listed(words: Iterable[str], last: str = "or") -> str:
    *most, final = words
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def did_you_mean(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """Gives a suggestion to append to a sentence, or an empty string if nothing is close."""
    close = get_close_matches(word[:60], list(known), n=1, cutoff=likeness)
    return f" Did you mean `{close[0]}`?" if close else ""
