"""Finds a player's last games and their reviews, and has the missing ones made."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from rallylog.v1 import players_pb2 as pb
from rallylog.v1.analysis_service_pb2 import ReviewLineResponse
from rallylog_engine import MatchFilter, Reason, Refusal, Summary
from rallylog_engine.toolkit import plain_name, setup_of, side_of, sides_of
from rallylog_host.analysis.service import Analysis
from rallylog_host.analysis.spots import MOST_REVIEWED_STEPS
from rallylog_host.handlers import PASSING
from rallylog_host.keeping import Latest
from rallylog_host.players import naming
from rallylog_host.players.insights import Digest, add_up, digest_of
from rallylog_server.toolkit import Cache, Caller, list_matches

USUAL_GAMES, MOST_GAMES = 20, 50
MOST_REVIEWS_MADE = 10  # by one call

_PAGE, _MOST_PAGES = 50, 10
_DIGESTS_KEPT = 1_000
_NOT_THE_GAMES_FAULT = (*PASSING, Reason.INTERNAL)


class _Played(NamedTuple):
    summary: Summary
    seats: tuple[str, ...]  # the player's

    @property
    def key(self) -> tuple[str, ...]:
        return self.summary.hash, *self.seats


class Gatherer:
    def __init__(self, cache: Cache, analysis: Analysis) -> None:
        self._cache = cache
        self._analysis = analysis
        self._digests: Latest[tuple[str, ...], Digest] = Latest(_DIGESTS_KEPT)

    async def insights(
        self, caller: Caller, request: pb.GetInsightsRequest
    ) -> AsyncGenerator[pb.GetInsightsResponse, None]:
        if request.games > MOST_GAMES:
            raise Refusal(Reason.LIMIT, f"Insights go back at most {MOST_GAMES} games.")
        game = MatchFilter(game=request.game).settled().game
        player = await naming.player_meant(self._cache, caller, request.player)
        name = await naming.name_of(self._cache, player) if player else request.player.strip()
        games = await self._last_games(player, name, game, request.games or USUAL_GAMES)
        if not (player or games or (game and await self._last_games("", name, "", 1))):
            raise naming.no_player(name)
        game = games[0].summary.created.game if games else game
        kept = [await self._kept(each) for each in games]
        digests = [each for each in kept if each]
        missing = [each for each, digest in zip(games, kept, strict=True) if not digest]
        to_make = missing[:MOST_REVIEWS_MADE]

        async def so_far(made: int) -> pb.GetInsightsResponse:
            insights = await self._cache.heavy.slices.run(lambda: add_up(game, digests))
            insights.player, insights.name, insights.unreviewed = player, name, len(missing) - made
            progress = made / len(to_make) if to_make else 1
            return pb.GetInsightsResponse(
                insights=insights, reviewing=len(to_make), progress=progress
            )

        yield await so_far(0)
        for made, played in enumerate(to_make):
            async with aclosing(self._make(played, digests)) as shares:
                async for share in shares:
                    progress = (made + min(share, 0.99)) / len(to_make)
                    yield pb.GetInsightsResponse(reviewing=len(to_make), progress=progress)
            yield await so_far(made + 1)

    async def _last_games(self, player: str, name: str, game: str, most: int) -> list[_Played]:
        """Gives the newest first, all of one game: with none asked for, that of the newest."""
        found: list[_Played] = []
        token, label = "", "" if player else name
        for _ in range(_MOST_PAGES):
            wanted = MatchFilter(status="over", game=game, holder=player, player=label)
            page = await list_matches(self._cache, wanted, _PAGE, token)
            for summary, _rallies in page.matches:
                seats = _seats_of(summary, player, name) if _can_count(summary) else ()
                if seats and summary.created.game == (game := game or summary.created.game):
                    found.append(_Played(summary, seats))
            if len(found) >= most or not (token := page.next_token):
                break
        return found[:most]

    async def _kept(self, played: _Played) -> Digest | None:
        if digest := self._digests.get(played.key):
            return digest
        response = await self._analysis.kept_review(played.summary)
        return await self._digest(played, response) if response else None

    async def _make(self, played: _Played, digests: list[Digest]) -> AsyncGenerator[float, None]:
        """Yields its progress, and adds the game's digest unless it cannot be reviewed."""
        try:
            async with aclosing(self._analysis.review_of(played.summary.match)) as responses:
                async for data in responses:
                    response = ReviewLineResponse.FromString(data)
                    if not response.HasField("review"):
                        yield response.progress
                    elif len(response.review.steps) == played.summary.step + 1:  # or else undone
                        digests.append(await self._digest(played, data))
        except Refusal as refusal:
            if refusal.reason in _NOT_THE_GAMES_FAULT:
                raise

    async def _digest(self, played: _Played, response: bytes) -> Digest:
        heavy = self._cache.heavy
        async with heavy.job(is_long=False):
            digest = await heavy.in_thread(
                lambda: digest_of(*played, ReviewLineResponse.FromString(response).review)
            )
        self._digests.keep(played.key, digest)
        return digest


def _can_count(summary: Summary) -> bool:
    """A branch begins with someone else's taps, and a Situation or a lesson is no whole game."""
    created = summary.created
    is_practice = created.origin or created.situation or "lesson" in created.labels
    return not (is_practice or summary.pruned) and 0 < summary.step <= MOST_REVIEWED_STEPS


def _seats_of(summary: Summary, player: str, name: str) -> tuple[str, ...]:
    """Gives the seats that the player held. If those are on both sides, the labels must tell."""
    held = tuple(seat for seat, holder in summary.holders.items() if holder == player)
    if len(set(map(side_of, held))) == 1:
        return held
    sides = sides_of(plain_name(name), summary.created.labels)
    seats = setup_of(summary.created).seats if len(sides) == 1 else ()
    return tuple(seat for seat in seats if side_of(seat) in sides and seat not in summary.bots)
