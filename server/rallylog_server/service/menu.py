"""The calls that a menu makes before there is a match."""

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.presentation_pb2 import Showing
from rallylog_bots.toolkit import LEVELS
from rallylog_engine.toolkit import Viewer, banks_for, view_of_step
from rallylog_present.toolkit import PRESENTERS, guide_message, presented
from rallylog_replay import built_in_cards
from rallylog_server.cache import Cache
from rallylog_server.new_logs import NewGame
from rallylog_server.players import Caller
from rallylog_wire import write_view
from rallylog_wire.toolkit import bank_message


async def list_games(
    cache: Cache, caller: Caller, request: pb.ListGamesRequest, response: pb.ListGamesResponse
) -> None:
    await cache.heavy.slices.run(lambda: _write_games(response))


async def preview_match(
    cache: Cache, caller: Caller, request: pb.PreviewMatchRequest, response: pb.PreviewMatchResponse
) -> None:
    game = NewGame(request.game, dict(request.settings), situation=request.situation)
    await cache.heavy.slices.run(lambda: _write_preview(game, response))


def _write_games(response: pb.ListGamesResponse) -> None:
    guides = {name: guide_message(presenter) for name, presenter in PRESENTERS.items()}
    for card in built_in_cards().values():
        guides[card.game].situations.add(
            name=card.name, title=card.title, advice=card.advice, settings=card.settings
        )
    response.guides.extend(guides.values())
    response.bot_levels.extend(LEVELS)


def _write_preview(game: NewGame, response: pb.PreviewMatchResponse) -> None:
    setup = game.setup()
    response.settings.update(setup.settings)
    response.seats.extend(setup.seats)
    response.minutes = PRESENTERS[setup.game.name].minutes(setup.settings)
    response.banks.extend(map(bank_message, banks_for(response.minutes)))
    view = view_of_step(setup, setup.start(), Viewer((), ()))
    write_view(presented(view, None, Showing(court=True), may_analyse=False), response.view)
