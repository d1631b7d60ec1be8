"""The pawns, the ball and the cards of a position."""

from collections.abc import Iterator

from msgspec.structs import replace

from rallylog_engine import Aim, View
from rallylog_engine.pickleball import Phase, Pickleball, ShotKind
from rallylog_engine.pickleball.toolkit import (
    CARD_NAMES,
    CARDS,
    HIT_PHASES,
    SQUARES,
    beats,
    called_score,
    cards_total,
    controller,
    distance,
    hit_total,
    last_shot,
    pawn_of,
    pile_text,
    receiving_side,
    starter,
    wind_name,
)
from rallylog_engine.toolkit import counted
from rallylog_present.pickleball.court import (
    mark,
    point_of,
    serve_off_the_board,
    shot_color,
    state_of,
)
from rallylog_present.scenes import Mark, Pile, Scene, Seat


def scene(before: View | None, view: View) -> Scene:
    is_cleared = before is None and view.rally is not None  # The cards are the last rally's.
    before = before or view
    old, state = state_of(before), state_of(view)
    struck = state.shots > old.shots
    # A stroke clears the cards away, just when a reader wants to see what they made.
    swinging = _with_fatigue(old, view.tap) if struck else state
    is_on_show = struck or (state.shot and not view.step)
    aims, dinks = ([a for a in view.aims if a.tap.startswith(verb)] for verb in ("aim", "dink"))
    # A rally's last step is still served and called as that rally was.
    in_rally = old if view.rally else state
    played, total = _on_the_table(old, swinging, view) if not is_cleared else ([], "")
    return Scene(
        seats={seat: _seat(state, seat, in_rally) for seat in state.rules.seats},
        ball=point_of(state.ball) if state.ball else None,
        ball_square=str(state.ball) if state.ball else None,
        path=[str(square) for square in state.shot.path] if state.shot else [],
        tokens=[point_of(token) for token in state.tokens],
        token_squares=[str(token) for token in state.tokens],
        call=called_score(in_rally) if in_rally.next else "",
        next_call=called_score(state) if view.rally and state.next else "",
        shots=state.shots,
        played=played,
        total=total,
        distance="" if is_cleared else distance_text(swinging),
        conditions="" if state.wind is None or state.shots > 1 else f"Wind {wind_name(state.wind)}",
        shot=_shot(before, view, swinging) if is_on_show else None,
        run=_run(old, state) if not (view.tap or "").startswith("stand") else None,
        aims=[replace(mark(view, aim.tap), word=_tag(state, aim)) for aim in aims],
        dinks=[Mark(point_of(SQUARES[aim.path[-1]]), color=aim.color) for aim in dinks],
    )


def _tag(state: Pickleball, aim: Aim) -> str:
    """Names an aim's color, and what it means where the color has two meanings."""
    if aim.color != "purple":
        return aim.color
    return f"{aim.color}: {shot_color(state, aim.tap, aim.color).word}"


def _with_fatigue(state: Pickleball, tap: str | None) -> Pickleball:
    return replace(state, swing=replace(state.swing, fatigued=True)) if tap == "fatigue" else state


def _seat(state: Pickleball, seat: str, in_rally: Pickleball) -> Seat:
    player = state.players[seat]
    return Seat(
        square=str(player.pawn) if player.pawn else None,
        pawn=point_of(player.pawn) if player.pawn else None,
        role=_role(in_rally, seat),
        notes=list(_notes(state, seat)),
        piles={
            "hand": Pile("Hand", "card", pile_text(player.hand), "no Finesse cards"),
            "deck": Pile("Deck", "deck", pile_text(player.deck)),
        },
    )


def _role(state: Pickleball, seat: str) -> str:
    if state.rules.doubles and state.phase in HIT_PHASES:
        return {starter(state): "Starter", controller(state): "Controller"}.get(seat, "")
    return "server" if seat == state.server and state.next else ""


def _notes(state: Pickleball, seat: str) -> Iterator[str]:
    player = state.players[seat]
    if state.rules.advanced:
        yield "lob" if player.shows_lob else "flat"
    if player.aces:
        yield counted(player.aces, "Ace")
    if player.aces_due:
        yield f"{player.aces_due if player.aces else counted(player.aces_due, 'Ace')} due"


def _on_the_table(old: Pickleball, swinging: Pickleball, view: View) -> tuple[list[Pile], str]:
    """Gives the cards and what they come to. A duel's last flip has just swept both of its away."""
    if old is state_of(view) or old.phase is not Phase.REPLY_FLIP or old.card_to_beat is None:
        return list(_played(swinging)), _total_text(swinging)
    flipped, to_beat = (view.tap or "").removeprefix("power "), CARD_NAMES[old.card_to_beat]
    verb = "beats" if beats(CARDS[flipped], old.card_to_beat) else "does not beat"
    piles = [Pile("To beat", "card", to_beat), Pile("Flipped", "card", flipped)]
    return piles, f"HIT duel: {flipped} {verb} {to_beat}"


def _played(state: Pickleball) -> Iterator[Pile]:
    if state.wind is not None and not state.shots:
        yield Pile("Wind", "card", wind_name(state.wind))
    if state.swing.finesse:
        yield Pile("Finesse", "card", CARD_NAMES[state.swing.finesse])
    if state.swing.power:
        yield Pile("Power", "card", pile_text(state.swing.power))
    if state.card_to_beat:
        yield Pile("To beat", "card", CARD_NAMES[state.card_to_beat])


def _total_text(state: Pickleball) -> str:
    if state.card_to_beat:
        return f"HIT duel: {CARD_NAMES[state.card_to_beat]} to beat"
    swing = state.swing
    if not cards_total(swing):
        return ""
    total = hit_total(state) if state.shot else cards_total(swing)
    cards = [CARD_NAMES[card] for card in (swing.finesse, *swing.power) if card]
    parts = "fatigue" if swing.fatigued else " + ".join(cards)
    if total != cards_total(swing):
        parts += ", a lob"
    return f"Total {total}" if parts == str(total) else f"Total {total}: {parts}"


def distance_text(state: Pickleball) -> str:
    """Says how far each receiver is from the ball, until one of them has run to it."""
    has_missed = state.rally and state.rally.reason == "missed"
    if state.ball is None or not (state.phase in HIT_PHASES[:-1] or has_missed):
        return ""
    seats = state.rules.seats_of(receiving_side(state))
    gaps = [f"{distance(pawn_of(state, seat), state.ball)} from {seat}" for seat in seats]
    return f"Ball {state.ball}: {', '.join(gaps)}"


def _shot(before: View, view: View, swinging: Pickleball) -> Mark | None:
    if view.tap and view.tap in before.colors:
        return mark(before, view.tap)
    shot = last_shot(state_of(view))
    if shot.start is None:
        return None
    end = point_of(shot.path[-1]) if shot.path else serve_off_the_board(swinging, shot.start)
    return Mark(end, point_of(shot.start), word=shot.kind, lob=shot.kind is ShotKind.LOB)


def _run(old: Pickleball, state: Pickleball) -> Mark | None:
    for seat, player in state.players.items():
        start, end = old.players[seat].pawn, player.pawn
        if start and end and start != end:
            return Mark(point_of(end), point_of(start))
    return None
