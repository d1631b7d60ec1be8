"""Pickleball's rows of the menu."""

from rallylog_cli.boards.pickleball import PADDLES
from rallylog_cli.screen.games.kit import Setting

_COLORS = tuple(PADDLES)

MAIN = (
    Setting(
        "level",
        "Level",
        "Advanced adds Wind, lobs, put-aways, Ernes, ATPs and the HIT duel.",
        ("basic", "advanced"),
    ),
    Setting(
        "format",
        "Format",
        "In doubles one partner plays the Finesse card and the other draws.",
        ("singles", "doubles"),
    ),
    Setting(
        "south-paddle", "South paddle", "South plays the bottom half.", _COLORS, styles=PADDLES
    ),
    Setting("north-paddle", "North paddle", "North plays the top half.", _COLORS, styles=PADDLES),
)

MORE = (
    Setting("points", "Points", "The points to win, always with a lead of 2."),
    Setting(
        "serve",
        "Serve",
        "Diagonal flies at 45° and needs width 12. Mirror lands on the opposite file.",
        ("", "diagonal", "mirror"),
    ),
    Setting(
        "width",
        "Court width",
        "Usually 12 in doubles or with the diagonal serve, and otherwise 10.",
        ("", "6", "8", "10", "12"),
    ),
    Setting(
        "dink",
        "Dink",
        "Anywhere in their kitchen, or only as far as the total.",
        ("anywhere", "in-range"),
    ),
    Setting("stall", "Stalemate", "The fatigued shots in a row after which nobody wins the rally."),
    Setting("finesse", "Finesse cards", "Each player's hand: A and 2 to 10."),
    Setting("power", "Power cards", "Each player's deck: A and 2 to 10."),
    Setting("wind", "Wind cards", "The Advanced game's Wind deck: -5 to +5."),
)

PRESETS = {"standard": {}, "as written": {"serve": "diagonal"}}
