"""A view's legal taps as things to click and press. Only BOUNCE takes two choices."""

from rallylog_engine import View
from rallylog_engine.pickleball import Phase, Pickleball, Square, Volley
from rallylog_engine.pickleball.toolkit import (
    FIRST_BACK_ROW,
    LOB_COST,
    SQUARES,
    ball_of,
    beats,
    distance,
    has_momentum,
    last_shot,
    pawn_of,
    pawns_allowed,
    rank_at,
    serve_landing,
    to_tap,
)
from rallylog_engine.toolkit import side_of
from rallylog_present.choices import CANCEL, Choice, Prompt, Selection
from rallylog_present.pickleball import aiming, odds, serving
from rallylog_present.pickleball.buttons import ARROWS_HELP, SQUARES_TOUCH_HELP, button, on_square
from rallylog_present.pickleball.court import state_of
from rallylog_present.pickleball.scene import distance_text
from rallylog_present.words import called

_BOUNCING = Selection(("bounce",))
_USUAL_SERVE = 10
_VOLLEYS = {
    Volley.PUT_AWAY: ("put-away", "A put-away: they cannot call HIT on it."),
    Volley.ERNE: ("Erne", "An Erne: they cannot call HIT on it."),
    Volley.PLAIN: ("from your square", "Play the ball from where the pawn stands."),
}


def prompt(view: View, selection: Selection) -> Prompt:
    state = state_of(view)
    match state.phase:
        case Phase.SERVER_STAND:
            return serving.spots(state, view)
        case Phase.SERVE_FINESSE:
            return serving.finesse(state, view)
        case Phase.SERVE_POWER:
            return serving.power(state, view)
        case Phase.STAND:
            return _stand(state, view)
        case Phase.STARTER | Phase.CONTROLLER:
            return _bounce(view) if selection == _BOUNCING else _cards(state, view)
        case Phase.AIM:
            return aiming.shots(state, view)
        case Phase.MOVE:
            return _move(state, view)
        case _:
            choices = tuple(_answer(state, tap) for tap in view.legal)
            return Prompt(choices, choices[0].name)


def selection_for(view: View, tap: str) -> Selection:
    return _BOUNCING if tap.startswith("bounce") else Selection()


def _stand(state: Pickleball, view: View) -> Prompt:
    choices = tuple(on_square(tap, "Stand on {}.") for tap in view.legal)
    side, width = side_of(to_tap(state)), state.rules.width
    landing = serve_landing(pawn_of(state, state.server), _USUAL_SERVE, state.rules)
    is_returner = side != side_of(state.server) and not to_tap(state).endswith("2")
    near = Square(
        landing.file if is_returner or side == side_of(state.server) else width + 1 - landing.file,
        rank_at(side, FIRST_BACK_ROW),
    )
    start = min(choices, key=lambda choice: distance(SQUARES[choice.name], near))
    return Prompt(choices, start.name, help=ARROWS_HELP, touch_help=SQUARES_TOUCH_HELP)


def _move(state: Pickleball, view: View) -> Prompt:
    here = pawn_of(state, to_tap(state))
    stay = f"move {here}"
    moves = [on_square(tap, "Stay on {}." if tap == stay else "Move to {}.") for tap in view.legal]
    if stay in view.legal:
        moves.append(Choice("stay", stay, key="s", label="Stay", brief=f"on {here}"))
    return Prompt(
        tuple(moves),
        str(here),
        detail="Momentum bars the kitchen." if has_momentum(state) else "",
        help=ARROWS_HELP,
        touch_help=SQUARES_TOUCH_HELP,
    )


def _bounces(view: View) -> tuple[Choice, ...]:
    about = "BOUNCE the ball to {}. Its hitter earns an Ace."
    return tuple(on_square(tap, about) for tap in view.legal if tap.startswith("bounce"))


def _bounce(view: View) -> Prompt:
    squares = _bounces(view)
    wanted = f"{called(view.next)} is to shift the ball one square."
    return Prompt(
        (*squares, CANCEL), squares[0].name, wanted, help=ARROWS_HELP, touch_help=SQUARES_TOUCH_HELP
    )


def _cards(state: Pickleball, view: View) -> Prompt:
    cards = [_card(state, tap) for tap in view.legal if not tap.startswith("bounce")]
    if squares := _bounces(view):
        about = "Shift the ball one square first. Its hitter earns an Ace."
        cards.append(Choice("bounce", "", _BOUNCING, "b", "BOUNCE", brief="1 square", about=about))
    ball = ball_of(state)
    gap = min(distance(pawn_of(state, seat), ball) for seat in pawns_allowed(state))
    return Prompt(
        (*cards, *squares),
        cards[0].name,
        detail=f"The ball is {gap} away." if gap else "The pawn is on the ball.",
        help=f"{distance_text(state)}. Under each choice are its odds of reaching the ball.",
        touch_help="The odds are those of reaching the ball.",
    )


def _card(state: Pickleball, tap: str) -> Choice:
    if tap == "shot lob":
        about = f"A lob costs {LOB_COST} and cannot be volleyed, but must reach the back rows."
        return button(tap, f"costs {LOB_COST}", about)
    if tap == "shot flat":
        return button(tap, "no cost", "Turn the shot card back to flat.")
    reach, good = odds.of_reaching(state, tap), odds.of_landing_in(state, tap)
    about = f"{odds.percent(reach)} to reach the ball, {odds.percent(good)} to land it in."
    if not good:
        about = "Reaches the ball, but only to fault." if reach else "Cannot reach the ball."
    return button(tap, odds.percent(reach), about, is_unwise=not good, odds=reach)


def _answer(state: Pickleball, tap: str) -> Choice:
    """Makes the choice for a tap that picks a pawn, answers a volley or belongs to a duel."""
    verb, _, seat = tap.partition(" ")
    if verb in ("pawn", "volley"):
        square = pawn_of(state, seat)
        brief, about = (
            _VOLLEYS[dict(last_shot(state).chances)[seat]]
            if verb == "volley"
            else (f"from {square}", f"{seat} runs to the ball and hits it.")
        )
        label = f"{verb.title()} {seat}" if state.rules.doubles else verb.title()
        # Named after the square, so that a click on the pawn picks it too.
        return Choice(str(square), tap, key=seat[1:] or "v", label=label, brief=brief, about=about)
    if verb == "let":
        if any(player.pawn == state.ball for player in state.players.values()):
            return button(tap, "a HIT", "The ball would HIT the pawn: rally lost.", is_unwise=True)
        return button(tap, f"to {state.ball}", "Play the ball where it lands.")
    if verb == "flip" and (to_beat := state.card_to_beat):
        chance = odds.of_drawing(state.players[to_tap(state)].deck, lambda c: beats(c, to_beat))
        about = "A higher card wins. A is highest."
        return button(tap, f"wins {odds.percent(chance)}", about, odds=chance)
    brief, about = {
        "hit": ("a duel", "Challenge the volley. Each flips a card, and yours must be higher."),
        "allow": ("play on", "Let the volley go on."),
        "flip": ("a card", "Turn up a Power card. They must beat it, and a tie is yours."),
        "take": ("the HIT", "Lose the rally and keep your cards."),
    }[verb]
    return button(tap, brief, about, is_unwise=verb == "take")
