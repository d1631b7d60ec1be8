"""A request's terms and entrants, checked, and how large a tournament they make."""

from rallylog.v1 import club_service_pb2 as pb
from rallylog.v1.tournament_pb2 import TournamentTerms
from rallylog_arena.tournaments.core.toolkit import (
    FORMATS,
    MOST_ROUNDS,
    planned_rounds,
    read_roster,
)
from rallylog_engine import Bank, Reason, Refusal, Setup
from rallylog_engine.toolkit import clock_members, clock_ms, listed, plain, quoted, usual_bank
from rallylog_present.toolkit import PRESENTERS
from rallylog_replay.tournaments.toolkit import MOST_ENTRANTS, TournamentState, events, settle_name
from rallylog_server.toolkit import Caller, invite_hash

MOST_PLANNED_GAMES = 2_000
MOST_BOT_GAMES = 500

_ALLOWANCE_SECONDS = 600.0


def read_terms(asked: TournamentTerms) -> events.ClubTerms:
    setup = Setup.of(asked.game, dict(asked.settings))
    written = plain(asked.format).replace(" ", "-").replace("_", "-") or FORMATS[0]
    format = next((each for each in FORMATS if each == written), None)
    if format is None:
        raise _bad(f"`format` is {listed(FORMATS)}, not {quoted(asked.format)}.")
    if asked.rounds and format != "swiss":
        raise _bad("Only a Swiss has `rounds`: the entrants decide the others'.")
    if asked.rounds > MOST_ROUNDS:
        raise Refusal(Reason.LIMIT, f"A Swiss has at most {MOST_ROUNDS} rounds.")
    allowance = asked.allowance if asked.HasField("allowance") else _ALLOWANCE_SECONDS
    try:
        allowance = clock_ms(allowance) / 1000
    except Refusal:
        raise _bad(f"`allowance` is 0.001 seconds to 14 days, not {allowance:g}.") from None
    times = clock_members(_clock(asked, setup))
    terms = events.ClubTerms(
        game=setup.game.name,
        rules=setup.game.rules_version,
        settings=setup.settings,
        format=format,
        games=asked.games or 1,
        allowance=allowance,
        rounds=asked.rounds or None,
        clock=times.get("clock_ms", 0) / 1000,
        bank=times.get("bank_ms", 0) / 1000,
        increment=times.get("increment_ms", 0) / 1000,
        check_in=asked.check_in,
        by_invite=asked.by_invite,
        rated=asked.rated,
        seed_by_rating=asked.seed_by_rating,
    )
    check_games(terms, terms.rounds, 2, 0)
    return terms


def _clock(asked: TournamentTerms, setup: Setup) -> float | Bank:
    if asked.HasField("clock"):
        if asked.HasField("bank") or asked.HasField("increment"):
            raise _bad("Give `clock` or `bank`, not both.")
        return asked.clock
    if asked.HasField("bank"):
        return Bank(asked.bank, asked.increment)
    usual = usual_bank(PRESENTERS[setup.game.name].minutes(setup.settings))
    return Bank(usual.seconds, asked.increment) if asked.HasField("increment") else usual


def _bad(cause: str) -> Refusal:
    return Refusal(Reason.BAD_SETTING, cause)


def check_games(
    terms: events.ClubTerms, swiss_rounds: int | None, entrants: int, bots: int
) -> None:
    """Refuses a tournament that would be too large. `entrants` includes the `bots`."""
    if entrants > MOST_ENTRANTS:
        raise Refusal(Reason.LIMIT, f"A tournament has at most {MOST_ENTRANTS} entrants.")
    rounds = planned_rounds(terms.format, swiss_rounds, entrants)
    for count, most, which in (
        (entrants, MOST_PLANNED_GAMES, "games"),
        (bots, MOST_BOT_GAMES, "games between built-in bots"),
    ):
        pairings = {
            "round-robin": count * (count - 1) // 2,
            "swiss": count // 2 * rounds,
            "knockout": count - 1,
        }[terms.format]
        if (games := pairings * terms.games) > most:
            cause = f"That could make {games:,} {which}, and a server's tournament has at most"
            raise Refusal(Reason.LIMIT, f"{cause} {most:,}.")


def check_has_room(state: TournamentState, swiss_rounds: int | None, *new_bots: str) -> None:
    """`new_bots` has the level of each further entrant, or an empty string for people."""
    bots = [entrant.bot for entrant in state.entrants] + list(new_bots)
    check_games(state.terms, swiss_rounds, len(bots), sum(map(bool, bots)))


def invite_code(maker: Caller, request: str, entrant: int, person: int) -> str:
    return maker.invite_code(request, f"entrant {entrant}.{person}")


def listing_of(asked: pb.NewEntrant, number: int, caller: Caller, request: str) -> events.Listed:
    bot = asked.bot.strip()
    if bot and asked.two_people:
        raise Refusal(Reason.BAD_REQUEST, "An entrant is a built-in bot or people, not both.")
    people = () if bot else (1, 2) if asked.two_people else (1,)
    codes = (invite_code(caller, request, number, person) for person in people)
    name = settle_name("An entrant's name", asked.name)
    return events.Listed(name, bot, tuple(map(invite_hash, codes)))


def founding_of(request: pb.CreateTournamentRequest, caller: Caller) -> list[object]:
    """Call it off the event loop."""
    name, terms = settle_name("The tournament's name", request.name), read_terms(request.terms)
    entrants = [*request.entrants, *entrants_in(request.file)]
    check_games(terms, terms.rounds, len(entrants), sum(bool(each.bot) for each in entrants))
    listings = (listing_of(e, n, caller, request.request_id) for n, e in enumerate(entrants, 1))
    return [events.Founded(name, terms), *listings]


def entrants_in(data: bytes) -> list[pb.NewEntrant]:
    if not data:
        return []
    roster = read_roster(data, "The sheet")
    staying = [each for each in roster.entrants if each.name not in roster.withdrawn]
    return [pb.NewEntrant(name=e.name, bot=e.player if e.is_bot else "") for e in staying]
