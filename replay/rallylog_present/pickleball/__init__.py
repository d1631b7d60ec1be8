"""What a person is shown of pickleball."""

from collections.abc import Mapping

from rallylog_engine.pickleball import PICKLEBALL, Pickleball
from rallylog_engine.pickleball.toolkit import read_settings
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


def _taps_a_point(settings: Mapping[str, str]) -> float:
    rules = read_settings(settings)
    if rules.rally_scoring:
        return 73 if rules.doubles else 30
    return 190 if rules.doubles else 90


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
    taps_a_point=_taps_a_point,
    taps_a_turn=lambda settings: 4.9 if settings["format"] == "doubles" else 2.8,
    spread_of_taps=0.29,
)
