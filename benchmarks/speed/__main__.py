"""python -m benchmarks.speed [PART ...]"""

import argparse
import os
import platform

from benchmarks.speed import commands, engine, long_match, serving
from benchmarks.speed.report import HEADER

PARTS = {
    "peer": serving.against_the_peer,
    "engine": engine.against_open_spiel,
    "loading": engine.loading,
    "crowd": serving.crowd,
    "long": long_match.early_against_late,
    "start": commands.start_up,
    "growth": commands.growth,
    "bytes": serving.bytes_stored,
}


def main():
    parser = argparse.ArgumentParser(description="Measure rallylog against its targets.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}")
    names = parser.parse_args().parts or PARTS
    if unknown := set(names) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores.")
    print("The peer keeps matches in memory only; rallylog syncs each tap to the disk.\n")
    print(HEADER)
    for name in names:
        for row in PARTS[name]():
            print(row, flush=True)


if __name__ == "__main__":
    main()
