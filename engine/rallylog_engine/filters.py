"""Which matches and rallies someone is looking for. A store and a pile of files go by the same."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine.commands import read_side
from rallylog_engine.errors import Reason, Refusal, listed, quoted
from rallylog_engine.game import SIDE_NAMES, SIDES
from rallylog_engine.games import GAMES, every_setting, find_game
from rallylog_engine.labels import settle_labels
from rallylog_engine.match import Status
from rallylog_engine.notation import plain
from rallylog_engine.rallies import RallyFacts
from rallylog_engine.views import Summary


class MatchFilter(Struct, frozen=True, kw_only=True):
    """A match must pass all that is set. `MatchFilter(game="pickleball", player="Ann")`"""

    creator: str = ""  # a player id
    labels: dict[str, str] = {}
    status: Status | None = None
    holder: str = ""  # a player id
    invite: str = ""  # a code, which only a server can check
    game: str = ""
    settings: dict[str, str] = {}
    player: str = ""  # a name in the label `south` or `north`
    origin: str = ""  # the id of the match that it is a branch of
    since: datetime | None = None  # created at that time or later
    until: datetime | None = None  # created before that time
    open: bool = False  # It has a seat that anyone may take.

    def settled(self) -> "MatchFilter":
        """Gives the filter in the words that a log has. Refuses a game or setting that none has."""
        game = find_game(self.game).name if self.game else ""
        return replace(
            self,
            labels=settle_labels(self.labels),
            game=game,
            settings=_settle_settings(game, self.settings),
            player=plain_name(self.player),
            origin=self.origin.strip().lower(),
        )

    def passes(self, summary: Summary) -> bool:
        """The filter must be settled. This does not look at `invite`."""
        created, origin = summary.created, summary.created.origin
        return (
            self.creator in ("", summary.creator)
            and self.status in (None, summary.status)
            and self.labels.items() <= created.labels.items()
            and (not self.holder or self.holder in summary.holders.values())
            and (not self.open or bool(summary.open_seats))
            and self.game in ("", created.game)
            and self.settings.items() <= every_setting(created.game, created.settings).items()
            and (not self.player or bool(sides_of(self.player, created.labels)))
            and (not self.origin or (origin is not None and origin.match == self.origin))
            and (self.since is None or summary.time >= self.since)
            and (self.until is None or summary.time < self.until)
        )


class RallyFilter(Struct, frozen=True, kw_only=True):
    """A rally must pass all that is set. `RallyFilter(won=False, ended="smashed")`

    `won` is about the match filter's `player`, or else about `side`. With both, the player must
    have had that side.
    """

    side: str = ""
    won: bool | None = None
    ended: str = ""
    min_shots: int = 0
    max_shots: int | None = None
    played: tuple[str, ...] = ()  # by either side

    def settled(self, player: str) -> "RallyFilter":
        """Gives the filter in the engine's words. Refuses one that no rally could pass."""
        if self.won is not None and not (player or self.side):
            raise Refusal(Reason.BAD_REQUEST, "Won or lost by whom? Give a player or a side too.")
        if self.max_shots is not None and self.max_shots < self.min_shots:
            raise Refusal(
                Reason.BAD_REQUEST,
                f"No rally has at least {self.min_shots} shots and at most {self.max_shots}.",
            )
        endings = [ending for game in GAMES for ending in game.endings]
        plays = [play for game in GAMES for play in game.plays]
        return replace(
            self,
            side=self.side and read_side(self.side),
            ended=self.ended and _one_of(endings, self.ended, "way for a rally to end"),
            played=tuple(_one_of(plays, play, "play") for play in self.played),
        )

    def passes(self, rally: RallyFacts, player: str, labels: Mapping[str, str]) -> bool:
        """The filter must be settled. `player` is that of the settled match filter."""
        sides = sides_of(player, labels) if player else SIDES
        sides = tuple(side for side in sides if self.side in ("", side))
        return (
            bool(sides)
            and (self.won is None or (rally.winner if self.won else rally.loser) in sides)
            and self.ended in ("", rally.ended)
            and self.min_shots <= rally.shots
            and (self.max_shots is None or rally.shots <= self.max_shots)
            and all(play in rally.played for play in self.played)
        )


class FoundRally(Struct, frozen=True):
    summary: Summary
    rally: RallyFacts

    @property
    def match(self) -> str:
        return self.summary.match

    @property
    def step(self) -> int:
        return self.rally.step


def plain_name(name: str) -> str:
    """Names are compared whatever their letter case and spacing, and however accents were typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def names_on(side: str, labels: Mapping[str, str]) -> set[str]:
    """Gives a side's plain name and, for a pair such as `Ann & Bo`, each partner's too."""
    whole = labels.get(SIDE_NAMES[side].lower(), "")
    return {plain_name(name) for name in (whole, *re.split("[&/]", whole, maxsplit=1))} - {""}


def sides_of(player: str, labels: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(side for side in SIDES if player in names_on(side, labels))


def _one_of(known: Iterable[str], given: str, what: str) -> str:
    word, choices = re.sub("[ _]", "-", plain(given)), dict.fromkeys(known)
    if word not in choices:
        cause = f"There is no {what} called {quoted(given)}. Choose {listed(choices)}."
        raise Refusal(Reason.BAD_REQUEST, cause)
    return word


def _settle_settings(game: str, given: Mapping[str, str]) -> dict[str, str]:
    if not given:
        return {}
    games = [each for each in GAMES if game in ("", each.name)]
    likeliest = max(games, key=lambda each: len(set(given).intersection(each.setting_names)))
    settled = every_setting(likeliest.name, likeliest.settle(given))
    return {name: value for name, value in settled.items() if name in given}
