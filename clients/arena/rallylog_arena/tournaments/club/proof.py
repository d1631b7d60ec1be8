"""The audit of a server's tournament: its journal, each draw, every log, and the standings."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple

from msgspec.structs import replace

from rallylog.v1.tournament_pb2 import Tournament
from rallylog_arena.tournaments.club.draw_checks import faults_of_draws
from rallylog_arena.tournaments.club.fetching import club_standings, read_journal
from rallylog_arena.tournaments.club.match_checks import (
    Expected,
    Lines,
    expected_of,
    faults_of_match,
    lines_of,
)
from rallylog_arena.tournaments.proof import Finding, Proof, Receipts
from rallylog_client import Client, Reason, Refusal
from rallylog_replay import Archive, Receipt
from rallylog_replay.analysis.toolkit import Progress, in_order, no_progress
from rallylog_replay.toolkit import Journal, JournalArchive, audit_journal, audit_with_log
from rallylog_replay.tournaments.toolkit import TournamentState, events

ReadArchive = Callable[[str], bytes]  # It is given a match's id, and may raise a refusal.

_NO_LOG = (Reason.DAMAGED_LOG, Reason.NEWER_FORMAT, Reason.NO_MATCH, Reason.BAD_FILE)


class _Job(NamedTuple):
    archive: bytes | Refusal
    receipts: list[Receipt]
    expected: Expected


class _Checked(NamedTuple):
    match: str
    faults: list[str]
    rulings: tuple[str, ...] = ()
    lines: Lines | None = None
    too_new: str = ""


def prove_tournament(
    client: Client,
    tournament_id: str,
    executor: Executor,
    receipts: Receipts,
    progress: Progress = no_progress,
) -> Proof:
    """Audits a tournament on a server, and the standings that the server shows of it."""
    shown = client.tournament(tournament_id)
    data = client.export_tournament(tournament_id)

    def read_archive(match: str) -> bytes:
        if client.summary(match).pruned:
            raise _Pruned(match)
        return client.export(match)

    found = prove_journal(
        data, [Receipt(shown.hash, shown.seq)], read_archive, executor, receipts, progress
    )
    if not found.ok:
        return found
    state = read_journal(data, tournament_id).at(shown.seq).state
    return failing(found, _against_what_is_shown(shown, state))


class _Pruned(Refusal):
    def __init__(self, match: str) -> None:
        super().__init__(
            Reason.READ_ONLY,
            f"An audit needs every game's log, and the store has pruned {match}. The server's "
            "operator can bring it back from the backup with `rallylog restore DIR`.",
        )


def prove_journal(
    data: bytes,
    own_receipts: list[Receipt],
    read_archive: ReadArchive,
    executor: Executor,
    receipts: Receipts,
    progress: Progress = no_progress,
) -> Proof:
    archive = JournalArchive(data, "The journal")
    if not (verdict := audit_journal(archive, own_receipts)).ok:
        failure = Finding(None, f"The journal fails at event {verdict.seq}. {verdict.reason}")
        return Proof(False, archive.id, "", 0, [failure], [], [], [])
    journal = read_journal(data, "The journal")
    state = journal.state
    over = [
        each for each in expected_of(journal).values() if each.game.known and each.game.known.hash
    ]
    jobs = (_job(each, read_archive, receipts) for each in over)
    checked = list(in_order(executor, _check, jobs, progress, len(over)))
    failures = [Finding(None, fault) for fault in faults_of_draws(journal)]
    failures += [Finding(each.match, fault) for each in checked for fault in each.faults]
    failures += _wrong_beginnings(state, checked)
    unchecked = [Finding(each.match, each.too_new) for each in checked if each.too_new]
    return Proof(
        ok=not (failures or unchecked),
        tournament=state.name,
        organiser=state.organiser,
        matches=len(checked),
        failures=failures,
        rulings=[Finding(each.match, ruling) for each in checked for ruling in each.rulings],
        notes=list(_notes(journal)),
        unchecked=unchecked,
    )


def failing(found: Proof, faults: Iterable[Finding]) -> Proof:
    failures = [*found.failures, *faults]
    return replace(found, ok=found.ok and not failures, failures=failures)


def _job(expected: Expected, read_archive: ReadArchive, receipts: Receipts) -> _Job:
    match = expected.game.match
    try:
        return _Job(read_archive(match), receipts(match), expected)
    except Refusal as refusal:
        if refusal.reason not in _NO_LOG:
            raise
        return _Job(refusal, [], expected)


def _check(job: _Job) -> _Checked:
    match = job.expected.game.match
    try:
        if isinstance(job.archive, Refusal):
            raise job.archive
        verdict, log = audit_with_log(Archive(job.archive, match), job.receipts)
    except Refusal as refusal:
        if refusal.reason is Reason.NEWER_FORMAT:
            return _Checked(match, [], too_new=refusal.message)
        return _Checked(match, [refusal.message])
    if log is None:
        return _Checked(match, [f"Its audit fails at event {verdict.seq}. {verdict.reason}"])
    if log.now.id != match:
        return _Checked(match, [f"It holds another match, {log.now.id}."])
    faults = list(faults_of_match(log, job.expected))
    return _Checked(match, faults, verdict.rulings, lines_of(log, job.expected))


def _wrong_beginnings(state: TournamentState, checked: list[_Checked]) -> Iterator[Finding]:
    lines = {each.match: each.lines for each in checked if each.lines}
    for match, own in lines.items():
        game = state.games[match]
        parent = lines.get(game.begun.goes_on_from)
        if parent and parent.handed_on.get(game.from_step) != own.given:
            yield Finding(match, f"Its first steps are not those of {game.begun.goes_on_from}.")


def _notes(journal: Journal[TournamentState]) -> Iterator[Finding]:
    """Lists what could not be checked, and what the organiser did once it had started."""
    state = journal.state
    for game in state.games.values():
        if not game.known:
            yield Finding(game.match, "It is still in play, so it was not audited.")
        elif not game.known.hash:
            yield Finding(game.match, "It had no log that could be played, so it does not count.")
    start = next((e.seq for e in journal.events if isinstance(e.body, events.Started)), journal.seq)
    for happening in state.history:
        if happening.by_organiser and happening.seq > start:
            yield Finding(None, happening.words)
    if own := state.entrant_of(state.organiser):
        yield Finding(None, f"The organiser also plays, as {own.name}.")


def _against_what_is_shown(shown: Tournament, state: TournamentState) -> Iterator[Finding]:
    rows = club_standings(state).standings if state.rounds else []
    right = [(row.rank, row.name, row.points, list(row.tiebreaks.values())) for row in rows]
    if right != [(r.rank, r.name, r.points, list(r.tie_breaks)) for r in shown.standings]:
        yield Finding(None, "The standings that the server shows are not those of its journal.")
