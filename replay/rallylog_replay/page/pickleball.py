"""Pickleball on the page: the court, the cards and each step in words."""

from collections.abc import Iterator

from msgspec.structs import replace

from rallylog_engine import CHANCE, Aim, View
from rallylog_engine.game import side_of
from rallylog_engine.pickleball import Phase, Pickleball, Shot, ShotKind, Square
from rallylog_engine.pickleball.board import (
    BEHIND_BASELINE,
    FIRST_BACK_ROW,
    KITCHEN,
    RANKS,
    SQUARES,
    distance,
    forward,
)
from rallylog_engine.pickleball.cards import CARD_NAMES, pile_text, wind_name
from rallylog_engine.pickleball.chance import whose_deck
from rallylog_engine.pickleball.rally import called_score
from rallylog_engine.pickleball.serve import serve_landing
from rallylog_engine.pickleball.shots import flight_of
from rallylog_engine.pickleball.state import (
    HIT_PHASES,
    cards_total,
    controller,
    hit_total,
    last_shot,
    pawn_of,
    receiving_side,
    starter,
    to_tap,
)
from rallylog_engine.pickleball.taps import DIRECTIONS
from rallylog_replay.page.scenes import Area, Court, Line, Mark, Pile, Point, Scene, Seat

_SQUARE = 40
_MARGIN = 24
_SHOT_COLORS = {
    "red": "a good shot",
    "green": "a dink",
    "blue": "a lob",
    "yellow": "can be volleyed",
    "purple": "a put-away or a HIT",
    "gray": "a fault",
}
_DEEDS = {
    "stand": "stands on {}",
    "shot": "turns the shot card to {}",
    "bounce": "calls BOUNCE, to {}",
    "finesse": "plays Finesse {}",
    "ace": "plays an earned Ace",
    "pass": "plays no Finesse card",
    "draw": "draws a Power card",
    "hold": "holds",
    "fatigue": "is fatigued",
    "pawn": "sends {} to the ball",
    "aim": "aims {}",
    "dink": "dinks to {}",
    "move": "moves to {}",
    "volley": "takes the volley with {}",
    "let": "lets the ball go by",
    "hit": "calls a HIT",
    "allow": "allows the volley",
    "flip": "flips a card",
    "take": "takes the HIT",
}


def _state(view: View) -> Pickleball:
    assert isinstance(view.position, Pickleball)
    return view.position


def _point(square: Square) -> Point:
    return square.file * _SQUARE + _SQUARE // 2, (RANKS - square.rank) * _SQUARE + _SQUARE // 2


