"""A dice-tennis position, to a message and back."""

from msgspec.structs import asdict

from rallylog.v1.dice_tennis_pb2 import DiceTennisPosition as Message
from rallylog_engine import Rally, Score
from rallylog_engine.dice_tennis import DiceTennis, Phase, Player, Settings
from rallylog_wire.enums import Words

STATE = DiceTennis

_PHASES = Words(Message.Phase, Phase)


def position_message(state: DiceTennis) -> Message:
    return Message(
        points=state.rules.points,
        dice=state.rules.dice,
        phase=_PHASES.number[state.phase],
        turn=state.turn,
        first=state.first,
        players=[Message.Player(seat=s, **asdict(player)) for s, player in state.players.items()],
        ball=state.ball,
    )


def read_position(
    message: Message, next: str | None, score: Score, rally: Rally | None, winner: str | None
) -> DiceTennis:
    return DiceTennis(
        rules=Settings(message.points, message.dice),
        phase=_PHASES.word[message.phase],
        next=next,
        turn=message.turn,
        first=message.first,
        players={
            player.seat: Player(
                tuple(player.dice), player.meeple or None, player.rolls, player.hits
            )
            for player in message.players
        },
        ball=message.ball or None,
        score=score,
        rally=rally,
        winner=winner,
    )
