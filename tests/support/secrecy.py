"""Everything that one caller can get out of a match, with its ids, times and hashes removed."""

import re

import grpc
from google.protobuf.json_format import MessageToDict

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1 import view_pb2
from tests.support import analysis, studies
from tests.support.raw import ARCHIVE, RECORD, command, receipt, refusal_in, request

_VARYING = ("hash", "time", "commitment", "cursor", "ended")
_PRESENTED = {"detail": "DETAIL_PRESENTATION"}
# Those of a seat that is to tap would tell which dice it has.
_SHOWINGS = [
    {"court": True, "selection": {}},
    {"selection": {"picked": [0]}},
    {"selection": {"parts": ["3"]}},
    {"offering": "reroll 3"},
]


def outcome(call, *arguments, **fields):
    """A response, or all of a failure."""
    try:
        return call(*arguments, **fields)
    except grpc.RpcError as error:
        return [error.code().name, error.details(), refusal_in(error)]


def comparable(value, ids):
    """Plain data. Only the fields that must vary are blanked, and `ids` wherever they occur."""
    if hasattr(value, "DESCRIPTOR"):
        value = MessageToDict(value, preserving_proto_field_name=True)
    if isinstance(value, dict):
        return {k: "…" if k in _VARYING else comparable(v, ids) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [comparable(each, ids) for each in value]
    return re.sub("|".join(ids), "ID", value) if isinstance(value, str) else value


def caught_up(read):
    updates = [read()]
    while not updates[-1].latest:
        updates.append(read())
    return updates


def every_read(raw, match_id):
    """From each call and stream that changes nothing, at every step and seq that there is."""
    match = {"match_id": match_id}
    view, events = raw.GetView(**match).view, raw.ReadEvents(**match).events
    got = [list(events), raw.GetMatch(**match), raw.ListMatches(labels={"id": "this"})]
    got.append(raw.SearchRallies(matches={"labels": {"id": "this"}}))
    got.append([c for told in raw.Feed(filter={"labels": {"id": "this"}}) for c in told.changes])
    got += [raw.GetView(detail=detail, **match) for detail in view_pb2.Detail.values()]
    got += [outcome(raw.GetView, step=step, **match) for step in range(view.step + 2)]
    got += [raw.ReadLine(seq=event.seq, **match) for event in events]
    got += [raw.ReadLine(**_PRESENTED, **match)]
    got += [outcome(raw.GetView, showing=each, **_PRESENTED, **match) for each in _SHOWINGS]
    got += [outcome(raw.export, view, format) for format in (RECORD, ARCHIVE)]
    points = [{}, {"step": 0}, {"step": 999}, {"seq": 2}, {"rally": 1, "fresh_luck": True}]
    for point in points + [{"step": 1, "tried": [f"reroll {face}"]} for face in range(1, 7)]:
        got.append(outcome(raw.Branch, point=pb.BranchPoint(**point), **match))
    for asked in ({}, {"after": receipt(events[1])}, _PRESENTED):
        stream = raw.Watch(**asked, **match)
        got.append(caught_up(stream.__next__))
        stream.cancel()
    with raw.play() as play:
        got.append(play.ask(command(1, "GetView", **match), command(2, "Branch", **match)))
        play.send(command(3, "Watch", **match))
        got.append(caught_up(lambda: play.read(1)[0].watch))
    return got


def every_probe(raw, match_id, taps, others_requests):
    """What is answered to `taps`, and to requests that another player has sent before."""
    probes = [("Tap", request("Tap", match_id=match_id, tap=tap)) for tap in taps]
    probes += others_requests
    got = [outcome(raw.send, method, message) for method, message in probes]
    with raw.play() as play:
        taps = [message for method, message in probes if method == "Tap"]
        got += play.ask(*(pb.Command(tag=tag, tap=tap) for tag, tap in enumerate(taps, 1)))
    return got


def every_analysis(raw, match_id, taps):
    """From each call of `AnalysisService`, at every step, with steps tried and draws made."""
    view = raw.GetView(match_id=match_id).view
    steps = [{"step": step} for step in range(view.step + 1)]
    tried = [{**step, "draws": "DRAWS_SAME", "seed": "1"} for step in steps]
    tried += [{"step": step, "tried": [tap]} for step in (1, view.step) for tap in taps]
    undone = [{"seq": seq} for seq in range(1, view.seq)]
    got = []
    for method in analysis.METHODS:
        # Every call finds its place in the same way, so those that take long get fewer.
        is_quick = method in ("TrySteps", "GetTree", "MakeCard")
        places = steps + tried + undone if is_quick else steps + tried[:2]
        more = {"WhatIf": {"rollouts": 1}, "TrySteps": _PRESENTED}.get(method, {})
        for place in places:
            where = {"match_id": match_id, **place}
            got.append(outcome(analysis.ask, raw, method, place=where, **more))
    return got


def every_study_call(raw, match_id, study_id):
    """From each call of `StudyService`, with the match as a chapter wherever one is taken."""
    named, chapter = {"study_id": study_id}, {"match_id": match_id}
    asked = {
        "CreateStudy": [{"chapter": chapter}],
        "JoinStudy": [{**named, "code": "a-guess-at-the-code"}],
        "EditStudy": [{**named, "add_chapter": chapter}],
        "ShareStudy": [{**named, "withdraw_invite": 1}],
        "GetStudy": [named, {**named, "seq": 2}, {"study_id": match_id}],
        "ReadStudyHistory": [named],
        "WatchStudy": [named],
        "ListStudies": [{}],
        "ExportStudy": [{**named, "format": "STUDY_FORMAT_TEXT"}],
    }
    assert asked.keys() == set(studies.METHODS)

    def first_response(method, fields):
        answer = studies.send(raw, method, **fields)
        return next(answer) if method == "WatchStudy" else answer

    return [outcome(first_response, method, each) for method in asked for each in asked[method]]
