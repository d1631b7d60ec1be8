"""The court, the cards beside it, and the legal taps in their shot colors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any

from rich.text import Text

from rallylog_cli import terminal
from rallylog_engine import View
from rallylog_engine.pickleball import Phase, Pickleball, Player, Square
from rallylog_engine.pickleball.board import (
    FIRST_BACK_ROW,
    KITCHEN,
    RANKS,
    SQUARES,
    depth,
    distance,
    in_court,
)
from rallylog_engine.pickleball.cards import CARD_NAMES, pile_text, wind_name
from rallylog_engine.pickleball.rally import called_score
from rallylog_engine.pickleball.state import (
    HIT_PHASES,
    cards_total,
    controller,
    hit_total,
    pawn_on,
    receiving_side,
    starter,
)

STATE = Pickleball

SHOT_COLORS = {
    "gray": ("grey62", "a fault"),
    "purple": ("medium_purple1", "a put-away for them, or a HIT"),
    "yellow": ("yellow1", "they can volley it"),
    "blue": ("deep_sky_blue1", "a lob"),
    "green": ("green3", "a dink"),
    "red": ("red1", "a good shot"),
}
PADDLES = {
    "orange": "bold grey0 on dark_orange",
    "teal": "bold grey0 on dark_turquoise",
    "pink": "bold grey0 on hot_pink",
    "navy": "bold grey100 on navy_blue",
    "white": "bold grey0 on grey100",
    "black": "bold grey100 on grey0",
}
SERVE_PHASES = (Phase.SERVE_FINESSE, Phase.SERVE_POWER, Phase.SERVE_DRAW)

_PANEL_WIDTH = 33  # what is left of 80 columns beside the widest court
_LEGEND = "● ball  • its path  ◦ token  + legal  ~ kitchen  : back rows"


def colored_tap(tap: str, color: str | None) -> Text:
    """With the color's name as well, for those who cannot tell the colors apart."""
    return Text(f"{tap} ({color})", SHOT_COLORS[color][0]) if color else Text(tap)


def paddle_style(state: Pickleball, seat: str) -> str:
    return PADDLES[state.rules.south_paddle if seat[0] == "S" else state.rules.north_paddle]


def ground(state: Pickleball, square: Square) -> tuple[str, str]:
    """An empty square's mark and its background."""
    on_court = in_court(square, state.rules.width)
    if depth(square) == KITCHEN:
        return "~", "on #2a7f8c" if on_court else "on #2f5d3a"
    if not on_court:
        return " ", "on #2f5d3a"
    return (":", "on #1b3f73") if depth(square) >= FIRST_BACK_ROW else ("·", "on #2a5fa8")


def cell(state: Pickleball, square: Square, is_legal: bool = False) -> Text:
    """Three columns."""
    mark, background = ground(state, square)
    has_ball, has_token = square == state.ball, square in state.tokens
    if seat := pawn_on(state, square):
        beside = "●" if has_ball else "◦" if has_token else " "
        return Text(f"{seat:>2}{beside}", paddle_style(state, seat))
    if has_ball:
        return Text(" ●◦" if has_token else " ● ", f"bold yellow1 {background}")
    if has_token or is_legal:
        return Text(" ◦ " if has_token else " + ", f"bold grey100 {background}")
    if state.shot and square in state.shot.path:
        return Text(" • ", f"yellow1 {background}")
    return Text(f" {mark} ", f"grey62 {background}")


def square_in(tap: str) -> Square | None:
    return SQUARES.get(tap.partition(" ")[2])


def table(state: Pickleball, legal: Sequence[str]) -> list[Text]:
    court = list(_court(state, {square_in(tap) for tap in legal}))
    width = max(line.cell_len for line in court)
    lines = [
        Text.assemble(left, " " * (width - left.cell_len + 2), right)
        for left, right in zip_longest(court, _panel(state), fillvalue=Text())
    ]
    return [*lines, terminal.faint(_LEGEND)]


def _court(state: Pickleball, legal: set[Square | None]) -> Iterator[Text]:
    files = range(state.rules.width + 2)
    letters = terminal.faint("   " + "".join(f" {chr(ord('a') + file)} " for file in files))
    yield letters
    for rank in range(RANKS, 0, -1):
        squares = [Square(file, rank) for file in files]
        yield Text.assemble((f"{rank:>2} ", "dim"), *[cell(state, s, s in legal) for s in squares])
        if rank == RANKS // 2 + 1:
            yield Text.assemble("   ", ("═══" * len(files), "bold"))
    yield letters


