"""Views with their scene, words and choices, for the callers who ask for them."""

from rallylog.v1.presentation_pb2 import Showing
from rallylog_engine import Detail, Match, Step, View
from rallylog_engine.toolkit import Viewer, view_of
from rallylog_present.toolkit import presented, with_a_prompt
from rallylog_replay.toolkit import may_analyse

_NOTHING_MORE = Showing()


def view_for(
    match: Match,
    viewer: Viewer,
    detail: Detail,
    step: Step | None = None,
    showing: Showing = _NOTHING_MORE,
) -> View:
    """Gives a view in any detail. With no `step`, a viewer who is to tap gets the prompt too."""
    view = view_of(match, viewer, detail, step)
    if detail is not Detail.PRESENTATION:
        return view
    if step is None and view.my_turn:
        showing = with_a_prompt(showing)
    previous = (step or match.line).previous
    before = view_of(match, viewer, Detail.POSITION, previous) if previous else None
    return presented(view, before, showing, may_analyse(match))
