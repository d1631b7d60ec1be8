"""The audit of a whole event: every log, and that the standings follow from them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from itertools import pairwise
from math import isclose
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import astuple, replace

from rallylog_arena.tournaments.core.toolkit import (
    SprtState,
    Standings,
    due,
    first_outdated_round,
)
from rallylog_arena.tournaments.fair_draws import Results, unfair_draws
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.finding import check_follows, check_has_logs, find
from rallylog_arena.tournaments.plan import Plan
from rallylog_arena.tournaments.published import ARCHIVES, INDEX, read_published, table_on_page
from rallylog_client import Client, Reason, Refusal, Summary
from rallylog_engine import CHANCE
from rallylog_engine.toolkit import MAX_ARCHIVE_BYTES, summary_of
from rallylog_replay import Archive, Receipt
from rallylog_replay.analysis.toolkit import Progress, in_order, no_progress
from rallylog_replay.toolkit import audit_with_log

_MOST_GAPS = 100  # that are named in one pairing

Receipts = Callable[[str], list[Receipt]]  # those that the user has kept of a match


class Finding(Struct, frozen=True):
    match: str | None
    text: str


class Proof(Struct, frozen=True):
    ok: bool
    tournament: str
    organiser: str
    matches: int
    failures: list[Finding]
    rulings: list[Finding]
    notes: list[Finding]
    unchecked: list[Finding]  # logs of a newer format, which neither pass nor fail


class _Checked(NamedTuple):
    match: str
    summary: Summary | None = None
    failure: str = ""
    rulings: tuple[str, ...] = ()
    too_new: str = ""
    results: Results = ()


def _refused(match: str, refusal: Refusal) -> _Checked:
    if refusal.reason is Reason.NEWER_FORMAT:
        return _Checked(match, too_new=refusal.message)
    return _Checked(match, failure=refusal.message)


def _unreadable(client: Client, match: str) -> _Checked:
    """Asks why a match cannot be read, since a listing does not say."""
    try:
        client.summary(match)
    except Refusal as refusal:
        if refusal.reason is Reason.NEWER_FORMAT:
            return _refused(match, refusal)
    return _Checked(match, failure="Its log cannot be read.")


def _check(job: tuple[str, bytes, list[Receipt]]) -> _Checked:
    name, data, receipts = job
    try:
        verdict, log = audit_with_log(Archive(data, name), receipts)
    except Refusal as refusal:
        return _refused(name, refusal)
    if log is None:
        return _Checked(name, failure=f"Its audit fails at event {verdict.seq}. {verdict.reason}")
    if log.now.id != name:
        return _Checked(name, failure=f"It holds another match, {log.now.id}.")
    is_copied = log.given_luck or any(
        m.is_opening(m.event) and m.line.by not in (None, CHANCE) for m in log
    )
    failure = "Its luck or its first taps were copied in, not played." if is_copied else ""
    results = tuple(
        (now.event.time, now.result)
        for before, now in pairwise(log)
        if now.result and now.result != before.result
    )
    return _Checked(name, summary_of(log.now), failure, verdict.rulings, results=results)


def prove_folder(
    folder: Path, executor: Executor, receipts: Receipts, progress: Progress = no_progress
) -> Proof:
    published = read_published(folder)
    paths = sorted((folder / ARCHIVES).glob("*.jsonl"))
    jobs = ((path.stem, _read(path), receipts(path.stem)) for path in paths)
    checked = list(in_order(executor, _check, jobs, progress, len(paths)))
    ledger = FileLedger(published.tournament, published.organiser, _summaries(checked))
    failures = [*_bad_logs(checked), *_against_the_list(published, checked)]
    is_all_read = not _too_new(checked)
    if is_all_read and not failures:
        failures += [Finding(m.match, "It is no game of this event.") for m in ledger.strays]
        failures += _gaps(ledger, is_finished=published.finished)
    if is_all_read and not failures:
        failures += _against_the_standings(published, ledger, table_on_page(folder))
    note = "Only the receipts of those who played could expose a folder that was forged whole."
    notes = [Finding(None, note), *_unrecorded_withdrawals(published, ledger)]
    return _proof(ledger, checked, failures, notes)


def prove_on_server(
    client: Client,
    plan: Plan,
    executor: Executor,
    receipts: Receipts,
    progress: Progress = no_progress,
) -> Proof:
    listed, unreadable, _ = find(client, plan.name, plan.organiser or client.player)
    if not (listed.sheets or listed.orphans or unreadable):
        raise Refusal(Reason.NO_MATCH, f"This store has no game of {plan.name} by that organiser.")
    check_follows(plan, listed)
    stray = "It has the event's label, but does not count."
    notes = [Finding(match.match, stray) for match in listed.strays]
    matches = [*listed.matches.values(), *listed.orphans]
    check_has_logs(matches, "An audit")
    live = [match for match in matches if not match.result]
    notes += [Finding(match.match, "It is still in play, so it was not audited.") for match in live]

    def jobs() -> Iterator[tuple[str, bytes, list[Receipt]]]:
        for match in matches:
            if not match.result:
                continue
            try:
                archive = client.export(match.match)
            except Refusal as refusal:
                if refusal.reason not in (Reason.DAMAGED_LOG, Reason.NEWER_FORMAT):
                    raise
                unreadable.append(match.match)  # A listing reads only a finished log's end.
                continue
            yield match.match, archive, [*receipts(match.match), Receipt(match.hash, match.seq)]

    checked = list(in_order(executor, _check, jobs(), progress, len(matches) - len(live)))
    checked = [*(_unreadable(client, match) for match in unreadable), *checked]
    failures, is_all_read = _bad_logs(checked), not _too_new(checked)
    ledger = FileLedger(listed.name, listed.organiser, [*_summaries(checked), *live])
    if is_all_read:
        failures += _gaps(listed, is_finished=False)
    if is_all_read and not failures:
        failures += _against_the_standings(listed.standings(plan), ledger, None)
    if (owed := len(list(due(listed)))) and not (failures or listed.terms.sprt):
        notes.append(Finding(None, f"Games of the rounds so far that are still to start: {owed}."))
    return _proof(ledger, checked, failures, notes)


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_ARCHIVE_BYTES + 1)


def _summaries(checked: Iterable[_Checked]) -> list[Summary]:
    return [each.summary for each in checked if each.summary]


def _bad_logs(checked: Iterable[_Checked]) -> list[Finding]:
    return [Finding(each.match, each.failure) for each in checked if each.failure]


def _too_new(checked: Iterable[_Checked]) -> list[Finding]:
    return [Finding(each.match, each.too_new) for each in checked if each.too_new]


def _proof(
    ledger: FileLedger, checked: list[_Checked], failures: list[Finding], notes: list[Finding]
) -> Proof:
    if not (failures or _too_new(checked)):
        failures = list(_unfair_pairings(ledger, checked))
    failures = [*failures, *_chosen_luck(ledger)]
    notes = [*notes, *_notes_on_draws(ledger)]
    rulings = [Finding(each.match, ruling) for each in checked for ruling in each.rulings]
    unchecked = _too_new(checked)
    ok = not (failures or unchecked)
    return Proof(
        ok, ledger.name, ledger.organiser, len(checked), failures, rulings, notes, unchecked
    )


def _unfair_pairings(ledger: FileLedger, checked: list[_Checked]) -> Iterator[Finding]:
    for slot in unfair_draws(ledger, {each.match: each.results for each in checked}):
        cause = f"The pairings of round {slot.round} do not follow from the results as they stood."
        yield Finding(ledger.matches[slot].match, cause)


def _notes_on_draws(ledger: FileLedger) -> Iterator[Finding]:
    if not all(stored.system for stored in ledger.draws.values()):
        yield Finding(None, "The pairings that release 1.0.0 drew were not checked.")
    if round := first_outdated_round(ledger):
        yield Finding(None, f"Round {round} has an entrant whom a later ruling put out.")


def _chosen_luck(ledger: FileLedger) -> Iterator[Finding]:
    """Finds games with a chosen seed, which is fair only between built-in bots."""
    for slot, match in ledger.matches.items():
        if match.created.seed_chosen and not ledger.is_between_bots(slot):
            yield Finding(match.match, "The organiser chose its seed, and so knew its luck.")


def _unrecorded_withdrawals(published: Standings, ledger: FileLedger) -> Iterator[Finding]:
    """Finds withdrawals after the last round. They are on no sheet, yet may end the event."""
    recorded = {ledger.entrants[number].name for number in ledger.withdrawn}
    for row in published.standings:
        if row.withdrawn and row.name not in recorded:
            yield Finding(None, f"Only the organiser's word says that {row.name} has withdrawn.")


def _against_the_list(published: Standings, checked: list[_Checked]) -> Iterator[Finding]:
    games, found = {game.match: game for game in published.games}, {c.match: c for c in checked}
    for match, game in games.items():
        which = f"round {game.round}, game {game.game}, {game.south} v {game.north}"
        if match not in found:
            yield Finding(match, f"Its archive is missing: {which}.")
        elif (summary := found[match].summary) and summary.hash != game.hash:
            yield Finding(match, f"Its archive has changed since the standings were made: {which}.")
    for match in found.keys() - games.keys():
        yield Finding(match, "Its archive was added: the standings do not list it.")


def _gaps(ledger: FileLedger, is_finished: bool) -> Iterator[Finding]:
    """Finds games that are missing, though a later game shows that they were played."""
    if ledger.orphans:
        round = len(ledger.sheets) + 1
        yield Finding(None, f"The first match of round {round}, with its pairings, is missing.")
    missing = {s._replace(attempt=s.attempt - 1) for s in ledger.attempts if s.attempt > 1}
    for slot in due(ledger, each_at_most=_MOST_GAPS):
        is_past = is_finished or slot.round < len(ledger.sheets)
        if is_past and slot.attempt == 1:
            missing.add(slot)
    for slot in sorted(missing - ledger.attempts.keys()):
        yield Finding(None, f"A match is missing: {ledger.describe(slot)}.")


def _against_the_standings(
    published: Standings, ledger: FileLedger, on_page: list[list[str]] | None
) -> Iterator[Finding]:
    if not ledger.sheets:
        yield Finding(None, "There is no game to make standings from.")
        return
    plan, said_to_have_left = ledger.as_plan(), {r.name for r in published.standings if r.withdrawn}
    right = ledger.standings(replace(plan, withdrawn=plan.withdrawn | said_to_have_left))
    for said, game in zip(published.games, right.games, strict=False):
        if said != game:
            yield Finding(game.match, f"The standings misreport it. By its log: {game.outcome}.")
    for row in right.standings:
        # A site that release 1.0.0 wrote does not say which ties the seed decides.
        accepted = [[row]] if ledger.has_fide_tiebreaks else [[row], [replace(row, by_seed=False)]]
        if published.standings[row.rank - 1 : row.rank] not in accepted:
            yield Finding(None, f"By the logs, place {row.rank} is {encode(row).decode()}.")
    if len(published.games) != len(right.games):
        yield Finding(None, f"The logs have {len(right.games)} games, and the standings do not.")
    if not _is_same_test(published.sprt, right.sprt):
        yield Finding(None, f"By the logs, the SPRT is {encode(right.sprt).decode()}.")
    if _outline(published) != _outline(right):
        yield Finding(None, "The format, entrants or pairings are not those of the logs.")
    if published.finished and not right.finished:
        yield Finding(None, "The event is said to be over, but by the logs a round is missing.")
    if on_page not in (None, [[str(r.rank), r.name, str(r.points)] for r in right.standings]):
        yield Finding(None, f"The table in {INDEX} is not the one that the logs give.")


def _outline(event: Standings) -> tuple[object, ...]:
    pairings = [(each.round, each.entrants, each.wins) for each in event.pairings]
    return event.format, event.order, event.rounds, pairings, len(event.standings)


def _is_same_test(said: SprtState | None, right: SprtState | None) -> bool:
    """Compares loosely, since another machine may round a logarithm differently."""
    if not (said and right):
        return said == right
    figures = zip(astuple(said), astuple(right), strict=True)
    return all(isclose(a, b, abs_tol=1e-6) if type(b) is float else a == b for a, b in figures)
