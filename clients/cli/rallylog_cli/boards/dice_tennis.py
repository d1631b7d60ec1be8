"""The two halves of a dice-tennis court, and the dice behind each screen."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from rallylog_cli import terminal
from rallylog_engine import View
from rallylog_engine.dice_tennis import HIDDEN, DiceTennis, Phase
from rallylog_engine.dice_tennis.state import FACES

STATE = DiceTennis

MEEPLES = {"S": "bold grey0 on dark_orange", "N": "bold grey0 on dark_turquoise"}
COURT = "on #2f6d3a"


def has_ball(state: DiceTennis, seat: str, square: int) -> bool:
    return state.phase is Phase.HIT and (state.turn, state.ball) == (seat, square)


def cell(state: DiceTennis, seat: str, square: int) -> Text:
    """Five columns."""
    ball = has_ball(state, seat, square)
    if state.players[seat].meeple == square:
        return Text(f"  {seat}{'●' if ball else ' '} ", MEEPLES[seat])
    return Text("  ●  ", f"bold yellow1 {COURT}") if ball else Text("  ·  ", f"grey62 {COURT}")


def dice_text(dice: Sequence[int]) -> str:
    return " ".join("?" if face == HIDDEN else str(face) for face in dice)


def table(state: DiceTennis, legal: Sequence[str]) -> list[Text]:
    def half(seat: str) -> Text:
        dice = dice_text(state.players[seat].dice) or "none"
        return Text.assemble(*[cell(state, seat, s) for s in FACES], f"   {seat}'s dice: {dice}")

    return [
        Text(f"South {state.score.south}  North {state.score.north}", "bold"),
        Text(),
        terminal.faint("".join(f"  {square}  " for square in FACES)),
        half("N"),
        Text("═════" * len(FACES), "bold"),
        half("S"),
    ]


def taps(state: DiceTennis, view: View) -> list[Text]:
    if state.phase is Phase.KEEP:
        return [Text(f"  keep,  or reroll any of your dice, as in: {view.legal[-1]}")]
    if state.phase is Phase.STAND:
        return [Text(f"  stand {'|'.join(map(str, FACES))}")]
    return [Text(f"  {tap}") for tap in view.legal]


def position_json(state: DiceTennis) -> dict[str, Any]:
    return {
        "phase": state.phase,
        "first": state.first,
        "ball": state.ball,
        "players": {
            seat: {"dice": dice_text(player.dice).split(), "meeple": player.meeple}
            for seat, player in state.players.items()
        },
    }
