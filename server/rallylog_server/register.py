"""The register lists every match under a few terms. It is written before the log, and only grows.

Backups and the catalogue find the logs through it. Listings use it while the catalogue is behind.
"""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from rallylog_engine import MatchFilter, Summary
from rallylog_server.players import invite_hash, sha256
from rallylog_server.private import Private
from rallylog_server.stores import Store

EVERY_MATCH = "all"
_PAGE = 1_000
_TIME = "%Y%m%dT%H%M%S.%f"


def item_of(match_id: str, time: datetime) -> str:
    """Items sort by time."""
    return f"{time:{_TIME}}:{match_id}"


def match_of(item: str) -> str:
    return item.partition(":")[2]


def id_of(item: str) -> str:
    """Gives the id in a match's item or in a journal's, which has a `seq` after it."""
    return item.split(":")[1]


async def ids_under(store: Store, term: str) -> AsyncIterator[str]:
    """Gives each id once, newest first."""
    seen, before = set(), None
    while items := await store.find(term, before, _PAGE):
        before = items[-1]
        for log_id in map(id_of, items):
            if log_id not in seen:
                seen.add(log_id)
                yield log_id


def time_of(item: str) -> datetime:
    return datetime.strptime(item.partition(":")[0], _TIME).replace(tzinfo=UTC)


def holder_term(player: str) -> str:
    return f"holder:{player}"


def terms_of(summary: Summary, private: Private) -> list[str]:
    terms = [EVERY_MATCH, *(_label_term(*label) for label in summary.created.labels.items())]
    if not private.imported:
        terms.append(f"creator:{summary.creator}")
        terms += map(holder_term, set(summary.holders.values()))
        terms += (f"invite:{code_hash}" for code_hash in set(private.invites.values()))
    return terms


def narrowest_term(wanted: MatchFilter) -> str:
    if wanted.invite:
        return f"invite:{invite_hash(wanted.invite)}"
    if wanted.labels:
        return _label_term(*next(iter(wanted.labels.items())))
    if wanted.holder:
        return holder_term(wanted.holder)
    return f"creator:{wanted.creator}" if wanted.creator else EVERY_MATCH


def _label_term(name: str, value: str) -> str:
    return f"label:{sha256(f'{name}={value}')}"
