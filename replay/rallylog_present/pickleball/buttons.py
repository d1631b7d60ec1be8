"""The label and the key of each tap."""

from rallylog_present.choices import Choice

ARROWS_HELP = "Click a lit square, or use the arrows or type its name, then Enter."
SQUARES_TOUCH_HELP = "Touch a lit square."

_BUTTONS = {
    "ace": ("e", "Earned Ace"),
    "pass": ("p", "Pass"),
    "draw": ("d", "Draw"),
    "hold": ("h", "Hold"),
    "fatigue": ("f", "Fatigue"),
    "shot lob": ("l", "Lob"),
    "shot flat": ("l", "Flat"),
    "let": ("l", "Let it go"),
    "hit": ("h", "Call HIT"),
    "allow": ("a", "Allow"),
    "flip": ("f", "Flip"),
    "take": ("t", "Take"),
}


def button(
    tap: str, brief: str, about: str, is_unwise: bool = False, odds: float | None = None
) -> Choice:
    card = tap.removeprefix("finesse ")
    key, label = _BUTTONS.get(tap, (card[-1].lower(), card))
    return Choice(
        tap,
        tap,
        key=key,
        label=label,
        brief=brief,
        about=about,
        odds=odds,
        is_card=tap not in _BUTTONS,
        is_unwise=is_unwise,
    )


def on_square(tap: str, about: str, is_unwise: bool = False) -> Choice:
    """Makes a choice of the square that the tap names, for which `{}` stands in `about`."""
    square = tap.partition(" ")[2]
    sign = "x" if is_unwise else "+"
    return Choice(square, tap, about=about.format(square), sign=sign, is_unwise=is_unwise)