def court(state: Pickleball) -> Court:
    rules, files = state.rules, state.rules.width + 2
    right, bottom = files * _SQUARE, RANKS * _SQUARE
    net, middle = bottom // 2, right // 2

    def band(kind: str, depth: int, inset: int = _SQUARE) -> Area:
        """Both halves, from the net to that depth."""
        return Area(kind, inset, net - depth * _SQUARE, right - 2 * inset, 2 * depth * _SQUARE)

    return Court(
        frame=Area("frame", -_MARGIN, -_MARGIN // 2, right + _MARGIN * 3 // 2, bottom + 36),
        areas=[
            band("apron", BEHIND_BASELINE, inset=0),
            band("kitchen-apron", KITCHEN, inset=0),
            band("back-rows", BEHIND_BASELINE - 1),
            band("mid-court", FIRST_BACK_ROW - 1),
            band("kitchen", KITCHEN),
            band("outline", BEHIND_BASELINE - 1),
        ],
        lines=[
            *[Line("grid", (x, 0), (x, bottom)) for x in range(_SQUARE, right, _SQUARE)],
            *[Line("grid", (0, y), (right, y)) for y in range(_SQUARE, bottom, _SQUARE)],
            Line("chalk", (middle, _SQUARE), (middle, net - _SQUARE)),
            Line("chalk", (middle, net + _SQUARE), (middle, bottom - _SQUARE)),
            Line("net", (_SQUARE // 2, net), (right - _SQUARE // 2, net)),
        ],
        names=[
            *[(str(Square(f, 0))[0], (_point(Square(f, 0))[0], bottom + 11)) for f in range(files)],
            *[(str(r), (-12, _point(Square(0, r))[1])) for r in range(1, RANKS + 1)],
        ],
        pawn_radius=16,
        paddles={"S": rules.south_paddle, "N": rules.north_paddle},
        legend={"white arrow": "a serve", "dashed disc": "a BOUNCE token"},
        shot_colors=_SHOT_COLORS,
    )


def scene(before: View, view: View) -> Scene:
    old, state = _state(before), _state(view)
    struck = state.shots > old.shots
    # A stroke clears the cards away, just when a reader wants to see what they made.
    swinging = _with_fatigue(old, view.tap) if struck else state
    is_on_show = struck or (state.shot and not view.step)
    aims, dinks = ([a for a in view.aims if a.tap.startswith(verb)] for verb in ("aim", "dink"))
    return Scene(
        seats={seat: _seat(state, seat) for seat in state.rules.seats},
        ball=_point(state.ball) if state.ball else None,
        ball_square=str(state.ball) if state.ball else None,
        played=list(_played(swinging)),
        facts=list(_facts(swinging)),
        call=called_score(state) if state.next else "",
        tokens=[_point(token) for token in state.tokens],
        shot=_shot(before, view, swinging) if is_on_show else None,
        run=_run(old, state) if not (view.tap or "").startswith("stand") else None,
        aims=[replace(mark(view, aim.tap), word=aim.color) for aim in aims],
        dinks=[Mark(_point(SQUARES[aim.path[-1]]), color=aim.color) for aim in dinks],
        offers=list(_offers(aims, dinks)),
    )


def _offers(aims: list[Aim], dinks: list[Aim]) -> Iterator[tuple[str, str]]:
    for color in _SHOT_COLORS:
        ways = [aim.tap.removeprefix("aim ") for aim in aims if aim.color == color]
        squares = [aim.path[-1] for aim in dinks if aim.color == color]
        if squares:
            ways.append(
                f"dink {' '.join(squares)}" if len(squares) < 5 else f"{len(squares)} dinks"
            )
        if ways:
            yield color, ", ".join(ways)


def _with_fatigue(state: Pickleball, tap: str | None) -> Pickleball:
    return replace(state, swing=replace(state.swing, fatigued=True)) if tap == "fatigue" else state


def _seat(state: Pickleball, seat: str) -> Seat:
    player = state.players[seat]
    return Seat(
        square=str(player.pawn) if player.pawn else None,
        pawn=_point(player.pawn) if player.pawn else None,
        notes=list(_notes(state, seat)),
        piles={
            "hand": Pile("Hand", "card", pile_text(player.hand)),
            "deck": Pile("Deck", "deck", pile_text(player.deck)),
        },
    )


def _notes(state: Pickleball, seat: str) -> Iterator[str]:
    player = state.players[seat]
    if seat == state.server and state.next:
        yield "server"
    if state.rules.doubles and state.phase in HIT_PHASES[:-1]:
        yield from ["Starter"] * (seat == starter(state))
        yield from ["Controller"] * (seat == controller(state))
    if state.rules.advanced:
        yield "lob" if player.shows_lob else "flat"
    if player.aces:
        yield f"{player.aces} Ace{'s' * (player.aces > 1)}"
    if player.aces_due:
        yield f"{player.aces_due} Ace{'s' * (player.aces_due > 1)} due"


def _played(state: Pickleball) -> Iterator[Pile]:
    if state.wind is not None and not state.shots:
        yield Pile("Wind", "card", wind_name(state.wind))
    if state.swing.finesse:
        yield Pile("Finesse", "card", CARD_NAMES[state.swing.finesse])
    if state.swing.power:
        yield Pile("Power", "card", pile_text(state.swing.power))
    if state.card_to_beat:
        yield Pile("To beat", "card", CARD_NAMES[state.card_to_beat])


def _facts(state: Pickleball) -> Iterator[str]:
    if cards := cards_total(state.swing):
        total = hit_total(state) if state.shot else cards
        why = ", fatigued" if state.swing.fatigued else ", as a lob" if total != cards else ""
        yield f"Total {total}{why}"
    has_missed = state.rally and state.rally.reason == "missed"
    if state.ball and (state.phase in HIT_PHASES[:-1] or has_missed):
        seats = state.rules.seats_of(receiving_side(state))
        gaps = [f"{distance(pawn_of(state, seat), state.ball)} from {seat}" for seat in seats]
        yield f"ball {', '.join(gaps)}"


def _shot(before: View, view: View, swinging: Pickleball) -> Mark | None:
    if view.tap and view.tap in before.colors:
        return mark(before, view.tap)
    shot = last_shot(_state(view))
    if shot.start is None:
        return None
    end = _point(shot.path[-1]) if shot.path else _serve_off_the_board(swinging, shot.start)
    return Mark(end, _point(shot.start), word=shot.kind, lob=shot.kind is ShotKind.LOB)


def _serve_off_the_board(state: Pickleball, spot: Square) -> Point:
    landing = serve_landing(spot, cards_total(state.swing) + (state.wind or 0), state.rules)
    return _at_the_edge(state, _point(spot), _point(landing))


def _at_the_edge(state: Pickleball, start: Point, end: Point) -> Point:
    """Where a ball that flies from `start` toward `end` leaves the board."""
    limits = ((state.rules.width + 2) * _SQUARE, RANKS * _SQUARE)
    share = min(
        (min(max(to, 0), limit) - at) / (to - at)
        for at, to, limit in zip(start, end, limits, strict=True)
        if to != at
    )
    x, y = (round(at + (to - at) * share) for at, to in zip(start, end, strict=True))
    return x, y


def _run(old: Pickleball, state: Pickleball) -> Mark | None:
    for seat, player in state.players.items():
        start, end = old.players[seat].pawn, player.pawn
        if start and end and start != end:
            return Mark(_point(end), _point(start))
    return None


def mark(before: View, tap: str) -> Mark:
    state = _state(before)
    seat, (verb, _, target) = to_tap(state), tap.partition(" ")
    if color := before.colors.get(tap):
        flight = flight_of(state, verb, target)
        start = _point(pawn_of(state, seat))
        end = _point(flight.end) if flight.end else _aimed_off_the_board(state, flight.shot, target)
        word = f"{color}: {flight.fault or _SHOT_COLORS[color]}"
        return Mark(end, start, color, word, lob=flight.shot.kind is ShotKind.LOB)
    if verb == "move":
        return Mark(_point(SQUARES[target]), _point(pawn_of(state, seat)))
    if target in SQUARES:
        return Mark(_point(SQUARES[target]))
    return Mark(_point(pawn_of(state, target if target in state.players else seat)))


def _aimed_off_the_board(state: Pickleball, shot: Shot, direction: str) -> Point:
    start, ranks = pawn_of(state, shot.hitter), forward(side_of(shot.hitter)) * hit_total(state)
    end = Square(start.file + ranks * DIRECTIONS[direction], start.rank + ranks)
    return _at_the_edge(state, _point(start), _point(end))


def sentence(before: View, view: View) -> str:
    old, state = _state(before), _state(view)
    verb, _, target = (view.tap or "").partition(" ")
    if view.by == CHANCE:
        is_wind = old.phase is Phase.WIND
        return f"The Wind is {target}." if is_wind else f"{whose_deck(old)} turns up {target}."
    deed = _DEEDS.get(verb, verb + " {}").format(target)
    if verb == "move" and str(pawn_of(old, to_tap(old))) == target:
        deed = f"stays on {target}"
    if state.shots > old.shots and verb != "dink":
        deed += ", and serves" if last_shot(state).kind is ShotKind.SERVE else ","
        deed += f" to {state.ball}" if state.ball else " off the board"
    return f"{view.by} {deed}."
