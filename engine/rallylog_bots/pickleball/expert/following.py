"""One search of a hit or a serve does for its later steps, which halves a rollout's time."""

from functools import lru_cache, reduce

from msgspec.structs import replace

from rallylog_bots.pickleball.expert.hitting import HitSearch, HitSoFar
from rallylog_bots.pickleball.expert.net import Model
from rallylog_engine.pickleball.toolkit import (
    CARD_NAMES,
    IllegalTap,
    Phase,
    Pickleball,
    Shot,
    Square,
    apply_step,
    ball_of,
    last_shot,
    legal_taps,
    partner,
    pawn_of,
    starter,
)


def search_for(model: Model, state: Pickleball) -> tuple[HitSearch, HitSoFar]:
    """Gives a search that covers this state of a hit, and the state's place in it."""
    hitter = last_shot(state).hitter
    waiting = pawn_of(state, hitter), pawn_of(state, partner(hitter))
    latest = _latest(model, last_shot(state), waiting)
    for search in latest:
        if so_far := _follow(search, state):
            return search, so_far
    search = HitSearch(model, state)
    if state.phase is Phase.STARTER:
        latest[:] = [search]
    return search, HitSoFar(search.here)


@lru_cache(maxsize=128)
def _latest(model: Model, shot: Shot, waiting: tuple[Square, Square]) -> list[HitSearch]:
    """Gives the list in which to keep the latest search of a reply to this shot."""
    return []


def _follow(search: HitSearch, state: Pickleball) -> HitSoFar | None:
    """Works out the steps from the searched state to this one, and has the rules confirm them."""
    first, swing, seat = search.state, state.swing, starter(state)
    if first.rules != state.rules or first.starters != state.starters:
        return None
    turned = swing.turned and not first.swing.turned
    steps = [f"shot {'lob' if state.players[seat].shows_lob else 'flat'}"] if turned else []
    bounce = [f"bounce {state.ball}"] if state.ball != first.ball else []
    start = None if state.phase is Phase.STARTER else _starters_tap(first, state)
    if start is None:
        steps += bounce
    else:
        steps += [start, *bounce] if state.rules.doubles else [*bounce, start]
        steps += _controllers_steps(state, start)
    try:
        if reduce(apply_step, steps, first) != state:
            return None
    except IllegalTap:
        return None
    deck = int(swing.fatigued and start != "fatigue")
    if swing.power:
        deck = 1 + search.cards.tolist().index(swing.power[0])
    square = search.squares.index(ball_of(state))
    return HitSoFar(square, int(turned), search.starts.index(start) if start else 0, deck)


def _starters_tap(first: Pickleball, state: Pickleball) -> str:
    player, swing = state.players[starter(state)], state.swing
    if swing.finesse is None:
        return "fatigue" if swing.fatigued and not player.hand else "pass"
    if player.aces < first.players[starter(state)].aces:
        return "ace"
    return f"finesse {CARD_NAMES[swing.finesse]}"


def _controllers_steps(state: Pickleball, start: str) -> list[str]:
    swing = state.swing
    if state.phase in (Phase.CONTROLLER, Phase.HIT_DRAW):
        return ["draw"] if state.phase is Phase.HIT_DRAW else []
    if swing.power:
        steps = ["draw", f"power {CARD_NAMES[swing.power[0]]}"]
    else:
        steps = ["fatigue" if swing.fatigued and start != "fatigue" else "hold"]
    picked = state.phase is Phase.AIM and state.rules.doubles and swing.volleyer is None
    return [*steps, f"pawn {state.next}"] if picked else steps


def start_of_serve(state: Pickleball) -> tuple[Pickleball, int] | None:
    """Puts the server's cards back. It gives that state, and the place of the tap that was played.

    An earned Ace goes back as a Finesse card, since either leaves the same cards once it is played.
    """
    server, swing = state.players[state.server], state.swing
    if swing.fatigued:
        return None
    card = () if swing.finesse is None else (swing.finesse,)
    hand, deck = sorted(server.hand + card), sorted(server.deck + swing.power)
    first = replace(
        state,
        phase=Phase.SERVE_FINESSE,
        players={**state.players, state.server: replace(server, hand=(*hand,), deck=(*deck,))},
        swing=replace(swing, finesse=None, power=()),
    )
    tap, taps = f"finesse {CARD_NAMES[card[0]]}" if card else "pass", legal_taps(first)
    return (first, taps.index(tap)) if tap in taps else None
