"""Protobuf enums, matched by name to the engine's words."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Words(Generic[T]):
    """Pairs an enum's values with words, as `UNDO_POLICY_FREE` with `free`. Zero has no word."""

    def __init__(self, enum: Any, kind: Callable[[str], T]) -> None:
        (unspecified, _), *values = enum.items()
        prefix = unspecified.removesuffix("UNSPECIFIED")
        self.word = {number: kind(name.removeprefix(prefix).lower()) for name, number in values}
        self.number: dict[T, Any] = {word: number for number, word in self.word.items()}
        self._kind = kind

    def read(self, number: int) -> T:
        """Gives the word for a number, or `unknown` for a value of a later release."""
        return self.word.get(number) or self._kind("unknown")


def literal(word: str) -> Any:
    """Gives the word unchanged, typed so that it fits where the engine wants a Literal."""
    return word
