"""`rallylog new`, `branch` and `join`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from msgspec.structs import replace

from rallylog_arena.toolkit import HouseBots
from rallylog_bots.toolkit import read_level
from rallylog_cli import home, receipts, sources, terminal
from rallylog_cli.club.entering import join_tournament
from rallylog_cli.commands.playing import let_bots_answer
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.joining import take_seat
from rallylog_cli.option_groups import OptionGroup
from rallylog_cli.pairs import read_pairs, settings_and_labels
from rallylog_cli.showing import JsonOption, show_view, view_json
from rallylog_cli.sources import OpenMatch, PartialOption, SourceArgument
from rallylog_client import Client, Invite, NewMatch
from rallylog_client.toolkit import first_open
from rallylog_engine import Bank, Refusal, Setup
from rallylog_engine.toolkit import MAX_CARD_BYTES, UndoPolicy, one_line, read_clock
from rallylog_replay import built_in_card, built_in_cards, read_card
from rallylog_replay.toolkit import read_text

_MOST = 2**31 - 1
_NO_GAME_YET = (
    "No game is waiting for that invite. Run this again later, or open `rallylog` and choose "
    "Tournament, which waits for your next one."
)


@dataclass(frozen=True)
class Seating(OptionGroup):
    seat: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SEAT|none",
            help="Take only this seat; each other gets an invite. May be repeated.  "
            "[default: all that no bot has]",
        ),
    ] = None
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SEAT=LEVEL",
            help="Seat a random, casual, strong or expert bot. May be repeated.",
        ),
    ] = None
    undo: Annotated[
        UndoPolicy | None,
        typer.Option(
            case_sensitive=False, help="[default: fair if anyone is invited, otherwise free]"
        ),
    ] = None
    clock: Annotated[
        str | None,
        typer.Option(
            metavar="M+S|S",
            help="Such as 10+5: minutes a side, plus seconds a turn. One number is seconds a tap.",
        ),
    ] = None

    def __post_init__(self) -> None:
        try:
            self.time_control()
        except Refusal as refusal:
            raise WrongUsage(refusal.message) from None

    def time_control(self) -> float | Bank | None:
        return None if self.clock is None else read_clock(self.clock)

    def bots(self, setup: Setup) -> dict[str, str]:
        """Gives the bots' levels by seat. In doubles, a side stands for both its seats."""
        with as_usage():
            return {
                seat: read_level(level)
                for name, level in read_pairs(self.bot or [], "SEAT=LEVEL").items()
                for seat in setup.seats_named(name)
            }

    def asked(self, setup: Setup) -> dict[str, Any]:
        """Gives the SDK's arguments `seats`, `undo` and `clock`."""
        every, bots = setup.seats, self.bots(setup)
        names = [name for given in self.seat or [] for name in given.replace(",", " ").split()]
        if "none" in map(str.lower, names):
            if len(names) > 1:
                raise WrongUsage("--seat none cannot go with another --seat.")
            own = []
        elif names:
            with as_usage():
                own = [seat for name in names for seat in setup.seats_named(name)]
        else:
            own = [seat for seat in every if seat not in bots]
        if shared := set(own) & set(bots):
            raise WrongUsage(f"Seat {min(shared)} cannot be both yours and a bot's.")
        invites_anyone = set(every) - {*own, *bots}
        undo = self.undo or ("fair" if invites_anyone else "free")
        return {"seats": own, "undo": undo, "clock": self.time_control()}


def new(
    game: Annotated[str, typer.Argument(metavar="GAME", help="pickleball or dice-tennis.")],
    seating: Seating,
    where: Where,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=VALUE]...",
            help="Settings, such as level=advanced format=doubles points=5, and the labels "
            "south, north, event, date and label.NAME.",
        ),
    ] = None,
    seed: Annotated[
        str, typer.Option(metavar="TEXT", help="Choose the luck. The log says that you did.")
    ] = "",
    situation: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="Start from a Situation card.")
    ] = "",
    as_json: JsonOption = False,
    rated: Annotated[
        bool, typer.Option("--rated", help="Count it for ratings. It needs a clock and --seat.")
    ] = False,
) -> None:
    """Start a match."""
    settings, labels = settings_and_labels(pairs or [])
    setup, card = _setup(game, settings, situation)
    asked = seating.asked(setup)
    if seed:
        one_line("The seed", seed)
    if rated and seating.bots(setup):
        raise WrongUsage("A game against a built-in bot is rated only in a tournament.")
    with where.connect() as client:
        rules = setup.game.rules_version
        made = client.create(
            game, settings, labels=labels, seed=seed, rules=rules, rated=rated, **card, **asked
        )
        _begin(client, made, seating.bots(setup), where, as_json)


