"""What a person is shown of pickleball."""

from rallylog_engine.pickleball import PICKLEBALL, Pickleball
from rallylog_present.pickleball import (
    choices,
    court,
    decisions,
    guide,
    listing,
    recounting,
    scene,
    story,
)
from rallylog_present.presenter import Presenter

__all__: list[str] = []

PRESENTER = Presenter(
    game=PICKLEBALL,
    state_type=Pickleball,
    guide=guide.GUIDE,
    court=court.court,
    scene=scene.scene,
    mark=court.mark,
    position_json=listing.position_json,
    tell=story.tell,
    advise=story.advise,
    recount=recounting.recount,
    tap_lines=listing.tap_lines,
    prompt=choices.prompt,
    selection_for=choices.selection_for,
    modes=("basic singles", "basic doubles", "advanced singles", "advanced doubles"),
    mode=lambda settings: f"{settings['level']} {settings['format']}",
    decision_kinds=decisions.KINDS,
    kind_of_decision=decisions.kind_of_decision,
    taps_a_point=lambda settings: 190 if settings["format"] == "doubles" else 90,
)
