"""A source, saved as its replay page."""

from pathlib import Path
from typing import TYPE_CHECKING

from rallylog_cli import receipts, terminal
from rallylog_cli.saving import save
from rallylog_cli.sources import OpenMatch, Source
from rallylog_engine import Detail, Reason, Refusal
from rallylog_replay import Archive, Verdict, read_archive
from rallylog_replay.page import Replay, render_page
from rallylog_replay.toolkit import audit_with_log

if TYPE_CHECKING:
    from rallylog_replay.analysis import Review


def save_page(source: Source, path: Path, review: "Review | None" = None) -> None:
    try:
        replay, verdict = _audited(source)
    except Refusal as refusal:
        if refusal.reason is not Reason.SECRET or not isinstance(source, OpenMatch):
            raise
        replay, verdict = _as_the_caller_sees(source), None
    # A page that hides secrets has no download, so its commands name the match.
    html = render_page(replay, verdict, review, source=None if replay.sees_all else source.name)
    # A failed audit may name the file, and a file's name need not be Unicode.
    save(path, html.encode(errors="replace"))
    if verdict and not verdict.ok:
        terminal.tell(f"Warning: the audit failed at event {verdict.seq}. {verdict.reason}")
    last = replay.line[-1]
    if source.setup.game.has_secrets and last.seats and not last.result:
        terminal.tell("Warning: the match is not over, and the page shows your secrets.")


def _audited(source: Source) -> tuple[Replay, Verdict | None]:
    """Makes the replay and the verdict from one export, so that both are of the same log."""
    if (data := source.archive()) is None:
        line = source.line(Detail.POSITION)
        return Replay(source.setup, source.labels, line, tree=source.annotated_tree()), None
    archive = Archive(data, source.name)
    is_copy = not isinstance(source, OpenMatch) or source.summary.imported
    verdict, log = audit_with_log(
        archive, receipts.kept(archive.match, archive.hash if is_copy else None)
    )
    # A log that fails its audit may still fold, and is shown with that verdict.
    return Replay.of_log(log or read_archive(data, source.name)), verdict


def _as_the_caller_sees(match: OpenMatch) -> Replay:
    return Replay.of_events(
        match.setup,
        match.labels,
        match.events(),
        lambda seq, start: match.client.line(match.name, start, seq=seq),
        sees_all=False,
    )
