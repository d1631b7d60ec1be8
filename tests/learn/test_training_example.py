"""The example's agent learns, and is then an ordinary bot."""

import json
import runpy
import shutil
import subprocess
import sys

import numpy as np

from rallylog_engine import Setup
from rallylog_engine.toolkit import Viewer, view_of_step
from rallylog_learn import observe, tap_of
from tests.support.command import User


def test_a_short_training_teaches_it_to_serve_and_it_enters_a_duel(
    pytestconfig, tmp_path, monkeypatch
):
    shutil.copy(pytestconfig.rootpath / "examples/train.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["train.py", "80"])
    example = runpy.run_path("train.py", run_name="__main__")

    def chance_to_strike(cards):
        setup = Setup.of("pickleball")
        line = setup.start()
        for step in f"stand h1; stand c12; {cards}".split("; "):
            line = line.then(setup.game, line.state.next, step)
        view = view_of_step(setup, line, Viewer(("S",), setup.seats))
        actions, probabilities = example["policy"](np.load("agent.npy"), observe(view))
        return probabilities[[tap_of(view, action) for action in actions].index("hold")]

    good, short = chance_to_strike("finesse 5; draw; power 4"), chance_to_strike("finesse 2")
    assert good > max(0.8, short + 0.1)

    duel = "duel train:choose random pickleball points=1 --games 2 --workers 1 --json"
    ran = subprocess.run(
        [sys.executable, "-m", "rallylog_cli", *duel.split()],
        env=User(tmp_path / "home").env,
        capture_output=True,
        check=True,
    )
    result = json.loads(ran.stdout)
    assert (sum(result["wins"]), result["failures"]) == (2, [])
