"""What a person is shown of dice tennis."""

from importlib.resources import files

from rallylog_engine.dice_tennis import DICE_TENNIS, DiceTennis
from rallylog_present.dice_tennis import choices, decisions, recounting, scene, story, teaching
from rallylog_present.presenter import Guide, MenuRow, Presenter

__all__: list[str] = []

_GUIDE = Guide(
    rules=(files(__name__) / "rules.md").read_text("utf-8"),
    more_rows=(
        MenuRow("points", "Points", "The points to win. No lead is needed."),
        MenuRow("dice", "Dice", "Each player's dice: 1 to 10."),
    ),
    secrets="dice",
    about="Roll a hidden stock of dice, then spend them to run and to return the ball.",
    lesson=teaching.LESSON,
)

PRESENTER = Presenter(
    game=DICE_TENNIS,
    state_type=DiceTennis,
    guide=_GUIDE,
    court=scene.court,
    scene=scene.scene,
    mark=scene.mark,
    position_json=scene.position_json,
    tell=story.tell,
    advise=story.advise,
    recount=recounting.recount,
    tap_lines=choices.tap_lines,
    prompt=choices.prompt,
    selection_for=choices.selection_for,
    decision_kinds=decisions.KINDS,
    kind_of_decision=decisions.kind_of_decision,
    taps_a_point=lambda settings: 5 + 1.8 * int(settings["dice"]),
    taps_a_turn=lambda settings: 1.2,
    spread_of_taps=0.15,
)
