"""What the analysis offers to rallylog's own packages. It is not promised to programs."""

from rallylog_replay.analysis.advice import (
    Hint,
    JudgedTap,
    costliest_of_line,
    costliest_of_review,
    hint,
    lessons_of_line,
    what_if_after,
)
from rallylog_replay.analysis.intervals import Z, mean_of, ratio_terms, share_of
from rallylog_replay.analysis.jobs import Progress, batches, in_order, no_progress
from rallylog_replay.analysis.messages import read_result, write_result
from rallylog_replay.analysis.reviewing import REVIEW_VERSION
from rallylog_replay.analysis.selfplay import Chooser, Player, play, play_by_seat
from rallylog_replay.analysis.simulating import simulation_of, tally_of
