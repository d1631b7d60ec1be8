"""The games, their events and the fold. Pure: no I/O, no clock and no global randomness."""

from rallylog_engine.annotations import Annotations, Variation
from rallylog_engine.banks import Bank
from rallylog_engine.changes import Change
from rallylog_engine.errors import (
    DamagedLog,
    IllegalTap,
    Reason,
    Refusal,
    Unavailable,
    UnreadableTap,
)
from rallylog_engine.events import (
    Created,
    Drawn,
    Entry,
    Event,
    LuckGiven,
    Origin,
    Outage,
    Paused,
    Resigned,
    Resumed,
    Ruled,
    Seated,
    SeatMoved,
    SeedRevealed,
    Tapped,
    TimeAdded,
    TimedOut,
    UndoDeclined,
    Undone,
    UndoOffered,
)
from rallylog_engine.filters import FoundRally, MatchFilter, RallyFilter
from rallylog_engine.game import CHANCE, Aim, Draw, Game, Rally, Score, State
from rallylog_engine.line import Setup, Step
from rallylog_engine.log import Log
from rallylog_engine.luck import Seed
from rallylog_engine.match import Match, Offer, Result, Times
from rallylog_engine.opening import Opening
from rallylog_engine.rallies import RallyFacts, rallies_of
from rallylog_engine.strategy import Chances, Strategy
from rallylog_engine.views import Clock, Detail, SeenEvent, Summary, UnknownEvent, View

__all__ = [
    "CHANCE",
    "Aim",
    "Annotations",
    "Bank",
    "Chances",
    "Change",
    "Clock",
    "Created",
    "DamagedLog",
    "Detail",
    "Draw",
    "Drawn",
    "Entry",
    "Event",
    "FoundRally",
    "Game",
    "IllegalTap",
    "Log",
    "LuckGiven",
    "Match",
    "MatchFilter",
    "Offer",
    "Opening",
    "Origin",
    "Outage",
    "Paused",
    "Rally",
    "RallyFacts",
    "RallyFilter",
    "Reason",
    "Refusal",
    "Resigned",
    "Result",
    "Resumed",
    "Ruled",
    "Score",
    "SeatMoved",
    "Seated",
    "Seed",
    "SeedRevealed",
    "SeenEvent",
    "Setup",
    "State",
    "Step",
    "Strategy",
    "Summary",
    "Tapped",
    "TimeAdded",
    "TimedOut",
    "Times",
    "Unavailable",
    "UndoDeclined",
    "UndoOffered",
    "Undone",
    "UnknownEvent",
    "UnreadableTap",
    "Variation",
    "View",
    "rallies_of",
]
