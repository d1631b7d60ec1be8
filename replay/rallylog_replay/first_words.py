"""The words by which a record's title or a team's name is told from a slip.

They are the first release's, and must never grow. If they did, a record that is titled
`Target: the league` would no longer open once a game has a setting called `target`. So a later
setting cannot be a header's first line: it goes below `game:`.
"""

from contextlib import suppress
from itertools import product

from rallylog_engine import Refusal
from rallylog_engine.toolkit import find_game

GAMES = {name: find_game(name, rules=1) for name in ("pickleball", "dice-tennis")}
SETTINGS = (
    *("level", "format", "points", "finesse", "power", "wind", "width", "serve", "dink", "stall"),
    *("south-paddle", "north-paddle", "dice"),
)
NAMES = (
    "version",
    "game",
    "rules",
    "situation",
    "result",
    "south",
    "north",
    "event",
    "date",
    *SETTINGS,
)
_VERBS = (
    *("stand", "move", "bounce", "dink", "finesse", "power", "pawn", "volley", "wind", "shot"),
    *("aim", "ace", "pass", "draw", "hold", "fatigue", "let", "hit", "allow", "flip", "take"),
    *("roll", "reroll", "keep", "land", "miss"),
)


def is_tap(text: str) -> bool:
    for game in GAMES.values():
        with suppress(Refusal):
            return game.read(text).partition(" ")[0] in _VERBS
    return False


def is_value_of_a_setting(text: str) -> bool:
    for game, name in product(GAMES.values(), SETTINGS):
        with suppress(Refusal):
            return bool(game.settle({name: text}))
    return False
