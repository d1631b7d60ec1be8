"""Starting a game of a file's event: its match, its luck, and the runner's seats in it."""

from collections.abc import Sequence
from itertools import cycle

from rallylog_arena.bots import derived_key
from rallylog_arena.tournaments.core.toolkit import Slot, TournamentGame
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.finding import invite_codes
from rallylog_arena.tournaments.seats import BotsGame, SeatPass
from rallylog_client import Client, Invite, NewMatch
from rallylog_client.toolkit import all_together, calls, player_id
from rallylog_engine.toolkit import side_of


def has_only_bots(ledger: FileLedger) -> bool:
    return all(entrant.is_bot for entrant in ledger.entrants)


def create_games(organiser: Client, ledger: FileLedger, slots: Sequence[Slot]) -> None:
    """Creates the games' matches, and adds them to the ledger."""
    # A match that carries a round's sheet is stored first, since the others mean nothing without.
    with_a_sheet = [[slot] for slot in slots if slot in ledger.draws]
    for some in (*with_a_sheet, [slot for slot in slots if slot not in ledger.draws]):
        made = all_together(organiser, [_creation(organiser, ledger, slot) for slot in some])
        for match in all_together(organiser, [calls.summary(new.match) for new in made]):
            ledger.add(match)


def _creation(organiser: Client, ledger: FileLedger, slot: Slot) -> calls.Call[NewMatch]:
    terms, entrants = ledger.terms, ledger.entrants_in(slot)
    invites: dict[str, str] = {}
    for side, entrant in entrants.items():
        codes = invite_codes(organiser, ledger.name, entrant).values()
        own_seats = (seat for seat in terms.setup.seats if side_of(seat) == side)
        invites |= dict(zip(own_seats, cycle(codes)))
    return calls.create(
        terms.game,
        terms.settings,
        rules=terms.rules,
        labels=ledger.labels(slot),
        seats=[],
        invites=invites,
        undo="off",
        clock=terms.clock,
        seed=_shared_luck(organiser, ledger, slot),
        request_id=ledger.request_id(slot),
    )


def _shared_luck(organiser: Client, ledger: FileLedger, slot: Slot) -> str:
    """Gives a pair of games one seed, but only if nobody could learn from the first."""
    if not has_only_bots(ledger):
        return ""
    is_decider = slot.game > ledger.terms.games
    pair = slot._replace(game=slot.game if is_decider or slot.game % 2 else slot.game - 1)
    return derived_key(organiser.key, f"luck/{ledger.request_id(pair)}")


def seat_passes(organiser: Client, ledger: FileLedger, game: TournamentGame) -> dict[str, SeatPass]:
    """Gives a pass for each side that is not a guest's."""
    passes = {}
    for side, entrant in ledger.entrants_in(game.slot).items():
        if not entrant.is_guest:
            key = derived_key(organiser.key, f"tournament/key\n{ledger.name}\n{entrant.name}")
            invite = Invite(game.match, invite_codes(organiser, ledger.name, entrant)[entrant.name])
            passes[side] = SeatPass(entrant.player, key, invite, derived_key(key, game.match))
    return passes


def bots_game(organiser: Client, ledger: FileLedger, game: TournamentGame) -> BotsGame:
    """Seats two built-in bots with one key, so that the answer to a tap serves the next bot too.

    A built-in bot is still shown only what its own seat may see: see `rallylog_bots.levels`.
    A game that release 1.0.0 began goes on with a key for each bot.
    """
    match, passes = ledger.matches[game.slot], seat_passes(organiser, ledger, game)
    key = derived_key(organiser.key, f"tournament/bots\n{ledger.name}")
    if set(match.holders.values()) <= {player_id(key)}:
        passes = {side: each._replace(key=key) for side, each in passes.items()}
    return BotsGame(match, passes)
