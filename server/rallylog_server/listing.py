"""Finding matches. The index only narrows the search: each candidate's log has the last word."""

from datetime import datetime

from msgspec import Struct

from rallylog_engine import Match, Reason, Refusal, Summary, Unavailable
from rallylog_engine.toolkit import MIB, Status, encode_event, settle_labels, summary_of
from rallylog_server.cache import Cache
from rallylog_server.players import invite_hash, sha256
from rallylog_server.private import Private

MOST_MATCHES = 100
EVERY_MATCH = "all"


def index_item(match_id: str, time: datetime) -> str:
    """Items sort by time."""
    return f"{time:%Y%m%dT%H%M%S.%f}:{match_id}"


def match_of(item: str) -> str:
    return item.partition(":")[2]


def holder_term(player: str) -> str:
    return f"holder:{player}"


def _label_term(name: str, value: str) -> str:
    return f"label:{sha256(f'{name}={value}')}"


def index_terms(match: Match, private: Private) -> list[str]:
    terms = [EVERY_MATCH, *(_label_term(*label) for label in match.created.labels.items())]
    if not private.imported:
        terms.append(f"creator:{match.first.player}")
        terms += map(holder_term, set(match.holders.values()))
        terms += (f"invite:{code_hash}" for code_hash in set(private.invites.values()))
    return terms


class Filter(Struct, frozen=True):
    creator: str = ""
    labels: dict[str, str] = {}
    status: Status | None = None
    holder: str = ""
    invite: str = ""


class Page(Struct):
    matches: list[Summary] = []
    unreadable: list[str] = []
    next_token: str = ""


async def list_matches(cache: Cache, wanted: Filter, size: int, token: str) -> Page:
    """Looks at `size` candidates at most, so a page may be short."""
    labels = settle_labels(wanted.labels)
    items = await cache.store.find(_narrowest_term(wanted, labels), token or None, size + 1)
    page, weight = Page(), 0
    for item, following in zip(items[:size], [*items[1:], None], strict=False):
        page.next_token = item if following else ""
        match_id = match_of(item)
        try:
            table = await cache.fresh(match_id)
        except Unavailable:
            raise
        except Refusal as refusal:
            # The index is written first, so an item may have no log.
            if refusal.reason is not Reason.NO_MATCH:
                page.unreadable.append(match_id)
            continue
        summary = summary_of(table.log.now, table.private.imported)
        if table.private.listed_as == item and _passes(summary, table.private, wanted, labels):
            page.matches.append(summary)
            weight += len(encode_event(table.log.now.first))
            if weight > MIB:
                break
    return page


def _narrowest_term(wanted: Filter, labels: dict[str, str]) -> str:
    if wanted.invite:
        return f"invite:{invite_hash(wanted.invite)}"
    if labels:
        return _label_term(*next(iter(labels.items())))
    if wanted.holder:
        return holder_term(wanted.holder)
    return f"creator:{wanted.creator}" if wanted.creator else EVERY_MATCH


def _passes(summary: Summary, private: Private, wanted: Filter, labels: dict[str, str]) -> bool:
    return (
        wanted.creator in ("", summary.creator)
        and wanted.status in (None, summary.status)
        and labels.items() <= summary.created.labels.items()
        and (not wanted.holder or wanted.holder in summary.holders.values())
        and (not wanted.invite or invite_hash(wanted.invite) in private.invites.values())
    )
