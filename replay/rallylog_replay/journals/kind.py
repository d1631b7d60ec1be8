"""What defines a kind of journal. Nothing else about journals knows one kind from another."""

from collections.abc import Collection
from typing import Any, Protocol, TypeVar

from rallylog_replay.journals.events import JournalEvent, JournalOpened

State = TypeVar("State")


class JournalKind(Protocol[State]):
    """A kind is pure, and never changes a state: threads and readers share them."""

    @property
    def name(self) -> str:
        """It has up to 20 small letters, and begins the id of each journal of the kind."""

    @property
    def format(self) -> int:
        """New journals are written in this format, and one with a higher format is refused."""

    @property
    def bodies(self) -> Any:
        """The union of its events' bodies, which are tagged and frozen msgspec structs."""

    def start(self, opened: JournalEvent[JournalOpened]) -> State:
        """Gives the first state. The event's player is the journal's creator."""

    def fold(self, state: State, event: JournalEvent[Any]) -> State:
        """Gives the next state. Raises a Refusal if the event, or its author, is not allowed."""

    def members(self, state: State) -> Collection[str]:
        """Gives the ids of the players whose listings have the journal."""

    def summary(self, state: State) -> dict[str, Any]:
        """Gives the little that a listing shows, as plain JSON values."""
