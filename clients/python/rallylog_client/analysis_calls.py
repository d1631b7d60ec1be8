"""Each call of `AnalysisService` as a request, and a way to read its responses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog.v1.presentation_pb2 import Showing
from rallylog_client.places import MadeCard, NextDraw, Place, Reached
from rallylog_engine import Detail, Reason, Refusal, View
from rallylog_engine.toolkit import MAX_PLACE_FILE_BYTES, check_size
from rallylog_wire import read_view
from rallylog_wire.toolkit import DETAILS

if TYPE_CHECKING:
    from rallylog_replay.analysis import Comparison, Review
    from rallylog_replay.toolkit import Tree

# A view stands for its own step, and a match's id for the end of its line.
AnyPlace = Place | View | str

_DRAWS = {None: pb.DRAWS_UNSPECIFIED, "same": pb.DRAWS_SAME, "random": pb.DRAWS_RANDOM}


def _message(place: AnyPlace) -> pb.Place:
    if isinstance(place, View):
        # A view with only a receipt has no step, and is of the line's end.
        has_step = place.step or place.next or place.result
        place = Place(place.match, place.step if has_step else None, seq=place.seq)
    elif isinstance(place, str):
        place = Place(place)
    sources = {"match_id": place.match, "record": place.record, "file": place.file}
    source: dict[str, Any] = {name: given for name, given in sources.items() if given}
    if place.study:
        source["chapter"] = {"study_id": place.study, "chapter": place.chapter, "node": place.node}
    if len(source) != 1:
        cause = "A place needs either a `match`, a `record`, a `file` or a `study`."
        raise Refusal(Reason.BAD_REQUEST, cause)
    check_size("The file", len(place.file), MAX_PLACE_FILE_BYTES)
    if place.draws not in _DRAWS:
        raise Refusal(Reason.BAD_REQUEST, "`draws` must be same, random or None.")
    return pb.Place(
        **source,
        step=place.at,
        seq=place.seq,
        tried=_as_list(place.tried),
        draws=_DRAWS[place.draws],
        seed=place.seed,
    )


def _as_list(texts: Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def try_steps(place: AnyPlace, detail: Detail, showing: Showing | None) -> pb.TryStepsRequest:
    return pb.TryStepsRequest(place=_message(place), detail=DETAILS.number[detail], showing=showing)


def options(place: AnyPlace) -> pb.GetOptionsRequest:
    return pb.GetOptionsRequest(place=_message(place))


def what_if(
    place: AnyPlace, asked: Sequence[str], rollouts: int | None, seed: str
) -> pb.WhatIfRequest:
    return pb.WhatIfRequest(
        place=_message(place), asked=_as_list(asked), rollouts=rollouts or 0, seed=seed
    )


def review(place: AnyPlace) -> pb.ReviewLineRequest:
    return pb.ReviewLineRequest(place=_message(place))


def tree(place: AnyPlace) -> pb.GetTreeRequest:
    return pb.GetTreeRequest(place=_message(place))


def make_card(place: AnyPlace, title: str, advice: str) -> pb.MakeCardRequest:
    return pb.MakeCardRequest(place=_message(place), title=title, advice=advice)


def read_card(response: pb.MakeCardResponse) -> MadeCard:
    return MadeCard(response.card, response.step, response.why_earlier)


def read_reached(response: pb.TryStepsResponse) -> Reached:
    draw = None
    if response.HasField("draw"):
        sent = response.draw
        draw = NextDraw(sent.seat, sent.verb, tuple(sent.pool), sent.count, sent.came or None)
    return Reached(read_view(response.view), tuple(response.tried), draw)


# The analysis is imported late, since it is slow to load and most clients only play.


def read_tree(response: pb.GetTreeResponse) -> "Tree":
    from rallylog_replay.toolkit import tree_from_message

    if response.has_secrets:
        raise Refusal(Reason.SECRET, "This match has secrets until it ends, and a tree hides none.")
    return tree_from_message(response.tree)


def read_comparison(response: pb.GetOptionsResponse | pb.WhatIfResponse) -> "Comparison":
    from rallylog_replay.analysis import Comparison
    from rallylog_replay.analysis.toolkit import read_result

    return read_result(response.comparison, Comparison)


def read_review(response: pb.ReviewLineResponse) -> "Review":
    from rallylog_replay.analysis import Review
    from rallylog_replay.analysis.toolkit import read_result

    return read_result(response.review, Review)
