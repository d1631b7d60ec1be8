"""`ClubService`'s calls on tournaments, each as a request. Nothing here sends anything.

A request is built once, with its request id, so resending it is safe.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypedDict, Unpack

from rallylog.v1 import club_service_pb2 as pb
from rallylog.v1 import tournament_pb2
from rallylog.v1.tournament_pb2 import Tournament, TournamentTerms
from rallylog_client.calls import new_request_id
from rallylog_client.values import Invite
from rallylog_engine import Bank, Reason, Refusal
from rallylog_engine.toolkit import MAX_PLACE_FILE_BYTES, check_size

# A tournament, its id, or an invite to it.
AnyTournament: TypeAlias = Tournament | Invite | str


class TermsKeywords(TypedDict, total=False):
    """`TournamentTerms` in `tournament.proto` describes these. `clock` is as for a match."""

    format: str
    games: int
    rounds: int | None
    clock: float | Bank | None
    allowance: float | None
    check_in: bool
    by_invite: bool
    rated: bool
    seed_by_rating: bool


class TournamentCall(NamedTuple):
    """Its response has the tournament."""

    method: str
    request: Any


def create_tournament(
    name: str,
    game: str,
    settings: Mapping[str, object] | None = None,
    *,
    entrants: Sequence[str | Sequence[str]] = (),
    bots: Mapping[str, str] | None = None,
    sheet: bytes = b"",
    **terms: Unpack[TermsKeywords],
) -> TournamentCall:
    """Makes a tournament that you organise, and that waits for `direct(…, start=True)`.

    `entrants` are names, or in doubles pairs of names, and `you.invites` has an invite for each.
    `bots` gives built-in levels by name. `sheet` is a CSV file of further entrants.
    """
    check_size("The sheet", len(sheet), MAX_PLACE_FILE_BYTES)
    listed = [
        _new_entrant(each) for each in ([entrants] if isinstance(entrants, str) else entrants)
    ]
    listed += [pb.NewEntrant(name=name, bot=level) for name, level in (bots or {}).items()]
    return creation(name, terms_message(game, settings, terms), listed, sheet)


def creation(
    name: str, terms: TournamentTerms, entrants: Sequence[pb.NewEntrant], sheet: bytes = b""
) -> TournamentCall:
    request = pb.CreateTournamentRequest(
        request_id=new_request_id(), name=name, terms=terms, entrants=entrants, file=sheet
    )
    return TournamentCall("CreateTournament", request)


def tournament(tournament: AnyTournament) -> TournamentCall:
    """A tournament as it stands, with what you are to do now. Raises NO_TOURNAMENT."""
    tournament_id, code = _id_and_code(tournament)
    return TournamentCall(
        "GetTournament", pb.GetTournamentRequest(tournament_id=tournament_id, code=code)
    )


def sign_up(
    tournament: AnyTournament, name: str = "", *, two_people: bool = False
) -> TournamentCall:
    """Makes you an entrant, under a new name or the one that an invite is for.

    With `two_people`, `you.invites` has an invite for your partner. A second call changes nothing.
    """
    asked = pb.SignUp(name=name, code=_id_and_code(tournament)[1], two_people=two_people)
    return _enter(tournament, sign_up=asked)


def check_in(tournament: AnyTournament) -> TournamentCall:
    """Says that you are ready to be paired, also after `withdraw`."""
    return _enter(tournament, check_in=True)


def withdraw(tournament: AnyTournament) -> TournamentCall:
    """Takes you out of a tournament. You forfeit the games that you have not begun."""
    return _enter(tournament, withdraw=True)


def direct(tournament: AnyTournament, **command: Any) -> TournamentCall:
    """Gives one of the organiser's commands, as the fields of a `DirectTournamentRequest`.

    `direct(event, start=True)`; `direct(event, match_id=id, go_on={"rally": 3}, reason="A let")`.
    Raises UNCONFIRMED with a warning where it wants `confirmed=True`.
    """
    request = pb.DirectTournamentRequest(
        tournament_id=_id_and_code(tournament)[0], request_id=new_request_id(), **command
    )
    return TournamentCall("DirectTournament", request)


def preview(
    game: str, settings: Mapping[str, object] | None, entrants: int, terms: TermsKeywords
) -> pb.PreviewTournamentRequest:
    return pb.PreviewTournamentRequest(
        terms=terms_message(game, settings, terms), entrants=entrants
    )


def watch(tournament: AnyTournament) -> pb.WatchTournamentRequest:
    tournament_id, code = _id_and_code(tournament)
    return pb.WatchTournamentRequest(tournament_id=tournament_id, code=code)


def export(tournament: AnyTournament) -> pb.ExportTournamentRequest:
    return pb.ExportTournamentRequest(tournament_id=_id_and_code(tournament)[0])


def is_over(tournament: Tournament) -> bool:
    return tournament.you.errand == tournament_pb2.ERRAND_OVER


def must_check_in(tournament: Tournament) -> bool:
    """An entrant who waits for games is ready for them. Raises NO_SEAT for anyone else."""
    if not (number := tournament.you.entrant):
        raise Refusal(Reason.NO_SEAT, f"You are no entrant of {tournament.name}. Sign up first.")
    return tournament.entrants[number - 1].status == tournament_pb2.ENTRANT_STATUS_SIGNED_UP


def terms_message(
    game: str, settings: Mapping[str, object] | None, terms: TermsKeywords
) -> TournamentTerms:
    fields: dict[str, Any] = dict(terms)
    if isinstance(clock := terms.get("clock"), Bank):
        fields |= {"clock": None, "bank": clock.seconds, "increment": clock.increment}
    written = {name: str(value) for name, value in (settings or {}).items()}
    return TournamentTerms(game=game, settings=written, **fields)


def _new_entrant(names: str | Sequence[str]) -> pb.NewEntrant:
    if isinstance(names, str):
        return pb.NewEntrant(name=names)
    if len(names) != 2:
        raise Refusal(Reason.BAD_REQUEST, "An entrant is one name, or in doubles two.")
    return pb.NewEntrant(name=" & ".join(names), two_people=True)


def _enter(tournament: AnyTournament, **command: Any) -> TournamentCall:
    request = pb.EnterTournamentRequest(
        tournament_id=_id_and_code(tournament)[0], request_id=new_request_id(), **command
    )
    return TournamentCall("EnterTournament", request)


def _id_and_code(tournament: AnyTournament) -> tuple[str, str]:
    if isinstance(tournament, Tournament):
        return tournament.tournament_id, ""
    if isinstance(tournament, str) and not {":", "@"}.intersection(tournament):
        return tournament.strip(), ""
    invite = Invite.of(tournament)
    return invite.match, invite.code
