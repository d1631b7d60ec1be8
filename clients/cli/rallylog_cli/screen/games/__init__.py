"""Each game's look and choices, behind `Kit`."""

from typing import Any

from rallylog_cli.screen.games import dice_tennis, pickleball
from rallylog_cli.screen.games.kit import Kit

__all__: list[str] = []

_EVERY_KIT: tuple[Kit[Any], ...] = (pickleball.KIT, dice_tennis.KIT)

KITS = {kit.game.name: kit for kit in _EVERY_KIT}
