"""The legal taps and the position, written out for the command line."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from rallylog_engine import View
from rallylog_engine.pickleball import Square
from rallylog_engine.pickleball.toolkit import CARD_NAMES, SQUARES, called_score
from rallylog_present.choices import TapLine
from rallylog_present.pickleball.court import shot_color, state_of


def tap_lines(view: View) -> list[TapLine]:
    """Gives a line for each aim and for each color of dink, or else one line for all taps."""
    paths, colors = {aim.tap: aim.path for aim in view.aims}, view.colors
    groups: dict[tuple[str, str, str], list[str]] = {}
    for tap in view.legal:
        verb = tap if tap.startswith("aim") else tap.partition(" ")[0]
        color = colors.get(tap, "")
        meaning = shot_color(state_of(view), tap, color).meaning if color == "purple" else ""
        groups.setdefault((verb, color, meaning), []).append(tap[len(verb) + 1 :])

    lines = []
    for (verb, color, meaning), targets in groups.items():
        squares = tuple(target for target in targets if target in SQUARES)
        text = " ".join(_runs(squares)) if squares else "|".join(targets)
        lands = paths[verb][-1] if paths.get(verb) and color != "gray" else ""
        lines.append(TapLine(f"{verb} {text}".strip(), squares, color, lands, meaning))
    if colors or not lines:
        return lines
    squares = tuple(square for line in lines for square in line.squares)
    return [TapLine(",  ".join(line.text for line in lines), squares)]


def _runs(names: Iterable[str]) -> Iterator[str]:
    """Writes neighbors on a rank as `b8-e8`."""
    ordered = sorted(
        (SQUARES[name] for name in names), key=lambda square: (square.rank, square.file)
    )
    for _, run in groupby(enumerate(ordered), lambda at: (at[1].rank, at[1].file - at[0])):
        first, *rest = (square for _, square in run)
        yield f"{first}-{rest[-1]}" if rest else str(first)


def position_json(view: View) -> dict[str, Any]:
    def name(square: Square | None) -> str | None:
        return str(square) if square else None

    state = state_of(view)
    swing = state.swing
    return {
        "phase": state.phase,
        "server": state.server,
        "call": called_score(state),
        "starters": dict(state.starters),
        "wind": state.wind,
        "ball": name(state.ball),
        "tokens": [name(token) for token in state.tokens],
        "shots": state.shots,
        "swing": {
            "finesse": swing.finesse and CARD_NAMES[swing.finesse],
            "power": [CARD_NAMES[card] for card in swing.power],
            "fatigued": swing.fatigued,
            "turned": swing.turned,
            "volleyer": swing.volleyer,
        },
        "players": {
            seat: {
                "pawn": name(player.pawn),
                "hand": [CARD_NAMES[card] for card in player.hand],
                "deck": [CARD_NAMES[card] for card in player.deck],
                "aces": player.aces,
                "shot_card": "lob" if player.shows_lob else "flat",
            }
            for seat, player in state.players.items()
        },
    }
