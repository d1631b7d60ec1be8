"""Finding a tournament's matches on a server, and checking its file against them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import asdict

from rallylog_arena.bots import derived_key
from rallylog_arena.tournaments.core.toolkit import Entrant, is_finished
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.plan import Plan
from rallylog_client import Client, Invite, Reason, Refusal, Summary
from rallylog_client.toolkit import Lookout, first_open
from rallylog_engine.toolkit import counted


class Found(NamedTuple):
    ledger: FileLedger
    unreadable: list[str]  # ids of damaged matches that have the event's label
    lookout: Lookout  # It waits for the event's next change.


def find(client: Client, name: str, organiser: str) -> Found:
    lookout = Lookout(client, labels={"tournament": name})
    listed = lookout.matches()
    ledger = FileLedger(name, organiser, [each for each in listed if isinstance(each, Summary)])
    unreadable = [each.match for each in listed if not isinstance(each, Summary)]
    return Found(ledger, unreadable, lookout)


def ledger_of(client: Client, plan: Plan) -> FileLedger:
    return find_planned(client, plan).ledger


def find_planned(client: Client, plan: Plan) -> Found:
    """Refuses a file that has changed in a way that the event cannot follow."""
    ledger, unreadable, _ = found = find(client, plan.name, plan.organiser or client.player)
    if ledger.orphans:
        damaged = f" These cannot be read: {', '.join(unreadable)}." if unreadable else ""
        raise Refusal(
            Reason.DAMAGED_LOG,
            f"The first match of round {len(ledger.sheets) + 1}, which has that round's pairings, "
            f"is not in the store.{damaged} Restore it from a backup.",
        )
    check_follows(plan, ledger)
    return found


def check_follows(plan: Plan, ledger: FileLedger) -> None:
    if ledger.sheets and (change := next(_forbidden_changes(plan, ledger), None)):
        raise Refusal(
            Reason.BAD_FILE,
            f"{plan.name} has begun, and {change}. The file may only gain an entrant, "
            "`withdrawn = true`, more `rounds` of a Swiss or more `games` of an SPRT. "
            "For a new event, change its `name`.",
        )


def _forbidden_changes(plan: Plan, ledger: FileLedger) -> Iterator[str]:
    begun, terms = ledger.as_plan(), asdict(plan.terms)
    for name, was in asdict(begun.terms).items():
        if name == "settings":
            changed = [n for n in was | terms[name] if was.get(n) != terms[name].get(n)]
            yield from (f"its `{n}` is {was.get(n, 'not set')}" for n in changed)
        elif name == "rounds" and was != terms[name]:
            if ledger.following(plan).swiss_rounds < ledger.swiss_rounds:
                yield f"its `rounds` is {ledger.swiss_rounds}"
        elif name == "games" and begun.terms.sprt and terms[name] > was:
            continue
        elif was != terms[name] and name != "rules":
            yield f"its `{name}` is {'not set' if was is None else was}"
    by_name = {entrant.name: entrant for entrant in plan.entrants}
    for entrant in begun.entrants:
        if entrant.name not in by_name:
            yield f"{entrant.name} is no longer in the file"
        elif by_name[entrant.name] != entrant:
            yield f"{entrant.name} entered as `{' and '.join(entrant.people) or entrant.player}`"
    yield from (f"{name} has withdrawn" for name in sorted(begun.withdrawn - plan.withdrawn))
    seeded = begun.entrants[: len(next(iter(ledger.draws.values())).entered)]
    if tuple(entrant for entrant in plan.entrants if entrant in seeded) != seeded:
        yield f"its seeds are in the order {', '.join(entrant.name for entrant in seeded)}"


def check_has_logs(matches: Iterable[Summary], purpose: str) -> None:
    """A pruned game still counts, but nobody can look into it."""
    if pruned := [match.match for match in matches if match.pruned]:
        raise Refusal(
            Reason.NO_MATCH,
            f"{purpose} needs every game's log, and the store has pruned "
            f"{counted(len(pruned), 'game')} of this event, such as {pruned[0]}. The server's "
            "operator can bring them back from the backup with `rallylog restore DIR`.",
        )


def check_is_organiser(client: Client, plan: Plan) -> None:
    if plan.organiser not in ("", client.player):
        raise Refusal(
            Reason.NOT_ARBITER,
            "This needs the key of the file's `organiser`, and yours is another. Restore that "
            "key, or take the `organiser` line out to run an event of your own.",
        )


def invite_codes(organiser: Client, event: str, entrant: Entrant) -> dict[str, str]:
    """Gives the entrant's code by their name, or one for each of its two people."""
    names = [f"{entrant.name}: {person}" for person in entrant.people] or [entrant.name]
    secrets = [f"{entrant.name}\n{person}" for person in entrant.people] or [entrant.name]
    return {
        name: derived_key(organiser.key, f"tournament/invite\n{event}\n{secret}")[:32]
        for name, secret in zip(names, secrets, strict=True)
    }


def wait_for_game(client: Client, invite: Invite) -> bool:
    """Waits until the entrant has a game. Gives False instead once the event looks over."""
    lookout = Lookout(client, invite=invite.code)
    while not first_open(games := lookout.matches()):
        own = next((game for game in games if isinstance(game, Summary)), None)
        if own is None or (name := own.created.labels.get("tournament")) is None:
            lookout.wait()
            continue
        ledger = find(client, name, own.creator).ledger
        if ledger.sheets and is_finished(ledger):
            return False
        # The last game of the event may be that of others.
        Lookout(client, lookout.cursor, labels={"tournament": name}).wait()
    return True
