"""Each kind of question, answered with serialized responses. Only an analyst loads this."""

import pickle
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, assert_never

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_host.analysis.questions import (
    CallQuestion,
    OptionsQuestion,
    Question,
    ReviewQuestion,
    SeatsKnowledge,
    VersionQuestion,
    WhatIfQuestion,
)
from rallylog_replay.analysis import WhatIf, review
from rallylog_replay.analysis.toolkit import REVIEW_VERSION, write_result

Send = Callable[[bytes], None]


def answer(question: Question, executor: Executor, send: Send) -> None:
    match question:
        case OptionsQuestion(known):
            options = pb.GetOptionsResponse()
            write_result(_what_if(known).comparison(), options.comparison)
            send(options.SerializeToString())
        case WhatIfQuestion(known, asked, rollouts, seed):
            what_if = _what_if(known, asked=asked, rollouts=rollouts, seed=seed)
            for comparison in what_if.sharpen(executor):
                response = pb.WhatIfResponse()
                write_result(comparison, response.comparison)
                send(response.SerializeToString())
        case ReviewQuestion():
            _review(question, executor, send)
        case VersionQuestion(game):
            send(f"{REVIEW_VERSION}/{game.strategy().evaluator_version}".encode())
        case CallQuestion(call):
            send(pickle.dumps(call()))
        case _:
            assert_never(question)


def _what_if(known: SeatsKnowledge, **options: Any) -> WhatIf:
    return WhatIf(known.game, known.states, taps=known.taps, played=known.played, **options)


def _review(question: ReviewQuestion, executor: Executor, send: Send) -> None:
    def progress(share: float) -> None:
        send(pb.ReviewLineResponse(progress=share).SerializeToString())

    game, line = question.setup.game, question.setup.start()
    for by, tap in question.steps:
        line = line.then(game, by, tap)
    found = review(game, line, executor, progress=progress)
    response = pb.ReviewLineResponse(progress=1)
    write_result(found, response.review)
    write_result(found.account(), response.account)
    send(response.SerializeToString())