def _panel(state: Pickleball) -> Iterator[Text]:
    call = "" if state.next is None else f"   called {called_score(state)}"
    lines = [Text.assemble((f"South {state.score.south}  North {state.score.north}", "bold"), call)]
    if state.wind is not None:
        lines.append(Text(f"Wind {wind_name(state.wind)}"))
    lines += [*map(Text, filter(None, (swing_text(state), reach_text(state)))), Text()]
    for seat in sorted(state.players):
        lines += _player_lines(state, seat)
    for line in lines:
        yield from line.wrap(terminal.console(), _PANEL_WIDTH)


def _player_lines(state: Pickleball, seat: str) -> list[Text]:
    player = state.players[seat]
    extras = [f"deck {len(player.deck)}", *extras_of(state, player)]
    return [
        Text.assemble((f"{seat:>2} ", paddle_style(state, seat)), " ", role_of(state, seat)),
        Text(f"    hand {pile_text(player.hand) or 'empty'}"),
        terminal.faint("    " + ", ".join(extras)),
    ]


def extras_of(state: Pickleball, player: Player) -> Iterator[str]:
    if state.rules.advanced:
        yield "lob" if player.shows_lob else "flat"
    if player.aces:
        yield f"Aces {player.aces}"
    if player.aces_due:
        yield f"{player.aces_due} due"


def role_of(state: Pickleball, seat: str) -> str:
    if state.rules.doubles and state.phase in HIT_PHASES:
        return {starter(state): "Starter", controller(state): "Controller"}.get(seat, "")
    return "server" if seat == state.server and state.next else ""


def swing_text(state: Pickleball) -> str:
    """The cards played toward the next shot."""
    swing = state.swing
    cards = [CARD_NAMES[card] for card in filter(None, (swing.finesse, *swing.power))]
    if state.phase not in (*SERVE_PHASES, *HIT_PHASES) or not (cards or swing.fatigued):
        return ""
    total = cards_total(swing) if state.phase in SERVE_PHASES else hit_total(state)
    lob = ", a lob" if total != cards_total(swing) else ""
    if cards == [str(total)] and not swing.fatigued:
        return f"Total {total}"
    return f"Total {total}: {'fatigue' if swing.fatigued else ' + '.join(cards)}{lob}"


def reach_text(state: Pickleball) -> str:
    if state.phase not in HIT_PHASES[:-1] or state.ball is None:
        return ""
    pawns = {seat: state.players[seat].pawn for seat in state.rules.seats_of(receiving_side(state))}
    gaps = [f"{distance(pawn, state.ball)} from {seat}" for seat, pawn in pawns.items() if pawn]
    return f"Ball {state.ball}: {', '.join(gaps)}"


def taps(state: Pickleball, view: View) -> list[Text]:
    paths, colors = {aim.tap: aim.path for aim in view.aims}, view.colors
    groups: dict[tuple[str, str | None], list[str]] = {}
    for tap in view.legal:
        verb = tap if tap.startswith("aim") else tap.partition(" ")[0]
        groups.setdefault((verb, colors.get(tap)), []).append(tap)

    plain: list[str] = []
    shots: list[list[terminal.Line]] = []
    for (verb, color), group in groups.items():
        squares = [square for tap in group if (square := square_in(tap))]
        choices = _runs(squares) if squares else [tap[len(verb) + 1 :] for tap in group]
        text = f"{verb} {(' ' if squares else '|').join(choices)}".strip()
        if color:
            style, meaning = SHOT_COLORS[color]
            to = f"to {paths[verb][-1]}" if paths.get(verb) and color != "gray" else ""
            shots.append([Text(text, style), to, Text(f"{color}: {meaning}", style)])
        else:
            plain.append(text)
    lines = terminal.wrapped(",  ".join(plain), indent=2)
    return [*map(Text, lines), *terminal.columns(shots, indent=2)]


def _runs(squares: Iterable[Square]) -> Iterator[str]:
    """`b8-e8` for neighbors on a rank."""
    ordered = sorted(squares, key=lambda square: (square.rank, square.file))
    for _, run in groupby(enumerate(ordered), lambda at: (at[1].rank, at[1].file - at[0])):
        first, *rest = (square for _, square in run)
        yield f"{first}-{rest[-1]}" if rest else str(first)


def position_json(state: Pickleball) -> dict[str, Any]:
    def name(square: Square | None) -> str | None:
        return str(square) if square else None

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
