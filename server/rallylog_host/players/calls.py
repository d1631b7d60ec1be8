"""`ClubService`'s calls on players."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from itertools import islice, pairwise

from rallylog.v1 import players_pb2 as pb
from rallylog_engine import MatchFilter, Reason, Refusal
from rallylog_engine.toolkit import check_length, listed, quoted
from rallylog_host.analysis.service import Analysis
from rallylog_host.players import naming
from rallylog_host.players.gathering import Gatherer
from rallylog_host.players.ladders import Ladders, Mode
from rallylog_host.players.ratings import Ladder, Rated
from rallylog_present.toolkit import PRESENTERS
from rallylog_server.toolkit import Cache, Caller

MOST_RANKS = 100  # in one response
MOST_HISTORY = 200


class Players:
    def __init__(self, cache: Cache, analysis: Analysis) -> None:
        self.ladders = Ladders(cache)
        self._cache = cache
        self._gatherer = Gatherer(cache, analysis)

    async def take_name(
        self, caller: Caller, request: pb.TakeNameRequest, response: pb.TakeNameResponse
    ) -> None:
        response.name = await naming.take(self._cache, caller, request.request_id, request.name)

    async def names(
        self, _: Caller, request: pb.GetNamesRequest, response: pb.GetNamesResponse
    ) -> None:
        response.names.update(await naming.names_of(self._cache, request.players))

    async def profile(
        self, caller: Caller, request: pb.GetPlayerRequest, response: pb.GetPlayerResponse
    ) -> None:
        if not (player := await naming.player_meant(self._cache, caller, request.player)):
            raise naming.no_player(request.player)
        profile = response.profile
        profile.player, profile.name = player, await naming.name_of(self._cache, player)
        async with self.ladders.current() as ladders:
            theirs = [mode for mode, ladder in ladders.items() if player in ladder.ranks]
            theirs.sort(key=lambda mode: ladders[mode].now(player).ended or 0, reverse=True)
            for mode in theirs:
                rating = _rating_message(mode, ladders[mode], player)
                rating.name = profile.name
                history = ladders[mode].histories[player]
                await self._cache.heavy.slices.run(partial(_write_history, history, rating))
                profile.ratings.append(rating)

    async def ladder(
        self, _: Caller, request: pb.GetLadderRequest, response: pb.GetLadderResponse
    ) -> None:
        game, words = MatchFilter(game=request.game).settled().game, _words_of_mode(request.mode)
        async with self.ladders.current() as ladders:
            fitting = [
                mode
                for mode in ladders
                if game in ("", mode.game) and words <= set(mode.name.split())
            ]
            for mode in sorted(fitting, key=lambda mode: (-len(ladders[mode].results), mode)):
                ladder = ladders[mode]
                players, games = len(ladder.ranks), len(ladder.results)
                brief = pb.Ladder(game=mode.game, mode=mode.name, players=players, games=games)
                response.ladders.append(brief)
                if not response.HasField("ladder"):
                    response.ladder.CopyFrom(brief)
                    page = islice(ladder.ranks, request.after, request.after + MOST_RANKS)
                    response.ratings.extend(_rating_message(mode, ladder, each) for each in page)
        names = await naming.names_of(self._cache, (each.player for each in response.ratings))
        for rating in response.ratings:
            rating.name = names.get(rating.player, "")

    async def insights(
        self, caller: Caller, request: pb.GetInsightsRequest
    ) -> AsyncGenerator[bytes, None]:
        async with aclosing(self._gatherer.insights(caller, request)) as responses:
            async for response in responses:
                yield response.SerializeToString()


def _words_of_mode(given: str) -> set[str]:
    check_length("The mode", given)
    modes = [mode for presenter in PRESENTERS.values() for mode in presenter.modes if mode]
    words = set(given.lower().replace("-", " ").split())
    if not any(words <= set(mode.split()) for mode in modes):
        cause = f"There is no mode {quoted(given)}. Choose {listed(modes)}."
        raise Refusal(Reason.BAD_REQUEST, cause)
    return words


def _rating_message(mode: Mode, ladder: Ladder, player: str) -> pb.Rating:
    now = ladder.now(player)
    return pb.Rating(
        player=player,
        label=now.label,
        game=mode.game,
        mode=mode.name,
        rank=ladder.ranks[player],
        rating=now.rating,
        uncertainty=now.uncertainty,
        provisional=now.is_provisional,
        games=now.games,
        wins=now.wins,
    )


def _write_history(history: list[Rated], rating: pb.Rating) -> None:
    last = [Rated(), *history[-MOST_HISTORY - 1 :]][-MOST_HISTORY - 1 :]
    for before, after in pairwise(last):
        rating.history.add(
            match_id=after.match,
            ended=after.ended,
            won=after.won,
            rating=after.rating,
            uncertainty=after.uncertainty,
            change=after.rating - before.rating,
        )
