"""Telling what a backup or a restore has done."""

from collections import Counter
from collections.abc import Awaitable, Mapping

import typer

from rallylog_cli import terminal
from rallylog_cli.failures import REFUSED, report
from rallylog_engine import Refusal, Unavailable
from rallylog_engine.toolkit import counted


def matches_and_journals(matches: int, journals: int) -> str:
    of_matches, of_journals = counted(matches, "match", "matches"), counted(journals, "journal")
    if not journals:
        return of_matches
    return f"{of_matches} and {of_journals}" if matches else of_journals


class Outcomes:
    """What became of each match and journal. One that fails does not stop the others."""

    def __init__(self, as_json: bool) -> None:
        self.counts: Counter[str] = Counter()
        self._of_journals: Counter[str] = Counter()
        self._as_json = as_json

    async def add(self, match: str, work: Awaitable[str | None]) -> None:
        await self._add(self.counts, f"Match {match}", {"match": match}, work)

    async def add_journal(self, journal: str, work: Awaitable[str | None]) -> None:
        names = {"match": None, "journal": journal}
        await self._add(self._of_journals, f"Journal {journal}", names, work)

    def told(self, *outcomes: str) -> str:
        """Says how many matches and journals had one of those outcomes."""
        matches, journals = (sum(c[o] for o in outcomes) for c in (self.counts, self._of_journals))
        return matches_and_journals(matches, journals)

    def total(self, outcome: str) -> int:
        return self.counts[outcome] + self._of_journals[outcome]

    def finish(self, summary: str) -> None:
        if not self._as_json:
            terminal.say(summary)
        if self.total("failed"):
            terminal.tell(f"{self.told('failed')} failed.")
            raise typer.Exit(REFUSED)

    async def _add(
        self,
        counts: Counter[str],
        title: str,
        names: Mapping[str, str | None],
        work: Awaitable[str | None],
    ) -> None:
        reason = None
        try:
            outcome = await work
        except Unavailable:
            raise
        except Refusal as refusal:
            outcome, reason = "failed", refusal.message
            report(Refusal(refusal.reason, f"{title}: {reason}"))
        if outcome:
            counts[outcome] += 1
            if self._as_json:
                terminal.say_json({**names, "ok": not reason, "outcome": outcome, "reason": reason})
