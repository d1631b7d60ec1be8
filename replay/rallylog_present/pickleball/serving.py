"""The server's choices, with a warning for a serve that can only fault."""

from msgspec.structs import replace

from rallylog_engine import View
from rallylog_engine.pickleball import PICKLEBALL, Pickleball
from rallylog_engine.pickleball.toolkit import (
    FATIGUE_TOTAL,
    GOOD_SERVE,
    SERVED_ACE,
    SQUARES,
    cards_total,
    pawn_of,
    serve_landing,
)
from rallylog_present.choices import Choice, Prompt
from rallylog_present.pickleball import odds
from rallylog_present.pickleball.buttons import ARROWS_HELP, SQUARES_TOUCH_HELP, button, on_square

_ONLY_AN_ACE = "From {} a serve can only fault, unless it is an Ace."


def spots(state: Pickleball, view: View) -> Prompt:
    def flights(square: str) -> tuple[int, ...]:
        return odds.good_flights(SQUARES[square], state.rules)

    def spot(tap: str) -> Choice:
        if good := flights(tap.partition(" ")[2]):
            return on_square(tap, f"Serve from {{}}, where it is good at {_span(good)}.")
        return on_square(tap, _ONLY_AN_ACE, is_unwise=True)

    def merit(choice: Choice) -> tuple[int, float]:
        off_centre = abs(SQUARES[choice.name].file - (state.rules.width + 1) / 2)
        return len(flights(choice.name)), -off_centre

    choices = tuple(map(spot, view.legal))
    return Prompt(
        choices, max(choices, key=merit).name, help=ARROWS_HELP, touch_help=SQUARES_TOUCH_HELP
    )


def finesse(state: Pickleball, view: View) -> Prompt:
    def card(tap: str) -> Choice:
        chance = odds.of_serving(PICKLEBALL.apply(state, tap))
        about = f"{odds.percent(chance)} for a good serve or an Ace, if you stop drawing in time."
        return button(tap, odds.percent(chance), about, is_unwise=not chance, odds=chance)

    choices = tuple(map(card, view.legal))
    return Prompt(choices, choices[0].name, warning=_spot_warning(state), help=_target(state))


def power(state: Pickleball, view: View) -> Prompt:
    total, deck = cards_total(state.swing), state.players[state.server].deck

    def choice(tap: str) -> Choice:
        if tap != "draw":
            return _strike(state, tap, total if tap == "hold" else FATIGUE_TOTAL)
        good = odds.of_serving(state, must_draw=True)
        ace = odds.of_drawing(deck, lambda card: total + card == SERVED_ACE)
        about = f"{odds.percent(good)} to end up good. This card is an Ace {odds.percent(ace)}."
        return button(tap, f"{odds.percent(good)} good", about, is_unwise=not good, odds=good)

    choices = tuple(map(choice, view.legal))
    is_lost = all(each.is_unwise for each in choices)
    return Prompt(
        choices,
        next((each for each in reversed(choices) if not each.is_unwise), choices[-1]).name,
        detail=f"Total {total}.",
        warning="This serve can only fault." if is_lost else _spot_warning(state),
        help=_target(state),
    )


def _strike(state: Pickleball, tap: str, total: int) -> Choice:
    ranks = total + (state.wind or 0)
    if total in odds.good_totals(state):
        to = str(serve_landing(pawn_of(state, state.server), ranks, state.rules))
        serve = button(tap, f"good: {to}", f"Serve to {to}.")
        return replace(serve, path=(to,), sign="◎") if tap == "hold" else serve
    why = "wide" if ranks in GOOD_SERVE else "short" if ranks < GOOD_SERVE.start else "long"
    return button(tap, f"fault: {why}", f"A serve of {ranks} is {why}: a fault.", is_unwise=True)


def _spot_warning(state: Pickleball) -> str:
    return "" if odds.good_totals(state) else _ONLY_AN_ACE.format(pawn_of(state, state.server))


def _target(state: Pickleball) -> str:
    ace = f"Exactly {SERVED_ACE} is an Ace."
    if not (totals := odds.good_totals(state)):
        return ace
    return f"A total of {_span(totals)} is good{' in this Wind' if state.wind else ''}. {ace}"


def _span(numbers: tuple[int, ...]) -> str:
    return f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
