"""The rounds and games of a tournament that are due, from its journal alone."""

import secrets
from collections.abc import Iterator
from typing import NamedTuple

from rallylog_arena.tournaments.club.toolkit import ClubLedger, club_ledger
from rallylog_arena.tournaments.core.toolkit import (
    PLAY_AGAIN,
    Slot,
    due,
    is_between_rounds,
    is_finished,
)
from rallylog_host.club.games import director_as_caller
from rallylog_replay.tournaments.toolkit import TournamentState, events

_BOT_GAMES_AT_ONCE = 4


class Agenda(NamedTuple):
    bodies: list[events.ByDirector]  # to append
    to_void: dict[str, str]  # the reason, for each game in play that no longer counts
    is_draw_due: bool = False  # `draw_of` makes it, which can take much longer.


def agenda_of(state: TournamentState) -> Agenda:
    """Call it off the event loop, once every order is done."""
    live = [game.match for game in state.live_games]
    if state.is_ended:
        return Agenda([], dict.fromkeys(live, "The organiser ended the tournament."))
    if not state.is_started:
        return Agenda([], {})
    club = club_ledger(state)
    if is_between_rounds(club.ledger) and not state.is_held:
        if not is_finished(club.ledger):
            return Agenda([], {}, is_draw_due=True)
        if not (live or state.is_finished):
            return Agenda([events.Finished()], {})
    counting = {game.match for game in club.ledger.games()}
    dropped = [match for match in live if match not in counting]
    # Should its pairing be drawn once more, such a game is then due again.
    reason = f"{PLAY_AGAIN}its round was drawn again."
    return Agenda(list(_games_to_begin(state, club)), dict.fromkeys(dropped, reason))


def draw_of(state: TournamentState) -> events.RoundDrawn:
    draw = club_ledger(state).next_draw()
    assert draw, "No draw is due."
    return draw


def _games_to_begin(state: TournamentState, club: ClubLedger) -> Iterator[events.GameBegun]:
    """Anyone but a built-in bot has one game at a time."""
    bots = {entrant.number for entrant in state.entrants if entrant.bot}
    playing = [{game.south, game.north} - bots for game in state.live_games]
    busy, bot_games = set[int]().union(*playing), playing.count(set())
    for slot in due(club.ledger):
        people = {club.numbers[seed] for seed in club.ledger.sides(slot) or ()} - bots
        if people & busy or (not people and bot_games >= _BOT_GAMES_AT_ONCE):
            continue
        busy |= people
        bot_games += not people
        yield _begun(state, club, slot)


def _begun(state: TournamentState, club: ClubLedger, slot: Slot) -> events.GameBegun:
    # Nobody can know the match's id beforehand, and so import another log under it.
    request = f"game/{secrets.token_hex(12)}"
    match = director_as_caller(state).match_id(request)
    before = club.ledger.games_of(slot.round, slot.pairing).get(slot.game)
    goes_on_from = before.match if before and state.games[before.match].replay_step else ""
    return events.GameBegun(*slot, match, request, goes_on_from)
