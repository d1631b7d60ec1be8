"""What each choice was worth, and how much of a result was luck. The server never loads this.

The heavy work goes to the `concurrent.futures.Executor` that a caller hands in. A result depends
on its seed alone, never on how many workers there are or which of them finishes first.
"""

from rallylog_replay.analysis.comparing import Comparison, Option
from rallylog_replay.analysis.explaining import Explanation
from rallylog_replay.analysis.figures import Figures, PlayedRally, SideFigures
from rallylog_replay.analysis.intervals import Estimate
from rallylog_replay.analysis.judging import Decision
from rallylog_replay.analysis.reviewing import (
    Account,
    Luck,
    Review,
    ReviewedStep,
    SeatReview,
    TurningPoint,
    review,
)
from rallylog_replay.analysis.simulating import Measure, Simulation, simulate
from rallylog_replay.analysis.valuing import Worth
from rallylog_replay.analysis.whatif import WhatIf

__all__ = [
    "Account",
    "Comparison",
    "Decision",
    "Estimate",
    "Explanation",
    "Figures",
    "Luck",
    "Measure",
    "Option",
    "PlayedRally",
    "Review",
    "ReviewedStep",
    "SeatReview",
    "SideFigures",
    "Simulation",
    "TurningPoint",
    "WhatIf",
    "Worth",
    "review",
    "simulate",
]
