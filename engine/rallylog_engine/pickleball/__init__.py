"""The pickleball card game. `docs/pickleball.md` gives the rules in the same order and words."""

from rallylog_engine.pickleball.board import Square
from rallylog_engine.pickleball.game import PICKLEBALL
from rallylog_engine.pickleball.settings import Settings
from rallylog_engine.pickleball.state import (
    Phase,
    Pickleball,
    Player,
    Shot,
    ShotKind,
    Swing,
    Volley,
)

__all__ = [
    "PICKLEBALL",
    "Phase",
    "Pickleball",
    "Player",
    "Settings",
    "Shot",
    "ShotKind",
    "Square",
    "Swing",
    "Volley",
]
