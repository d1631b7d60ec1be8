"""The samples are whole games from a separate implementation of the rules."""

import re

import pytest

from tests.support.records import SAMPLES, given


def as_comment(number, state):
    winner = state.rally.winner or "nobody"
    return f"# rally {number}: {winner} wins, {state.rally.reason}, {state.score}"


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.rally")), ids=lambda path: path.stem)
def test_every_rally_ends_as_its_comment_says(path):
    text = path.read_text(encoding="utf-8")
    end = given(text)
    ends = [step.state for step in end.line.since(0) if step.state.rally]
    comments = re.findall(r"^# rally .*", text, re.MULTILINE)
    assert [as_comment(number, state) for number, state in enumerate(ends, 1)] == comments
    assert (end.winner, end.next) == (ends[-1].rally.winner, None)


def test_the_samples_cover_both_games_and_every_mode():
    assert {path.stem for path in SAMPLES.glob("*.rally")} >= {
        *("basic-singles", "basic-doubles", "advanced-singles", "advanced-doubles"),
        *("rare-singles", "rare-doubles", "dice-tennis"),
    }
