"""The rallylog SDK: `Client` blocks, `AsyncClient` is for asyncio. Both retry and resume."""

from rallylog_client.asynchronous import AsyncClient
from rallylog_client.blocking import Client
from rallylog_client.places import MadeCard, NextDraw, Place, Reached
from rallylog_client.searches import FilterKeywords
from rallylog_client.studies import Chapter, Study, StudyEntry, StudyUpdate
from rallylog_client.tournament_calls import TermsKeywords
from rallylog_client.values import Invite, NewMatch, Unreadable, Update, new_key
from rallylog_engine import (
    Bank,
    Change,
    Clock,
    Detail,
    FoundRally,
    IllegalTap,
    Reason,
    Refusal,
    SeenEvent,
    Summary,
    Unavailable,
    UnreadableTap,
    View,
)

__all__ = [
    "AsyncClient",
    "Bank",
    "Change",
    "Chapter",
    "Client",
    "Clock",
    "Detail",
    "FilterKeywords",
    "FoundRally",
    "IllegalTap",
    "Invite",
    "MadeCard",
    "NewMatch",
    "NextDraw",
    "Place",
    "Reached",
    "Reason",
    "Refusal",
    "SeenEvent",
    "Study",
    "StudyEntry",
    "StudyUpdate",
    "Summary",
    "TermsKeywords",
    "Unavailable",
    "Unreadable",
    "UnreadableTap",
    "Update",
    "View",
    "new_key",
]
