"""Tournament files, and events played on paper."""

from datetime import UTC, datetime
from pathlib import Path

import tomli_w

from rallylog_arena.tournaments.core.toolkit import due
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.plan import read_plan
from rallylog_engine import Result, Score, Summary
from rallylog_engine.events import Created

KEY = "the organiser's key, fixed so that the luck is".replace(" ", "-")


def toml(entrants, **fields):
    """`entrants` has a name's table, or just its bot."""
    tables = [
        {"name": name, **(own if isinstance(own, dict) else {"bot": own})}
        for name, own in entrants.items()
    ]
    usual = {"name": "Open", "game": "dice-tennis", "settings": {"points": 1}}
    return tomli_w.dumps(usual | fields | {"entrants": tables})


def write(user, entrants, **fields):
    user.home.mkdir(exist_ok=True)
    (user.home / "player.key").write_text(KEY)
    Path("open.toml").write_text(toml(entrants, **fields), "utf-8")
    return "open.toml"


class Paper:
    """`winner(south, north, slot)` gives the name that wins a game, or None."""

    def __init__(self, names, winner=lambda south, north, slot: min(south, north), **fields):
        self.entrants, self.fields = dict.fromkeys(names, "casual"), fields
        self.winner, self.matches = winner, []

    @property
    def plan(self):
        return read_plan(toml(self.entrants, **self.fields), "open.toml")

    @property
    def ledger(self):
        """Read afresh, so that only the labels carry anything over."""
        return FileLedger("Open", "organiser", self.matches)

    @property
    def standings(self):
        return self.ledger.standings(self.plan)

    def pairs(self, round):
        return [meeting.entrants for meeting in self.standings.pairings if meeting.round == round]

    def play(self, rounds=1000, ledger=None):
        ledger = ledger or self.ledger
        while rounds and (any(due(ledger)) or ledger.draw(self.plan)):
            while slot := next(due(ledger), None):
                self.matches.append(self._match(ledger, slot))
                ledger.add(self.matches[-1])
            rounds -= 1
        return self

    def _match(self, ledger, slot):
        terms, labels = ledger.terms, ledger.labels(slot)
        sides = {labels["south"]: "S", labels["north"]: "N"}
        side = sides.get(self.winner(*sides, slot))
        result = Result(side, "score" if side else "ruling")
        created = Created(
            *(1, f"{len(self.matches):012}", terms.game, 1, terms.settings, "off", "", ""),
            labels=labels,
            clock_ms=round(terms.clock * 1000),
        )
        score, when = Score(int(side == "S"), int(side == "N")), datetime(2026, 1, 1, tzinfo=UTC)
        about = {}, (), "over", False, 1, 1, score, result, "", ledger.request_id(slot)
        return Summary(created, "organiser", when, *about)
