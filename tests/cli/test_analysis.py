"""whatif, review and simulate."""

import csv
import os
import shutil
import signal

import pytest

from tests.support.command import finish
from tests.support.records import SAMPLES

DICE = SAMPLES / "dice-tennis.rally"
DOUBLES = SAMPLES / "advanced-doubles.rally"
QUICK = ("--rollouts", 8, "--workers", 1)


def test_whatif_marks_what_was_played_and_ends_with_a_branch_that_works(me):
    text = me("whatif", DOUBLES, "--at", 36, "--tap", "shot lob; finesse 5", *QUICK).out
    rows = {line.split("  ")[1]: line for line in text.splitlines() if line.startswith("  ")}
    assert "played" in rows["finesse 5"]
    assert "asked" in rows["shot lob; finesse 5"]
    assert "`quick`" in text
    assert "step 36" in me.typed(text.splitlines()[-1]).out


def test_a_rally_leads_to_its_costliest_decision_as_the_review_has_it(me):
    steps = [s for s in me.json("review", DICE, "--workers", 1)["steps"] if s["decision"]]
    for flags, seats in (([], "SN"), (["--seat", "s"], "S")):
        made = [step for step in steps if step["rally"] == 2 and step["by"] in seats]
        worst = max(made, key=lambda step: step["decision"]["loss"]["game"])
        found = me.json("whatif", DICE, "--rally", 2, *flags, *QUICK)
        assert (found["step"], found["seat"]) == (worst["step"] - 1, worst["by"])


def test_whatif_on_a_live_match_uses_the_callers_own_view(me):
    match = me.new("dice-tennis", "dice=3", "--bot", "N=casual")
    step = me.json("tap", match, "keep")["step"]
    found = me.json("whatif", match, "--at", step, *QUICK)
    assert {option["tap"] for option in found["options"]} == {f"stand {n}" for n in range(1, 7)}
    assert not any(option["played"] for option in found["options"])
    assert found["branch"] is None  # It would be refused.
    me("resign", match)
    me.typed(me.json("whatif", match, "--at", 1, *QUICK)["branch"])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--at", 0], "comes a draw. Try --at 1."),
        (["--at", 1, "--seat", "N"], "S taps. Try --at"),
        (["--at", 9999], "There is no step 9999"),
        (["--rally", 99], "There is no rally 99"),
    ],
)
def test_whatif_says_where_a_decision_is(me, flags, words):
    assert words in me.refused("whatif", DICE, *flags)


def test_ctrl_c_prints_what_is_known_so_far(me):
    command = ("whatif", DICE, "--at", 27, "--rollouts", 100_000, "--workers", 2, "--json")
    process = me.start(*command, start_new_session=True)
    while not process.stderr.readline().startswith("Rolling out: 1"):
        assert process.poll() is None
    os.killpg(process.pid, signal.SIGINT)
    stopped = finish(process)
    assert (stopped.status, stopped.lines[0]["finished"]) == (130, False)
    assert stopped.lines[0]["options"][0]["tap"]
    assert "Stopped early" in stopped.err
    assert "Traceback" not in stopped.err


def test_review_reads_as_text_and_its_suggestion_runs(me):
    text = me("review", DICE, "--workers", 1).out
    for words in ("Luck favored", "Turning points", "blunder", "They ended: missed 7."):
        assert words in text
    for words in ("remainder", "; better is to", "better: N hit 4", "rollouts"):
        assert words in " ".join(text.split())
    assert "played" in me.typed(f"{text.splitlines()[-1]} --rollouts 4 --workers 1").out


def test_an_ending_says_why_in_text_and_json(me):
    ends = [line for line in me("replay", DICE, "--json").lines if line["rally"]]
    why, step = ends[0]["why"], ends[0]["step"]
    assert why.startswith(("South ", "North "))
    assert why in me("replay", DICE, "--rally", 1).out
    assert why in me("show", DICE, "--at", step).out
    assert me.json("show", DICE, "--at", step)["why"] == why


def test_the_csv_has_a_row_a_step_and_no_formula(me):
    shutil.copy(DICE, "=cmd.rally")
    rows = list(
        csv.DictReader(me("review", "=cmd.rally", DICE, "--csv", "--workers", 1).out.splitlines())
    )
    steps = me.json("review", DICE, "--workers", 1)["steps"]
    assert len(rows) == 2 * len(steps)
    assert rows[0]["source"] == "'=cmd.rally"
    assert float(rows[1]["luck_game"]) == pytest.approx(steps[1]["luck"]["gain"]["game"], abs=1e-6)


def test_simulate_names_a_default_that_is_not_written_out(me):
    change = "--vs", "scoring=rally"
    text = me("simulate", "pickleball", "points=1", *change, "--games", 2, "--workers", 1).out
    assert text.splitlines()[1].split() == ["scoring=side-out", "scoring=rally", "difference"]


def test_simulate_compares_two_settings(me):
    text = me(
        "simulate", "dice-tennis", "dice=2", "--vs", "dice=8", "--games", 30, "--workers", 1
    ).out
    assert "dice=2" in text
    assert next(line for line in text.splitlines() if "shots a rally" in line).endswith("*")
    assert "Did you mean `dice`?" in me.refused("simulate", "dice-tennis", "--vs", "dise=3")
