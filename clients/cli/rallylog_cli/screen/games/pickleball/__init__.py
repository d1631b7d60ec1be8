"""Pickleball on the screen."""

from importlib.resources import files

from rallylog_cli.boards.pickleball import paddle_style
from rallylog_cli.screen.games.kit import Kit
from rallylog_cli.screen.games.pickleball import choices, court, panel, settings, story
from rallylog_engine.pickleball import PICKLEBALL, Pickleball
from rallylog_engine.pickleball.rally import called_score

__all__: list[str] = []

KIT = Kit[Pickleball](
    game=PICKLEBALL,
    rules=files(__name__) / "rules.md",
    main_settings=settings.MAIN,
    more_settings=settings.MORE,
    presets=settings.PRESETS,
    board=court.draw,
    panel=panel.lines,
    side_style=paddle_style,
    call=called_score,
    prompt=choices.prompt,
    draft_for=choices.draft_for,
    advise=story.advise,
    tell=story.tell,
)
