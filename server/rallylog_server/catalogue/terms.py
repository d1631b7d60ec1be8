"""The terms that matches and rallies are indexed under, and those that a filter asks for."""

from collections.abc import Iterable, Mapping

from rallylog_engine import MatchFilter, RallyFacts, RallyFilter, Summary
from rallylog_engine.toolkit import SIDES, is_unwritten, names_on, other_side
from rallylog_server.players import invite_hash

# A match or a rally is found if it has a term of every group.
Query = list[list[str]]

ANY = "any"
UNREADABLE = "unreadable"
_MANY_SHOTS = 24  # Longer rallies share this one's term.


def match_terms(summary: Summary, invites: Iterable[str]) -> list[str]:
    created = summary.created
    terms = [ANY, f"status:{summary.status}", f"game:{created.game}", f"creator:{summary.creator}"]
    terms += _pairs("label", created.labels) + _pairs("setting", created.settings)
    terms += (f"holder:{player}" for player in summary.holders.values())
    terms += (f"invite:{code_hash}" for code_hash in invites)
    terms += (f"player:{side}:{name}" for side in SIDES for name in names_on(side, created.labels))
    if summary.open_seats:
        terms.append("seats:open")
    if created.origin:
        terms.append(f"origin:{created.origin.match}")
    return terms


def rally_terms(rally: RallyFacts) -> list[str]:
    """Gives a rally's own terms. It also has its match's, and `with_names` adds its players'."""
    terms = [f"ended:{rally.ended}", f"shots:{min(rally.shots, _MANY_SHOTS)}"]
    terms += (f"played:{play}" for play in rally.played)
    return [*terms, f"won:{rally.winner}"] if rally.winner else terms


def with_names(bits: Mapping[str, int], labels: Mapping[str, str]) -> dict[str, int]:
    """Adds the rallies that each player won and lost to those that each side won."""
    named = dict(bits)
    for side in SIDES:
        for name in names_on(side, labels):
            for term, winner in ((f"won-by:{name}", side), (f"lost-by:{name}", other_side(side))):
                named[term] = named.get(term, 0) | bits.get(f"won:{winner}", 0)
    return named


def match_query(wanted: MatchFilter) -> Query:
    """The index goes by times in another way."""
    values = {
        "status": wanted.status,
        "game": wanted.game,
        "creator": wanted.creator,
        "holder": wanted.holder,
        "invite": wanted.invite and invite_hash(wanted.invite),
        "origin": wanted.origin,
        "seats": wanted.open and "open",
    }
    terms = [ANY, *(f"{name}:{value}" for name, value in values.items() if value)]
    # No match is indexed under a default that it does not name. The filter itself checks those.
    named = {name: text for name, text in wanted.settings.items() if not is_unwritten(name, text)}
    terms += _pairs("label", wanted.labels) + _pairs("setting", named)
    query = [[term] for term in terms]
    if wanted.player:
        query.append([f"player:{side}:{wanted.player}" for side in SIDES])
    return query


def rally_query(matches: MatchFilter, wanted: RallyFilter) -> Query:
    terms = [f"played:{play}" for play in wanted.played]
    if wanted.ended:
        terms.append(f"ended:{wanted.ended}")
    if wanted.side and matches.player:
        terms.append(f"player:{wanted.side}:{matches.player}")
    if wanted.won is not None and wanted.side:
        terms.append(f"won:{wanted.side if wanted.won else other_side(wanted.side)}")
    elif wanted.won is not None:
        terms.append(f"{'won' if wanted.won else 'lost'}-by:{matches.player}")
    query = match_query(matches) + [[term] for term in dict.fromkeys(terms)]
    if wanted.min_shots or wanted.max_shots is not None:
        most = _MANY_SHOTS if wanted.max_shots is None else min(wanted.max_shots, _MANY_SHOTS)
        query.append([f"shots:{n}" for n in range(min(wanted.min_shots, most), most + 1)])
    return query


def _pairs(kind: str, values: Mapping[str, str]) -> list[str]:
    return [f"{kind}:{name}={value}" for name, value in values.items()]
