"""The event as a static site: standings, luck and skill, highlights, replay pages and archives."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from rallylog_arena.tournaments.core.toolkit import (
    MEANINGS,
    Played,
    Standings,
)
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.finding import check_has_logs
from rallylog_arena.tournaments.plan import Plan
from rallylog_arena.tournaments.published import (
    ARCHIVES,
    INDEX,
    JOURNAL,
    PAGES,
    STANDINGS,
    read_published,
    standings_file,
)
from rallylog_client import Client, Reason, Refusal
from rallylog_engine import Setup
from rallylog_engine.toolkit import SIDES, side_of
from rallylog_replay import Archive, Receipt
from rallylog_replay.analysis import PlayedRally, ReviewedStep, review
from rallylog_replay.analysis.toolkit import Progress, in_order, no_progress
from rallylog_replay.page import Link, Replay, render_page
from rallylog_replay.page.toolkit import game_title, templates_of
from rallylog_replay.toolkit import JournalArchive, audit_with_log

_HIGHLIGHTS = 10

Totals = defaultdict[str, float]
Save = Callable[[Path, bytes], None]


class _Reviewed(NamedTuple):
    archive: bytes
    page: bytes
    totals: dict[str, Totals]  # by side
    mistakes: list[ReviewedStep]
    rallies: list[tuple[int, PlayedRally]]  # with their numbers


def write_site(
    client: Client,
    ledger: FileLedger,
    plan: Plan,
    folder: Path,
    executor: Executor,
    save: Save,
    progress: Progress = no_progress,
) -> Standings:
    """Writes the site of the games that are over. It may be written again as play goes on."""
    over = [match for match in ledger.matches.values() if match.result]
    ledger = FileLedger(ledger.name, ledger.organiser, over)
    if not ledger.attempts:
        raise Refusal(Reason.NO_MATCH, f"No game of {plan.name} has ended yet, or not its first.")
    standings = ledger.standings(plan)
    check_is_free(folder, standings)
    check_has_logs(ledger.matches.values(), "A review")
    write_pages(client, standings, ledger.terms.setup, folder, executor, save, progress)
    return standings


def write_pages(
    client: Client,
    standings: Standings,
    setup: Setup,
    folder: Path,
    executor: Executor,
    save: Save,
    progress: Progress,
) -> None:
    """Every game of `standings` must be over."""
    for name in (ARCHIVES, PAGES):
        (folder / name).mkdir(parents=True, exist_ok=True)
    games = standings.games
    jobs = ((client.export(game.match), game.hash, standings.tournament) for game in games)
    totals: dict[str, Totals] = {row.name: Totals(float) for row in standings.standings}
    mistakes: list[tuple[Played, ReviewedStep]] = []
    rallies: list[tuple[Played, int, PlayedRally]] = []
    reviews = in_order(executor, _review, jobs, progress, len(games))
    for found, game in zip(reviews, games, strict=True):
        save(folder / ARCHIVES / f"{game.match}.jsonl", found.archive)
        save(folder / PAGES / f"{game.match}.html", found.page)
        if game.counts:
            _add(totals[game.south], found.totals["S"].items())
            _add(totals[game.north], found.totals["N"].items())
            mistakes += [(game, step) for step in found.mistakes]
            rallies += [(game, *rally) for rally in found.rallies]
    template = templates_of("rallylog_arena.tournaments").get_template(INDEX)
    page = template.render(
        meanings=MEANINGS,
        event=standings,
        game=game_title(setup),
        totals=totals,
        games_of=_games_by_entrant(games),
        mistakes=sorted(mistakes, key=lambda each: -_cost(each[1]))[:_HIGHLIGHTS],
        rallies=sorted(rallies, key=lambda each: -each[2].shots)[:_HIGHLIGHTS],
    )
    save(folder / STANDINGS, standings_file(standings))
    save(folder / INDEX, page.encode())


def _games_by_entrant(games: list[Played]) -> dict[str, list[Played]]:
    own: dict[str, list[Played]] = defaultdict(list)
    for game in games:
        if game.counts:
            own[game.south].append(game)
            own[game.north].append(game)
    return own


def check_is_free(folder: Path, event: Standings, journal_id: str = "") -> None:
    """A server's tournaments may share a name, so the id of their journal tells them apart."""
    if (path := folder / JOURNAL).exists():
        is_free = JournalArchive(path.read_bytes(), str(path)).id == journal_id
    elif (folder / STANDINGS).exists() and not journal_id:
        there = read_published(folder)
        is_free = (there.tournament, there.organiser) == (event.tournament, event.organiser)
    else:
        is_free = not (folder / INDEX).exists()
    if not is_free:
        raise Refusal(Reason.BAD_FILE, f"{folder} already holds another site. Choose a new folder.")


def _add(totals: Totals, figures: Iterable[tuple[str, float]]) -> None:
    for name, figure in figures:
        totals[name] += figure


def _cost(step: ReviewedStep) -> float:
    return step.decision.loss.game if step.decision and step.decision.grade else 0


def _review(job: tuple[bytes, str, str]) -> _Reviewed:
    data, hash, event = job
    verdict, log = audit_with_log(Archive(data), [Receipt(hash)])
    if log is None:
        cause = f"Match {verdict.match} fails its audit at event {verdict.seq}. {verdict.reason}"
        raise Refusal(Reason.DAMAGED_LOG, cause)
    if log.last_hash != hash:
        raise Refusal(Reason.STALE, f"Match {verdict.match} changed meanwhile. Run this again.")
    with ThreadPoolExecutor(1) as inline:
        found = review(log.now.setup.game, log.now.line, inline)
    index = Link(event, f"../{INDEX}")
    page = render_page(Replay.of_log(log), verdict, found, index=index)
    totals = {side: Totals(float, luck=found.luck_of(side)) for side in SIDES}
    for name, seat in found.seats.items():
        own = [*seat.grades.items(), ("decisions", seat.decisions), ("loss", seat.loss.game)]
        _add(totals[side_of(name)], own)
    worst = sorted(filter(_cost, found.steps), key=_cost, reverse=True)[:_HIGHLIGHTS]
    longest = sorted(enumerate(found.figures.rallies, 1), key=lambda each: -each[1].shots)
    return _Reviewed(data, page.encode(), totals, worst, longest[:_HIGHLIGHTS])
