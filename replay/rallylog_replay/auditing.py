"""The audit: what an archive proves, and what it cannot."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from rallylog_engine import (
    Drawn,
    Log,
    Outage,
    Refusal,
    Resigned,
    Ruled,
    SeatMoved,
    Seed,
    SeedRevealed,
    Tapped,
    TimedOut,
)
from rallylog_replay.archives import Archive
from rallylog_replay.log_files import DamagedArchive
from rallylog_replay.record_writer import line_of
from rallylog_replay.trees import Tree

NO_RECEIPT = "No receipt was checked, so a log that was rewritten whole would pass too."


class Receipt(Struct, frozen=True):
    """A hash that a server once answered with, and its `seq` if that was kept."""

    hash: str
    seq: int | None = None


class Verdict(Struct, frozen=True):
    """`seq` is the first event that fails. `caveats` is what even a pass does not vouch for."""

    ok: bool
    match: str
    events: int = 0
    hash: str = ""
    seq: int | None = None
    reason: str | None = None
    draws_checked: int = 0
    receipts_checked: int = 0
    caveats: tuple[str, ...] = ()
    rulings: tuple[str, ...] = ()
    checked: bool = True  # If not, `reason` says why, and nothing is known against the log.


def audit(archive: Archive, receipts: Iterable[Receipt] = ()) -> Verdict:
    return audit_with_log(archive, receipts)[0]


def audit_with_log(
    archive: Archive, receipts: Iterable[Receipt] = ()
) -> tuple[Verdict, Log | None]:
    """Gives the verdict, and also the log if the archive passes."""
    receipts = list(receipts)
    try:
        log = audited_log(archive, receipts)
    except DamagedArchive as damage:
        return Verdict(False, archive.match, seq=damage.seq, reason=damage.cause), None
    drawn = [match.event.body.key for match in log if type(match.event.body) is Drawn]
    given = sum(key in log.given_luck for key in drawn)
    return Verdict(
        ok=True,
        match=archive.match,
        events=len(log),
        hash=log.last_hash,
        draws_checked=len(drawn) - given if log.now.revealed else 0,
        receipts_checked=len(receipts),
        caveats=tuple(_caveats(log, given, len(drawn), bool(receipts))),
        rulings=tuple(_rulings(log)),
    ), log


def audited_log(archive: Archive, receipts: Iterable[Receipt] = ()) -> Log:
    """Gives the archive's log. Raises DamagedArchive for the first event that fails any check."""
    log, failures = Log(), []
    try:
        archive.fold_into(log)
        found = [
            *_wrong_annotations(log),
            *_unfinished_command(log),
            *missing_receipts([match.hash for match in log], receipts),
        ]
        failures += [archive.damaged(seq, cause) for seq, cause in found]
    except DamagedArchive as damage:
        failures.append(damage)
    if log and (wrong := next(_wrong_outcomes(log, _seed_of(log, archive)), None)):
        failures.append(archive.damaged(*wrong))
    if failures:
        raise min(failures, key=lambda failure: failure.seq)
    return log


def _seed_of(log: Log, archive: Archive) -> Seed | None:
    """Finds the seed even past a failing event: a forged card may only make a later tap fail."""
    if log.now.revealed:
        return log.now.revealed
    bodies = (event.body for event in archive.readable_events())
    seeds = (Seed(body.seed, body.salt) for body in bodies if type(body) is SeedRevealed)
    return next((seed for seed in seeds if seed.commitment() == log.now.created.commitment), None)


def _wrong_outcomes(log: Log, seed: Seed | None) -> Iterator[tuple[int, str]]:
    drawn_before: dict[str, str] = {}
    for match in log:
        body, before = match.event.body, match.line.previous
        if type(body) is not Drawn or before is None:
            continue
        if body.key in log.given_luck:
            source, right = "the given luck", log.given_luck[body.key]
        elif seed:
            source, right = "the seed", seed.outcome(match.setup.game.draw(before.state))
        else:
            source, right = "its first draw", drawn_before.setdefault(body.key, body.outcome)
        if body.outcome != right:
            yield (
                match.seq,
                f"{body.key} came as `{body.outcome}`, but {source} gives `{right[:80]}`.",
            )


def _wrong_annotations(log: Log) -> Iterator[tuple[int, str]]:
    """The fold leaves this to the audit, so that a server loads a match without playing them."""
    if not (annotations := log.now.annotations):
        return
    as_created = log.rest_of_command(0, len(log))[-1]
    try:
        if Tree.of(line_of(as_created)).annotations() != annotations:
            yield 1, "Its notes and variations are not those of a record of its line."
    except Refusal as refusal:
        yield 1, f"A note or a variation cannot stand. {refusal.message}"


def _unfinished_command(log: Log) -> Iterator[tuple[int, str]]:
    if log.now.owes_a_draw:
        yield len(log) + 1, "It is missing: the log ends before a draw that a tap called up."
    elif log.now.result and not log.now.revealed:
        yield len(log) + 1, "It is missing: the match has ended, and its seed is not revealed."


def missing_receipts(
    hashes: Sequence[str], receipts: Iterable[Receipt]
) -> Iterator[tuple[int, str]]:
    """`hashes` are those of a log's events, in order."""
    known, last = set(hashes), len(hashes)
    for receipt in receipts:
        if receipt.hash in known:
            continue
        name = f"receipt {receipt.hash[:12]}…"
        if receipt.seq is None:
            yield last, f"No event has the hash of {name}: the log was rewritten or cut short."
        elif receipt.seq > last:
            cause = f"It is missing: {name} is for event {receipt.seq}"
            yield last + 1, f"{cause}. The log was cut short, or this is an old copy of it."
        else:
            yield receipt.seq, f"Its hash is not that of {name}: the log was rewritten up to here."


def _rulings(log: Log) -> Iterator[str]:
    for match in log:
        if type(body := match.event.body) is Ruled:
            earlier = log.at(match.seq - 1).result
            instead = f", in place of `{earlier}`" if earlier else ""
            yield f"Event {match.seq}: {match.result}{instead}. {body.reason}"


def _caveats(log: Log, given: int, draws: int, has_receipts: bool) -> Iterator[str]:
    now = log.now
    copied = Counter(type(match.event.body) for match in log if match.is_opening(match.event))
    if taps := copied[Tapped]:
        were = "1 tap was" if taps == 1 else f"{taps} taps were"
        yield f"{were} copied in by the creator, not made from a seat."
    for kind, name in ((Resigned, "resignation"), (TimedOut, "timeout"), (Ruled, "ruling")):
        if copied[kind]:
            yield f"The {name} was copied in by the creator, not made from a seat."
    if log.given_luck:
        yield (
            f"Luck was given: {given} of {draws} outcomes came from a record or a parent match. "
            "The creator may have chosen them."
        )
    for match in log:
        if type(body := match.event.body) is SeatMoved:
            yield f"Event {match.seq}: the arbiter moved seat {body.seat} to player {body.to[:8]}."
    if outages := [m.event.body.ms for m in log if type(m.event.body) is Outage]:
        yield f"On the server's word, {sum(outages) / 1000:,.1f} s of outage were not charged."
    if now.created.seed_chosen:
        yield "The creator chose the seed, and so could know every draw."
    if not now.revealed:
        yield "The seed is not revealed until the match ends, so its draws are not checked yet."
    else:
        reveal = next(match.seq for match in log if match.revealed)
        if now.line_seq > reveal:
            yield f"Play went on after event {reveal} revealed the seed, with every draw knowable."
    if not has_receipts:
        yield NO_RECEIPT