def _setup(game: str, settings: dict[str, str], situation: str) -> tuple[Setup, dict[str, Any]]:
    """Gives the match's setup, and the arguments that tell the SDK of its Situation card."""
    if not situation:
        return Setup.of(game, settings), {}
    path = Path(situation)
    looks_like_a_file = path.suffix or len(path.parts) > 1 or path.is_file()
    if situation in built_in_cards() or not looks_like_a_file:
        card, arguments = built_in_card(situation), {}
    else:
        data = sources.read_bytes(situation, MAX_CARD_BYTES)
        card = read_card(data, situation, path.stem)
        arguments = {"situation_toml": read_text(data, situation)}
    return card.setup(game, settings), {"situation": card.name, **arguments}


def branch(
    source: SourceArgument,
    seating: Seating,
    where: Where,
    pairs: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Labels, as in `new`.")
    ] = None,
    at: Annotated[
        int | None, typer.Option(min=0, max=_MOST, metavar="STEP", help="After this step.")
    ] = None,
    rally: Annotated[
        int | None,
        typer.Option(min=1, max=_MOST, metavar="N", help="Before this rally's first tap."),
    ] = None,
    seq: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=_MOST,
            metavar="N",
            help="Take the line as it stood after this event, to reach what was undone.",
        ),
    ] = None,
    luck: Annotated[
        Literal["same", "fresh"],
        typer.Option(case_sensitive=False, help="Whether the cards come as they really came."),
    ] = "same",
    seed: Annotated[
        str,
        typer.Option(
            metavar="TEXT",
            help="Choose the luck that the parent's does not decide. The log says that you did.",
        ),
    ] = "",
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """Start a new match from any point of a match or a file. The original stays as it is."""
    if (at is None) == (rally is None):
        raise WrongUsage("Say where to branch, with either --at STEP or --rally N.")
    settings, labels = settings_and_labels(pairs or [])
    if settings:
        raise WrongUsage(
            f"A branch keeps its parent's settings, and `{min(settings)}` is no label."
        )
    asked: dict[str, Any] = {"at": at, "rally": rally, "seq": seq, "luck": luck, "labels": labels}
    if seed:
        one_line("The seed", seed)
        asked["seed"] = seed
    if sources.is_file(source):
        file = sources.read_file(source)
        data, setup = sources.checked_upload(file, partial)
        asked |= seating.asked(setup)
        with where.connect() as client:
            made = client.branch_file(data, file.format, **asked)
            _begin(client, made, seating.bots(setup), where, as_json)
    else:
        with sources.open_match(source, where) as parent:
            made = parent.client.branch(parent.name, **asked, **seating.asked(parent.setup))
            _begin(parent.client, made, seating.bots(parent.setup), where, as_json)


def _begin(
    client: Client, made: NewMatch, bots: dict[str, str], where: Where, as_json: bool
) -> None:
    where.keyring().keep_match(client, made.match)
    receipts.keep(made.view)
    HouseBots(client).seat(made, bots)
    table = OpenMatch(client, made.match)
    view = let_bots_answer(table, table.view()) if bots else made.view
    # A server inside this command ends with it, so its address would be no use.
    invites = {
        seat: str(replace(invite, address=where.address and invite.address))
        for seat, invite in made.invites.items()
        if seat not in bots
    }
    if as_json:
        terminal.say_json(view_json(view) | {"origin": table.origin, "invites": invites})
        return
    show_view(table, view, as_json)
    terminal.say("", terminal.heading(f"Match {made.match}"))
    flags = where.guests_flags() if where.address else where.flags()
    for seat, invite in invites.items():
        terminal.say(f"Invite for {seat}: {terminal.command_line('join', invite, *flags)}")
    if bots and invites:
        answer = terminal.command_line("tap", made.match, *where.flags())
        terminal.say(f"Your bots move only when you do, or when you run: {answer}")
    if view.my_turn:
        example = terminal.command_line("tap", made.match, view.legal[0], *where.flags())
        terminal.say(f"Play with, for example: {example}")


def join(
    invite: Annotated[str, typer.Argument(metavar="INVITE", help="As `new` printed it.")],
    where: Where,
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="To sign up for a server's tournament.")
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Take the seat that an invite is for. With a tournament's, that of your next game."""
    parsed = Invite.parse(invite)
    if parsed.match.startswith("study-"):
        raise WrongUsage("That invite is to edit a study. Use `rallylog study join`.")
    where = where.invited_to(parsed)
    if parsed.is_for_tournament:
        join_tournament(parsed, where, name, as_json)
        return
    with where.connect() as client:
        seat: Invite | None = parsed
        if parsed.is_for_event:
            game = first_open(client.matches(invite=parsed.code))
            seat = parsed.to(game) if game else None
            home.keep_event_invite(str(parsed))
        if seat is None:
            if as_json:
                terminal.say_json({"match": None})
            else:
                terminal.say(_NO_GAME_YET)
            return
        player, view = take_seat(where, client, seat)
        receipts.keep(view)
        show_view(OpenMatch(player, view.match), view, as_json)
    if not as_json:
        terminal.say(
            "", f"Play with: {terminal.command_line('tap', view.match, 'TAP', *where.flags())}"
        )
