"""Whatever the organiser and the entrants do, the director can go on and the audit agrees."""

from datetime import UTC, datetime
from itertools import count
from random import Random

import pytest

from rallylog.v1 import club_service_pb2 as pb
from rallylog.v1.tournament_pb2 import Tournament
from rallylog_arena.tournaments.club.draw_checks import faults_of_draws
from rallylog_arena.tournaments.core.toolkit import FORMATS, PLAY_AGAIN
from rallylog_engine import Reason, Refusal, Result, Score
from rallylog_host.club import asking, founding
from rallylog_host.club.agenda import agenda_of, draw_of
from rallylog_host.club.messages import outlook_of
from rallylog_replay.toolkit import Journal, JournalCause
from rallylog_replay.tournaments.toolkit import TOURNAMENT, events
from rallylog_server.players import caller_from

ORGANISER = caller_from("Bearer the-organisers-own-key")


class OnPaper:
    """A tournament with no server and no matches. Its games end as the seed has it."""

    def __init__(self, rng, format):
        self._rng, self._requests = rng, count()
        self.journal, _ = Journal.opened(
            TOURNAMENT, "tournament-000000000000", self._cause(ORGANISER.player)
        )
        terms = {"game": "dice-tennis", "format": format, "games": rng.randint(1, 2)}
        asked = pb.CreateTournamentRequest(name="Chaos", terms=terms)
        self._write(ORGANISER.player, founding.founding_of(asked, ORGANISER))
        for number in range(rng.randint(2, 7)):
            self._write(f"player {number}", [events.SignedUp(f"Name {number}")])
        self.command(start=True)

    def command(self, **fields):
        request = pb.DirectTournamentRequest(confirmed=True, reason="Why", **fields)
        try:
            self._write(
                ORGANISER.player,
                asking.Directing(ORGANISER, request, None).bodies(self.journal.state),
            )
        except Refusal as refusal:
            if refusal.reason is Reason.DAMAGED_LOG:
                raise
        self.direct()

    def meddle(self):
        rng, state = self._rng, self.journal.state
        entrant, match = rng.randint(1, len(state.entrants)), rng.choice([*state.games] or [""])
        commands = [
            {"hold": rng.random() < 0.4},
            {"add_round": True},
            {"draw_again": rng.randint(1, 3)},
            {"add_entrant": {"name": f"Bot {state.seq}", "bot": "random"}},
            {"entrant": entrant, "withdrawn": rng.random() < 0.5},
            {"entrant": entrant, "rename": f"Name {state.seq}"},
            {"match_id": match, "rule": rng.choice(["S", "N", "void"])},
            {"match_id": match, "replay": True},
        ]
        self.command(**rng.choice(commands))

    def end_a_game(self):
        if live := self.journal.state.live_games:
            self._record(self._rng.choice(live).match, Result(self._rng.choice("SN"), "score"))
            self.direct()

    def direct(self):
        for order in self.journal.state.orders:
            what = order.what
            self._write(self.journal.state.director, [events.OrderDone(order.seq, what.match)])
            if isinstance(what, events.RulingOrdered):
                self._record(what.match, Result(what.winner, "ruling", what.reason))
            else:
                self._record(what.match, Result(None, "ruling", PLAY_AGAIN + what.reason))
        while any(agenda := agenda_of(self.journal.state)):
            state = self.journal.state
            self._write(state.director, [draw_of(state)] if agenda.is_draw_due else agenda.bodies)
            for match, reason in () if agenda.bodies else agenda.to_void.items():
                self._record(match, Result(None, "ruling", reason))

    def _record(self, match, result):
        self._write(
            self.journal.state.director, [events.ResultKnown(match, result, Score(1, 0), "hash")]
        )

    def _write(self, player, bodies):
        self.journal, _ = self.journal.write(self._cause(player), bodies)

    def _cause(self, player):
        return JournalCause(player, str(next(self._requests)), datetime(2026, 1, 1, tzinfo=UTC))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", range(4))
def test_it_always_comes_to_an_end_that_passes_the_audit(format, seed):
    rng = Random(seed)
    paper = OnPaper(rng, format)
    for _ in range(30):
        rng.choice([paper.meddle, paper.end_a_game])()
        state = paper.journal.state
        shown = Tournament.FromString(outlook_of(paper.journal).message)
        assert shown.planned_rounds >= len(shown.rounds)
        playing = [
            n for game in state.live_games for n in game.sides.values() if not state.entrant(n).bot
        ]
        assert len(playing) == len(set(playing))
    paper.command(hold=False)
    while paper.journal.state.live_games:
        paper.end_a_game()
    assert paper.journal.state.is_finished
    assert list(faults_of_draws(paper.journal)) == []
