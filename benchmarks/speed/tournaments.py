"""Games a second between two `casual` bots, through the whole `rallylog tournament run`.

Release 1.0.0 is given a sixth as many games. Just at the target both then take equally long, so
that the time to start the command weighs the same for both.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.report import Row
from tests.support.first_release import first_release

ENTRANTS = "".join(f'[[entrants]]\nname = "{name}"\nbot = "casual"\n' for name in "AB")
TARGET = 6
GAMES = 480
ROUNDS = 3  # fewer than other parts have, because each takes over half a minute


class Rates(NamedTuple):
    a_second: float
    a_cpu_second: float


def cpu_seconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def play(games, **variables):
    """Runs a tournament on a new store and with the command's defaults."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("RALLYLOG_")}
    with tempfile.TemporaryDirectory() as home:
        terms = f'name = "duel"\ngame = "dice-tennis"\ngames = {games}\n'
        Path(home, "duel.toml").write_text(terms + ENTRANTS)
        began, cpu_before = time.perf_counter(), cpu_seconds_of_children()
        printed = subprocess.run(
            [sys.executable, "-m", "rallylog_cli", "tournament", "run", "duel.toml", "--json"],
            env=others | {"RALLYLOG_HOME": home} | variables,
            cwd=home,
            capture_output=True,
            check=True,
        ).stdout
        seconds, cpu_seconds = time.perf_counter() - began, cpu_seconds_of_children() - cpu_before
    assert [game["by"] for game in json.loads(printed)["games"]] == ["score"] * games
    return Rates(games / seconds, games / cpu_seconds)


def against_the_first_release():
    with first_release() as old_code:
        for variables in ({}, old_code):
            play(2, **variables)  # Compiling the modules is not counted.
        rounds = [(play(GAMES), play(GAMES // TARGET, **old_code)) for _ in range(ROUNDS)]
    yield Row(
        "tournament games a second between `casual` bots, against release 1.0.0",
        [ours.a_second for ours, _ in rounds],
        [theirs.a_second for _, theirs in rounds],
        at_least=TARGET,
    )
    yield Row(
        "the same for each second of CPU",
        [ours.a_cpu_second for ours, _ in rounds],
        [theirs.a_cpu_second for _, theirs in rounds],
    )
