"""What must hold after the faults, judged from the store through a server that saw none of them."""

from collections import defaultdict
from contextlib import suppress
from itertools import groupby

from rallylog_client import Client, Summary
from rallylog_engine import Reason, Refusal, Tapped
from rallylog_engine.toolkit import is_bot, is_director
from rallylog_replay import Archive, audit, read_archive
from rallylog_server import backups
from rallylog_server.stores import open_store
from tests.support.processes import ServerProcess
from tests.support.waiting import until

# What the tables' own races and wrong taps earn. Any other refusal is the server's fault.
_EARNED = {
    Reason.STALE,
    Reason.ILLEGAL_TAP,
    Reason.UNREADABLE_TAP,
    Reason.NO_UNDO,
    Reason.MATCH_OVER,
    Reason.SECRET,
}


async def stored_archives(url, ledger):
    """Of each match that the store lists or that anyone was answered for."""
    store = await open_store(url)
    try:
        matches = {match async for match in backups.match_ids(store)} | ledger.watchers.keys()
        copies = {match: await backups.copy_of(store, match) for match in matches}
        return {match: copy.archive for match, copy in copies.items() if copy}
    finally:
        await store.close()


def listed_matches(url):
    with ServerProcess(url) as server, Client(server.address) as client:
        return [each.match for each in client.matches() if isinstance(each, Summary)]


def wait_until_shown(address, match):
    """Fails if the server at that address goes on reading from a Redis that lacks the match."""

    def is_shown():
        with suppress(Refusal):
            return client.view(match)

    with Client(address) as client:
        until(is_shown)


def faults_in(ledger, archives, listed, tournament_games, may_roll_back):
    """A sentence for each thing that is wrong. Nobody watches the games of the tournaments."""
    logs = {match: read_archive(archive) for match, archive in archives.items()}
    commands = defaultdict(list)  # request id: each run of events that it caused
    for match, log in logs.items():
        for request, events in groupby(log, key=lambda each: each.event.request):
            commands[request].append((match, list(events)))
        if not (verdict := audit(Archive(archives[match]))).ok:
            yield f"The audit of {match} fails: {verdict.reason}"
    for request, (player, response) in ledger.answered.items():
        view = response.view
        ends = [(m, run[-1].seq, run[-1].hash, run[0].event.player) for m, run in commands[request]]
        if ends != [(view.match_id, view.seq, view.hash, player)]:
            yield f"{request} was answered with event {view.seq}, and the logs have {ends}."
    for request, reason in ledger.refused.items():
        if commands[request]:
            yield f"{request} was refused as {reason}, and is in a log."
        elif reason not in _EARNED and not (may_roll_back and reason is Reason.LOG_GONE):
            yield f"{request} was refused as {reason}."
    for request in commands.keys() - ledger.answered.keys() - ledger.refused.keys():
        [(_, run), *again] = commands[request]
        if is_director(run[0].event.player):
            if again:
                yield f"A director's command {request} took effect more than once."
        elif not is_bot(run[0].event.player):
            yield f"{request} is in a log, and nobody was told."
        elif again or sum(type(each.event.body) is Tapped for each in run) != 1:
            yield f"A bot's command {request} took effect more than once."
    for match, watcher in ledger.watchers.items():
        if watcher.seen != [(each.seq, each.hash) for each in logs.get(match, ())]:
            yield f"The watcher of {match} did not see exactly its log."
        if watcher.restarts and not may_roll_back:
            yield f"The watcher of {match} saw an event that is gone."
    made = ledger.watchers.keys() | tournament_games
    if sorted(listed) != sorted(made):
        yield f"These are not listed exactly once: {set(listed) ^ made}."
