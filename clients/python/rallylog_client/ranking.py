"""The methods on players of both clients. They give the messages of `players.proto`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import aclosing, closing
from itertools import islice
from typing import Any

from rallylog.v1 import players_pb2 as pb
from rallylog.v1.club_service_pb2_grpc import ClubServiceStub
from rallylog_client.analysing import Analysing, AsyncAnalysing
from rallylog_client.calls import built, new_request_id
from rallylog_client.connection import Connection

_NAMES_AT_ONCE = 100

Progress = Callable[[float], None]


class _WithPlayers(Connection):
    _channels: list[Any]

    @property
    def _players(self) -> Any:
        return ClubServiceStub(self._channels[0])


def _for_names(players: Iterable[str]) -> Iterator[pb.GetNamesRequest]:
    waiting = iter([players] if isinstance(players, str) else players)
    while some := list(islice(waiting, _NAMES_AT_ONCE)):
        yield built(pb.GetNamesRequest, players=some)


def _for_the_rest(so_far: pb.GetLadderResponse) -> pb.GetLadderRequest:
    ladder = so_far.ladder
    return pb.GetLadderRequest(game=ladder.game, mode=ladder.mode, after=len(so_far.ratings))


class Ranking(Analysing, _WithPlayers):
    def take_name(self, name: str) -> str:
        """Gives you a name on this server, in the place of any that you had. Raises NAME_TAKEN."""
        request = built(pb.TakeNameRequest, request_id=new_request_id(), name=name)
        return str(self._ask(self._players.TakeName, request).name)

    def names(self, players: Iterable[str]) -> dict[str, str]:
        """The names of those of some player ids that have one."""
        found: dict[str, str] = {}
        for request in _for_names(players):
            found.update(self._ask(self._players.GetNames, request).names)
        return found

    def profile(self, player: str = "") -> pb.Profile:
        """The name and ratings of a player id or a name, or else your own. Raises NO_PLAYER."""
        request = built(pb.GetPlayerRequest, player=player)
        profile: pb.Profile = self._ask(self._players.GetPlayer, request).profile
        return profile

    def ladder(self, game: str = "", mode: str = "") -> pb.GetLadderResponse:
        """All of the busiest ladder that fits: `ladder("pickleball", "doubles").ratings`."""
        request = built(pb.GetLadderRequest, game=game, mode=mode)
        whole: pb.GetLadderResponse = self._ask(self._players.GetLadder, request)
        while len(whole.ratings) < whole.ladder.players:
            if not (more := self._ask(self._players.GetLadder, _for_the_rest(whole)).ratings):
                break
            whole.ratings.extend(more)
        return whole

    def insights(
        self, player: str = "", game: str = "", *, games: int = 0, progress: Progress | None = None
    ) -> pb.Insights:
        """Adds up the reviews of a player's last `games`, and makes up to 10 that are missing."""
        request = built(pb.GetInsightsRequest, player=player, game=game, games=games)
        insights = pb.Insights()
        with closing(self._hear(self._players.GetInsights, request)) as responses:
            for response in responses:
                insights = response.insights if response.HasField("insights") else insights
                if progress:
                    progress(response.progress)
        return insights


class AsyncRanking(AsyncAnalysing, _WithPlayers):
    async def take_name(self, name: str) -> str:
        """Gives you a name on this server, in the place of any that you had. Raises NAME_TAKEN."""
        request = built(pb.TakeNameRequest, request_id=new_request_id(), name=name)
        return str((await self._ask(self._players.TakeName, request)).name)

    async def names(self, players: Iterable[str]) -> dict[str, str]:
        """The names of those of some player ids that have one."""
        found: dict[str, str] = {}
        for request in _for_names(players):
            found.update((await self._ask(self._players.GetNames, request)).names)
        return found

    async def profile(self, player: str = "") -> pb.Profile:
        """The name and ratings of a player id or a name, or else your own. Raises NO_PLAYER."""
        request = built(pb.GetPlayerRequest, player=player)
        profile: pb.Profile = (await self._ask(self._players.GetPlayer, request)).profile
        return profile

    async def ladder(self, game: str = "", mode: str = "") -> pb.GetLadderResponse:
        """All of the busiest ladder that fits: `ladder("pickleball", "doubles").ratings`."""
        method = self._players.GetLadder
        request = built(pb.GetLadderRequest, game=game, mode=mode)
        whole: pb.GetLadderResponse = await self._ask(method, request)
        while len(whole.ratings) < whole.ladder.players:
            if not (more := (await self._ask(method, _for_the_rest(whole))).ratings):
                break
            whole.ratings.extend(more)
        return whole

    async def insights(
        self, player: str = "", game: str = "", *, games: int = 0, progress: Progress | None = None
    ) -> pb.Insights:
        """Adds up the reviews of a player's last `games`, and makes up to 10 that are missing."""
        request = built(pb.GetInsightsRequest, player=player, game=game, games=games)
        insights = pb.Insights()
        responses = self._hear(self._players.GetInsights, request)
        async with aclosing(responses):
            async for response in responses:
                insights = response.insights if response.HasField("insights") else insights
                if progress:
                    progress(response.progress)
        return insights
