"""A match played straight on the engine's log, with no server or store."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from rallylog_engine import Log, Setup
from rallylog_engine.commands import Cause, Draft
from rallylog_engine.events import NO_HASH, Entry, chain_hash, encode_event
from rallylog_engine.luck import Seed
from rallylog_engine.opening import BranchPoint, Opening, branch_of, open_match
from rallylog_replay import read_record
from rallylog_replay.archives import header_line
from rallylog_replay.log_files import entry_line

MODES = {
    "basic singles": ("pickleball", {"points": "3"}),
    "basic doubles": ("pickleball", {"points": "3", "format": "doubles"}),
    "advanced singles": ("pickleball", {"points": "3", "level": "advanced"}),
    "advanced doubles": ("pickleball", {"points": "3", "level": "advanced", "format": "doubles"}),
    "dice tennis": ("dice-tennis", {"points": "2"}),
}
START = datetime(2026, 3, 4, tzinfo=UTC)


class Desk:
    """Ann creates the match. `holders` gives each seat's player; by default she has them all."""

    def __init__(
        self, opening, *, seed="seed", undo="free", holders=None, chosen=False, clock=None
    ):
        self.seed = Seed(str(seed), f"salt of {seed}")
        self.log = Log()
        self._start = START
        self._outage = timedelta(0)
        seats = opening.setup.game.seats(opening.line.state)
        holders = holders or dict.fromkeys(seats, "ann")
        own = [seat for seat in seats if holders[seat] == "ann"]
        self._keep(
            open_match(
                "abcdefgh2345",
                opening,
                self._cause("ann"),
                self.seed,
                seats=own,
                undo=undo,
                seed_chosen=chosen,
                clock=clock,
            )
        )
        for seat, player in holders.items():
            if player:
                self.do(player, "sit", [seat])

    @classmethod
    def of_mode(cls, mode, **options):
        return cls(Opening.new(Setup.of(*MODES[mode])), **options)

    @classmethod
    def of_record(cls, record, **options):
        return cls(read_record(record).opening, **options)

    def branch(self, seed, *, undo="free", holders=None, **point):
        opening = branch_of(self.log, BranchPoint(**point))
        return Desk(opening, seed=seed, undo=undo, holders=holders)

    @property
    def now(self):
        return self.log.now

    @property
    def state(self):
        return self.now.line.state

    @property
    def legal(self):
        return self.now.setup.game.legal(self.state)

    @property
    def steps(self):
        return [(step.by, step.tap) for step in self.now.line.since(1)]

    def do(self, player, command, *arguments):
        """The bodies of the events that a method of `Draft` adds."""
        draft = Draft(self.now, self._cause(player), self.seed, self.log.given_luck)
        draft.excuse(self._outage)
        getattr(draft, command)(*arguments)
        if draft.match.clock_from != self.now.clock_from:
            self._outage = timedelta(0)
        self._keep(draft)
        return [match.event.body for match in draft.folded]

    def wait(self, seconds, outage=0):
        """`outage` is how much of it the server was away for."""
        self._outage += timedelta(seconds=outage)
        self._start += timedelta(seconds=seconds)

    def tap(self, *taps):
        """Each by whoever is next. Returns the bodies of the last one's events."""
        return [self.do(self.now.holders[self.state.next], "tap", tap) for tap in taps][-1]

    def play(self, rng, taps=10_000, undo_rate=0.0):
        """Random taps, and now and then an undo, up to the end of the match."""
        for _ in range(taps):
            if self.now.result:
                break
            player = self.now.holders[self.state.next]
            self.tap(random_tap(rng, self.legal, self.now.setup.game.aims(self.state)))
            if rng.random() < undo_rate:
                self.do(player, "undo")
        return self

    def _cause(self, player):
        number = len(self.log)
        return Cause(
            player, f"request {number}", self._start + timedelta(milliseconds=250 * number)
        )

    def _keep(self, draft):
        for match in draft.folded:
            self.log.add(match)


def random_tap(rng, legal, aims):
    """Leans toward `draw` and away from faults, or few rallies would get past the serve."""
    if "draw" in legal and rng.random() < 0.4:
        return "draw"
    return rng.choice([aim.tap for aim in aims if aim.color != "gray"] or legal)


def rehashed(events):
    """An archive of any events, numbered and chained as well as a forger could."""
    lines, last = [], NO_HASH
    for seq, event in enumerate(events, 1):
        data = encode_event(replace(event, seq=seq))
        last = chain_hash(last, data)
        lines.append(entry_line(Entry(data, last)))
    return header_line(events[0].body.match, len(events), last) + b"".join(lines)
