"""Dice tennis on the screen."""

from importlib.resources import files

from rallylog_cli.boards.dice_tennis import MEEPLES
from rallylog_cli.screen.games.dice_tennis import choices, court, story
from rallylog_cli.screen.games.kit import Kit, Setting
from rallylog_engine.dice_tennis import DICE_TENNIS, DiceTennis

__all__: list[str] = []

KIT = Kit[DiceTennis](
    game=DICE_TENNIS,
    rules=files(__name__) / "rules.md",
    main_settings=(),
    more_settings=(
        Setting("points", "Points", "The points to win. No lead is needed."),
        Setting("dice", "Dice", "Each player's dice: 1 to 10."),
    ),
    presets={},
    board=court.draw,
    panel=lambda scene, room: [],
    side_style=lambda state, side: MEEPLES[side],
    call=lambda state: "",
    prompt=choices.prompt,
    draft_for=choices.draft_for,
    advise=story.advise,
    tell=story.tell,
)
