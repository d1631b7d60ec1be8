"""A pickleball position, to a message and back."""

from functools import lru_cache

from msgspec.structs import asdict

from rallylog.v1.pickleball_pb2 import PickleballPosition as Message
from rallylog_engine import Rally, Score
from rallylog_engine.pickleball import (
    Phase,
    Pickleball,
    Player,
    Settings,
    Shot,
    ShotKind,
    Square,
    Swing,
    Volley,
)
from rallylog_engine.pickleball.toolkit import SQUARES
from rallylog_wire.enums import Words

STATE = Pickleball

_PHASES = Words(Message.Phase, Phase)
_KINDS = Words(Message.ShotKind, ShotKind)
_VOLLEYS = Words(Message.Volley, Volley)
_NAMES: dict[Square | None, str] = {square: name for name, square in SQUARES.items()}
_NAMES[None] = ""


@lru_cache(maxsize=256)
def _settings_message(rules: Settings) -> Message.Settings:
    return Message.Settings(**asdict(rules))


@lru_cache(maxsize=4096)
def _player_message(seat: str, player: Player) -> Message.Player:
    fields = asdict(player)
    fields["pawn"] = _NAMES[player.pawn]
    return Message.Player(seat=seat, **fields)


@lru_cache(maxsize=1024)
def _shot_message(shot: Shot) -> Message.Shot:
    return Message.Shot(
        hitter=shot.hitter,
        kind=_KINDS.number[shot.kind],
        start=_NAMES[shot.start],
        path=[_NAMES[square] for square in shot.path],
        chances=[Message.Chance(seat=s, volley=_VOLLEYS.number[v]) for s, v in shot.chances],
        volleyed=shot.volleyed,
    )


def position_message(state: Pickleball) -> Message:
    return Message(
        settings=_settings_message(state.rules),
        phase=_PHASES.number[state.phase],
        players=[_player_message(seat, player) for seat, player in state.players.items()],
        server=state.server,
        south_starter=state.starters["S"],
        north_starter=state.starters["N"],
        wind_deck=state.wind_deck,
        wind_draws=state.wind_draws,
        wind=state.wind,
        ball=_NAMES[state.ball],
        tokens=[_NAMES[token] for token in state.tokens],
        shots=state.shots,
        fatigued_shots=state.fatigued_shots,
        swing=Message.Swing(**asdict(state.swing)),
        last_shot=_shot_message(state.shot) if state.shot else None,
        card_to_beat=state.card_to_beat,
    )


def read_position(
    message: Message, next: str | None, score: Score, rally: Rally | None, winner: str | None
) -> Pickleball:
    swing = message.swing
    return Pickleball(
        rules=_read_settings(message.settings.SerializeToString()),
        phase=_PHASES.word[message.phase],
        next=next,
        players={player.seat: _read_player(player) for player in message.players},
        server=message.server,
        starters={"S": message.south_starter, "N": message.north_starter},
        wind_deck=tuple(message.wind_deck),
        wind_draws=message.wind_draws,
        wind=message.wind if message.HasField("wind") else None,
        ball=SQUARES.get(message.ball),
        tokens=tuple([SQUARES[token] for token in message.tokens]),
        shots=message.shots,
        fatigued_shots=message.fatigued_shots,
        swing=Swing(
            swing.finesse or None,
            tuple(swing.power),
            swing.fatigued,
            swing.turned,
            swing.volleyer or None,
        ),
        shot=_read_shot(message.last_shot) if message.HasField("last_shot") else None,
        card_to_beat=message.card_to_beat or None,
        score=score,
        rally=rally,
        winner=winner,
    )


@lru_cache(maxsize=256)
def _read_settings(data: bytes) -> Settings:
    message = Message.Settings.FromString(data)
    values = {name: getattr(message, name) for name in Settings.__struct_fields__}
    for pile in ("finesse", "power", "wind"):
        values[pile] = tuple(values[pile])
    return Settings(**values)


def _read_player(message: Message.Player) -> Player:
    return Player(
        tuple(message.hand),
        tuple(message.deck),
        SQUARES.get(message.pawn),
        message.aces,
        message.aces_due,
        message.shows_lob,
        message.draws,
    )


def _read_shot(message: Message.Shot) -> Shot:
    return Shot(
        message.hitter,
        _KINDS.word[message.kind],
        SQUARES.get(message.start),
        tuple([SQUARES[square] for square in message.path]),
        tuple([(chance.seat, _VOLLEYS.word[chance.volley]) for chance in message.chances]),
        message.volleyed,
    )
