"""Pickleball's rows of the menu, and its summary of the rules."""

from importlib.resources import files

from rallylog_engine.pickleball.toolkit import PADDLES
from rallylog_present.pickleball import teaching
from rallylog_present.presenter import Guide, MenuRow

_MAIN = (
    MenuRow(
        "level",
        "Level",
        "Advanced adds Wind, lobs, put-aways, Ernes, ATPs and the HIT duel.",
        ("basic", "advanced"),
    ),
    MenuRow(
        "format",
        "Format",
        "In doubles one partner plays the Finesse card and the other draws.",
        ("singles", "doubles"),
    ),
    MenuRow(
        "south-paddle", "South paddle", "South plays the bottom half.", PADDLES, is_paddle=True
    ),
    MenuRow("north-paddle", "North paddle", "North plays the top half.", PADDLES, is_paddle=True),
)

_MORE = (
    MenuRow("points", "Points", "The points to win, always with a lead of 2."),
    MenuRow(
        "scoring",
        "Scoring",
        "With side-out only the server scores. With rally every rally does, for a shorter game.",
        ("side-out", "rally"),
        default="side-out",
    ),
    MenuRow(
        "serve",
        "Serve",
        "Diagonal flies at 45° and needs width 12. Mirror lands on the opposite file.",
        ("", "diagonal", "mirror"),
    ),
    MenuRow(
        "width",
        "Court width",
        "Usually 12 in doubles or with the diagonal serve, and otherwise 10.",
        ("", "6", "8", "10", "12"),
    ),
    MenuRow(
        "dink",
        "Dink",
        "Anywhere in their kitchen, or only as far as the total.",
        ("anywhere", "in-range"),
    ),
    MenuRow("stall", "Stalemate", "The fatigued shots in a row after which nobody wins the rally."),
    MenuRow("finesse", "Finesse cards", "Each player's hand: A and 2 to 10."),
    MenuRow("power", "Power cards", "Each player's deck: A and 2 to 10."),
    MenuRow("wind", "Wind cards", "The Advanced game's Wind deck: -5 to +5."),
)

GUIDE = Guide(
    (files(__package__) / "rules.md").read_text("utf-8"),
    _MAIN,
    _MORE,
    presets={"standard": {}, "as written": {"serve": "diagonal"}},
    about_presets="`as written` is the designer's text: the diagonal serve in singles too.",
    about="Your cards add up to how far you can run, and how far the ball then flies.",
    lesson=teaching.LESSON,
    terms=teaching.TERMS,
    signs=(files(__package__) / "signs.md").read_text("utf-8"),
)
