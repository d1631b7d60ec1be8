"""The label and the key of each tap."""

from rallylog_cli.screen import palette
from rallylog_cli.screen.choices import Choice

ARROWS_HELP = "Click a lit square, or use the arrows or type its name, then Enter."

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


def button(tap: str, brief: str, about: str, is_unwise: bool = False) -> Choice:
    card = tap.removeprefix("finesse ")
    key, label = _BUTTONS.get(tap, (card[-1].lower(), card))
    return Choice(
        tap,
        tap,
        key=key,
        label=label,
        brief=brief,
        about=about,
        style=palette.BUTTON if tap in _BUTTONS else palette.CARD,
        is_unwise=is_unwise,
    )


def on_square(tap: str, about: str, is_unwise: bool = False) -> Choice:
    """`{}` in `about` stands for the square."""
    square = tap.partition(" ")[2]
    return Choice(square, tap, about=about.format(square), is_unwise=is_unwise)
