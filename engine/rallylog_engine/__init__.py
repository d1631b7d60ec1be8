"""The games, their events and the fold. Pure: no I/O, no clock and no global randomness."""

from rallylog_engine.errors import (
    DamagedLog,
    IllegalTap,
    Reason,
    Refusal,
    Unavailable,
    UnreadableTap,
)
from rallylog_engine.game import CHANCE, Aim, Draw, Game, Rally, Score, State
from rallylog_engine.line import Setup, Step
from rallylog_engine.log import Log
from rallylog_engine.match import Match, Offer, Result
from rallylog_engine.views import Detail, SeenEvent, Summary, View

__all__ = [
    "CHANCE",
    "Aim",
    "DamagedLog",
    "Detail",
    "Draw",
    "Game",
    "IllegalTap",
    "Log",
    "Match",
    "Offer",
    "Rally",
    "Reason",
    "Refusal",
    "Result",
    "Score",
    "SeenEvent",
    "Setup",
    "State",
    "Step",
    "Summary",
    "Unavailable",
    "UnreadableTap",
    "View",
]
