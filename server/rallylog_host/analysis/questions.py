"""What passes between a server and its analysts. Each note is pickled, after its length."""

import pickle
from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

from rallylog_engine import Game, Setup, State

T = TypeVar("T")

# It yields wherever it may be paused, and returns its result.
Work = Generator[None, None, T]

LENGTH_BYTES = 4


class SeatsKnowledge(NamedTuple):
    """The rally so far as the seat to tap saw it. `taps[n]` leads on from `states[n]`."""

    game: Game[Any]
    states: list[State]
    taps: list[str]
    played: str | None


class OptionsQuestion(NamedTuple):
    known: SeatsKnowledge


class WhatIfQuestion(NamedTuple):
    known: SeatsKnowledge
    asked: tuple[str, ...]
    rollouts: int | None
    seed: str


class ReviewQuestion(NamedTuple):
    setup: Setup
    steps: list[tuple[str, str]]  # each with who made it


class VersionQuestion(NamedTuple):
    """Asks what a kept review must have been made by."""

    game: Game[Any]


class CallQuestion(NamedTuple):
    """Asks for the pickled result of a pure function that would hold the server's taps up."""

    call: Callable[[], object]


Question = OptionsQuestion | WhatIfQuestion | ReviewQuestion | VersionQuestion | CallQuestion


class ToAnalyst(NamedTuple):
    number: int
    question: Question | None  # None withdraws the question with this number.
    client: int = 0  # the same for all of one client's questions


class FromAnalyst(NamedTuple):
    """A question's last note has no `response`. It comes for a withdrawn question too."""

    number: int  # 0 with a failure that ends the analyst
    response: bytes | None = None
    failure: Exception | None = None


def packed(note: ToAnalyst | FromAnalyst) -> bytes:
    data = pickle.dumps(note)
    return len(data).to_bytes(LENGTH_BYTES) + data
