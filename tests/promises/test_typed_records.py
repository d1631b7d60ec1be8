"""Records that release 1.0.0 opened, however they were numbered, still open as the same line."""

from random import Random

import pytest

from rallylog_replay import read_record

HEADER = ["game: pickleball", "south: Ann (A)", "north: Bo :)"]
STEPS = ["S stand h1", "N stand f11", "S finesse 3", "S draw", "* power 6", "S hold", "S move g3"]
# That release's reader opened every record that `typed` makes from these with the seeds below.
TITLES = ["(1 of 3) The final", "Cup :)", "(draft", "Scoring: rally", '{"seq": 4}']
NUMBERS = ["", "{}", "{} ", "{}. ", "{}) ", "({}) ", "({} ) ", "({}. ", "({} ", "({}: ", "({}"]
COMMENTS = ["", "", ";", " # a (note", " # b)", " #(1. S hold", "#"]
FILLERS = ["(7.", "(7", "7)", "(7)", "(7. # c)", "(7. ---", "# )", "(7. ;"]


def typed(seed):
    rng = Random(seed)

    def numbered(text):
        return rng.choice(NUMBERS).format(rng.randrange(1, 200)) + text

    lines, steps = [numbered(text) for text in (rng.choice(TITLES), *HEADER)], STEPS
    while steps:
        count = rng.randint(1, 3)
        lines.append("; ".join(map(numbered, steps[:count])) + rng.choice(COMMENTS))
        lines += rng.sample(FILLERS, rng.randrange(2))
        steps = steps[count:]
    return "\n".join([*lines, numbered("event: (1. cup")])


def test_line_numbers_brackets_and_comments_change_nothing():
    for seed in range(300):
        record = read_record(text := typed(seed))
        opening = record.opening
        assert [f"{step.by} {step.tap}" for step in opening.line.since(1)] == STEPS, text
        assert opening.labels == {"south": "Ann (A)", "north": "Bo :)", "event": "(1. cup"}, text
        assert "scoring" not in opening.setup.settings, text
        assert not record.tree.has_variations, text


@pytest.mark.parametrize(("end", "has_variations"), [(")", True), ("\n)", True), (" # )", False)])
def test_a_numbered_step_opens_a_variation_only_if_one_is_closed(end, has_variations):
    step = "S stand i1" if has_variations else "N stand f11"
    record = read_record(f"game: pickleball\n1. S stand h1\n(2. {step}{end}")
    assert record.tree.has_variations == has_variations
    assert record.opening.line.number == (1 if has_variations else 2)


def test_a_later_setting_above_the_header_is_still_a_title_but_is_pointed_out():
    [warning] = read_record("scoring: rally\ngame: pickleball").warnings
    assert warning.line == 1
    assert "below `game:`" in warning.cause
