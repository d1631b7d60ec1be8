"""The screen's own colors. Paddles, shots and courts have theirs in `rallylog_cli.boards`."""

from textual.theme import Theme

from rallylog_cli.boards.colors import SHOTS

_BALL, _PAPER, _SLATE = "#d7f75b", "#e8edf2", "#2b3a4d"

THEME = Theme(
    name="rallylog",
    primary=_BALL,
    accent=_BALL,
    warning="#ffb454",
    foreground=_PAPER,
    background="#10161f",
    surface="#1a2431",
    panel=_SLATE,
    variables={"block-cursor-foreground": "#10161f", "block-cursor-background": _BALL},
)

FAINT = "#8d9bab"
ACCENT = f"bold {_BALL}"
WARNING = "bold #ffb454"
BUTTON = f"{_PAPER} on {_SLATE}"
CARD = f"#10161f on {_PAPER}"
CURSOR = f"bold #10161f on {_BALL}"


def shot(color: str) -> str:
    return f"grey0 on {SHOTS[color]}"
