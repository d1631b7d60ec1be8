"""A server's tournament as a static site, which has its journal and so can be audited alone."""

from collections.abc import Iterator
from concurrent.futures import Executor
from pathlib import Path

from msgspec.json import encode
from msgspec.structs import replace

from rallylog_arena.tournaments.club.fetching import club_standings, read_journal
from rallylog_arena.tournaments.club.proof import failing, prove_journal
from rallylog_arena.tournaments.core.standings import Standings
from rallylog_arena.tournaments.proof import Finding, Proof, Receipts
from rallylog_arena.tournaments.published import (
    ARCHIVES,
    INDEX,
    JOURNAL,
    read_published,
    table_on_page,
)
from rallylog_arena.tournaments.site import Save, check_is_free, write_pages
from rallylog_client import Client, Reason, Refusal
from rallylog_engine.toolkit import MAX_ARCHIVE_BYTES
from rallylog_replay.analysis.toolkit import Progress, no_progress
from rallylog_replay.tournaments.toolkit import TournamentState


def publish_tournament(
    client: Client,
    tournament_id: str,
    folder: Path,
    executor: Executor,
    save: Save,
    progress: Progress = no_progress,
) -> Standings:
    """Writes the site of the games that are over. It may be written again as play goes on."""
    data = client.export_tournament(tournament_id)
    state = read_journal(data, tournament_id).state
    if not (standings := _as_published(state)).games:
        raise Refusal(Reason.NO_MATCH, f"No game of {state.name} has ended yet.")
    check_is_free(folder, standings, state.id)
    folder.mkdir(parents=True, exist_ok=True)
    save(folder / JOURNAL, data)
    write_pages(client, standings, state.setup, folder, executor, save, progress)
    return standings


def is_a_servers_site(folder: Path) -> bool:
    return (folder / JOURNAL).exists()


def prove_site(
    folder: Path, executor: Executor, receipts: Receipts, progress: Progress = no_progress
) -> Proof:
    def read_archive(match: str) -> bytes:
        if not (path := folder / ARCHIVES / f"{match}.jsonl").is_file():
            raise Refusal(Reason.BAD_FILE, "Its archive is missing.")
        return _read(path)

    published, data = read_published(folder), _read(folder / JOURNAL)
    found = prove_journal(data, [], read_archive, executor, receipts, progress)
    note = "Only the receipts of those who played could expose a folder that was forged whole."
    found = replace(found, notes=[Finding(None, note), *found.notes])
    if not found.ok:
        return found
    right = _as_published(read_journal(data, JOURNAL).state)
    return failing(found, _against_the_journal(folder, published, right))


def _as_published(state: TournamentState) -> Standings:
    standings = club_standings(state)
    return replace(standings, games=[game for game in standings.games if game.hash])


def _against_the_journal(folder: Path, published: Standings, right: Standings) -> Iterator[Finding]:
    listed = {game.match for game in right.games}
    for path in sorted((folder / ARCHIVES).glob("*.jsonl")):
        if path.stem not in listed:
            yield Finding(path.stem, "Its archive was added: the journal does not have it.")
    for row in right.standings:
        if published.standings[row.rank - 1 : row.rank] != [row]:
            yield Finding(None, f"By the journal, place {row.rank} is {encode(row).decode()}.")
    if published != right:
        yield Finding(None, "The standings are not those that the journal gives.")
    if table_on_page(folder) != [[str(r.rank), r.name, str(r.points)] for r in right.standings]:
        yield Finding(None, f"The table in {INDEX} is not the one that the journal gives.")


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_ARCHIVE_BYTES + 1)
