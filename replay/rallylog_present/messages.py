"""What a person is shown, as the messages of `presentation.proto`.

A message has the same fields as the struct of its name, so most of this is one copy. A field that
is added to a struct must be added to its message too.
"""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from rallylog.v1 import presentation_pb2 as pb
from rallylog_engine import Reason, Refusal, View
from rallylog_engine.toolkit import quoted
from rallylog_present.choices import Selection
from rallylog_present.games import presenter_of
from rallylog_present.presenter import Presenter
from rallylog_present.scenes import Court, Scene
from rallylog_present.words import result_text


def presented(view: View, before: View | None, showing: pb.Showing, may_analyse: bool) -> View:
    """Gives the view with its presentation. `before` is the same viewer's, one step earlier."""
    presenter = presenter_of(view)
    shown = presenter.present(view, before)
    selection = _selection(presenter, view, showing)
    message = pb.Presentation(
        scene=_scene_fields(shown.scene),
        told=to_builtins(shown.told),
        wanted=shown.wanted,
        result=result_text(view.result) if view.result else "",
        prompt=None if selection is None else to_builtins(presenter.prompt(view, selection)),
        court=_court_fields(presenter.court(view)) if showing.court else None,
        may_analyse=may_analyse,
    )
    return replace(view, presentation=message)


def with_a_prompt(showing: pb.Showing) -> pb.Showing:
    """Asks for a step's first prompt, unless another is asked for already."""
    if showing.WhichOneof("prompt"):
        return showing
    return pb.Showing(court=showing.court, selection=pb.Selection())


def mark_message(view: View, tap: str) -> pb.Scene.Mark:
    return pb.Scene.Mark(**to_builtins(presenter_of(view).mark(view, tap)))


def guide_message(presenter: Presenter) -> pb.Guide:
    fields = to_builtins(presenter.guide)
    fields["presets"] = [
        pb.Guide.Preset(name=name, settings=settings)
        for name, settings in presenter.guide.presets.items()
    ]
    return pb.Guide(game=presenter.game.name, **fields)


def _selection(presenter: Presenter, view: View, showing: pb.Showing) -> Selection | None:
    """Gives None if no prompt is to be made."""
    if not view.legal or not showing.WhichOneof("prompt"):
        return None
    if showing.HasField("selection"):
        return Selection(tuple(showing.selection.parts), frozenset(showing.selection.picked))
    if showing.offering not in view.legal:
        cause = f"`offering` must be one of the view's legal taps, not {quoted(showing.offering)}."
        raise Refusal(Reason.ILLEGAL_TAP, cause, view.legal)
    return presenter.selection_for(view, showing.offering)


def _scene_fields(scene: Scene) -> Any:
    return to_builtins(scene) | {"tokens": [{"point": point} for point in scene.tokens]}


def _court_fields(court: Court) -> Any:
    fields = to_builtins(court)
    fields["rows"] = [{"cells": cells} for cells in fields["rows"]]
    fields["names"] = [{"text": text, "point": point} for text, point in court.names]
    return fields
