"""What must hold of the studies after the faults, judged from the store."""

import asyncio
from collections import defaultdict
from itertools import groupby

from rallylog_replay.toolkit import STUDY, JournalArchive, audit_journal, write_journal
from rallylog_server.toolkit import journal_ids, read_to_end
from tests.support.journals import server_on


async def faults_in_studies(url, ledger, may_roll_back, patience):
    """A sentence for each thing that is wrong. Followers get `patience` seconds to catch up."""
    async with server_on(url) as server:
        ids = {each async for each in journal_ids(server.store)} | ledger.study_followers.keys()
        ids -= ledger.tournaments.keys()
        stored = {each: await read_to_end(server.store, each, 1) for each in ids}
        archives = [JournalArchive(write_journal(*each)) for each in stored.items() if each[1]]
        journals = {archive.id: archive.read()[0] for archive in archives}
        problems = [
            f"The audit of {archive.id} fails: {verdict.reason}"
            for archive in archives
            if not (verdict := audit_journal(archive)).ok
        ]
        for editor in {each for journal in journals.values() for each in journal.state.editors}:
            own = [each.id for each in journals.values() if editor in each.state.editors]
            if sorted(await _listed(server, editor)) != sorted(own):
                problems.append(f"The studies of {editor} are not listed exactly once.")
    # One that waits for an edit that was lost would wait for ever.
    if behind := [
        follower.task
        for study, followers in ledger.study_followers.items()
        for follower in followers
        if study in journals and follower.can_finish_in(journals[study])
    ]:
        await asyncio.wait(behind, timeout=patience)
    problems += _faults_in_edits(ledger, journals)
    return problems + list(_faults_of_followers(ledger, journals, may_roll_back))


async def _listed(server, editor):
    pages = [await server.journals.page(STUDY, editor)]
    while pages[-1].next:
        pages.append(await server.journals.page(STUDY, editor, pages[-1].next))
    return [row.id for page in pages for row in page.rows]


def _faults_in_edits(ledger, journals):
    """No editor asks for anything that is not allowed, so every refusal is the server's fault."""
    ends = defaultdict(list)  # request id: where each run of its events ends
    for journal in journals.values():
        for request, events in groupby(journal.events, key=lambda event: event.request):
            *_, last = events
            ends[request].append((journal.id, last.seq, last.hash))
    for request in ends.keys() - ledger.edits.keys():
        yield f"{request} is in a study, and nobody was told."
    for request, answers in ledger.edits.items():
        for study, reason in answers:
            if reason:
                yield f"{request} was refused as {reason}."
            elif (found := ends[request]) != [(study.study_id, study.seq, study.hash)]:
                yield f"{request} got entry {study.seq}, and the studies have {found}."


def _faults_of_followers(ledger, journals, may_roll_back):
    for study, followers in ledger.study_followers.items():
        if not (journal := journals.get(study)):
            continue  # Its creation has been reported as lost.
        for follower in followers:
            entries = [deed.seq for deed in journal.state.since(follower.start.seq)]
            if (follower.seen, follower.at.hash) != (entries, journal.hash):
                yield f"A follower of {study} did not see exactly its history."
            if follower.restarts and not may_roll_back:
                yield f"A follower of {study} saw an entry that is gone."
