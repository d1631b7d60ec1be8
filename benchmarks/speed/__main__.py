"""python -m benchmarks.speed [PART ...]"""

import argparse
import os
import platform
from functools import partial

from benchmarks.speed import (
    analysis,
    bots,
    bystander,
    catalogue,
    commands,
    duels,
    engine,
    learning,
    long_match,
    profile,
    serving,
    tournaments,
    web,
)
from benchmarks.speed.report import HEADER

PARTS = {
    "peer": serving.against_the_peer,
    "release": serving.against_the_first_release,
    "spectators": serving.spectators,
    "tournament": tournaments.against_the_first_release,
    "engine": engine.against_open_spiel,
    "loading": engine.loading,
    "learn": learning.against_connect_four,
    "crowd": serving.crowd,
    "long": long_match.early_against_late,
    "start": commands.start_up,
    "growth": commands.growth,
    "pages": catalogue.pages,
    "feed": catalogue.feed,
    "filing": catalogue.cost_to_taps,
    "bytes": serving.bytes_stored,
    "bystander": bystander.beside_each_hog,
    "web": web.load_and_taps,
    "whatif": analysis.what_if,
    "intervals": analysis.intervals,
    "remainder": analysis.remainder,
    "duel": duels.against_a_bare_loop,
    "expert": bots.expert,
    "calibration": bots.calibration,
}
ON_REQUEST = {
    "profile": profile.by_area,  # py-spy needs the right to trace a process
    "bystander-web": partial(bystander.beside_each_hog, ["nothing", *bystander.WEB_HOGS]),
    "bystander-analysis": partial(bystander.beside_each_hog, [bystander.ANALYSIS]),
    "bystander-studies": partial(bystander.beside_each_hog, [bystander.STUDIES]),
}


def main():
    parser = argparse.ArgumentParser(description="Measure rallylog against its targets.")
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS | ON_REQUEST)}"
    )
    names = parser.parse_args().parts or PARTS
    if unknown := set(names) - {*PARTS, *ON_REQUEST}:
        parser.error(f"there is no part {unknown.pop()}")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores.")
    print("The peer keeps matches in memory only; rallylog syncs each tap to the disk.\n")
    print(HEADER)
    for name in names:
        for row in (PARTS | ON_REQUEST)[name]():
            print(row, flush=True)


if __name__ == "__main__":
    main()
