"""How long a person waits for a what-if, a review and the demo, as whole commands.

python -m benchmarks.analysis_speed [--positions N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from rallylog_replay import read_record

SAMPLES = Path(__file__).parent.parent / "tests" / "samples"


def seconds(*arguments: object) -> float:
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "rallylog_cli", *map(str, arguments)],
            env=os.environ | {"RALLYLOG_HOME": home},
            cwd=home,
            capture_output=True,
            check=True,
        )
        return time.perf_counter() - began


def report(what: str, times: list[float]) -> None:
    print(f"{what}: median {median(times):.1f} s, longest {max(times):.1f} s of {len(times)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=5, help="from each sample")
    count = parser.parse_args().positions
    for name in ("basic-singles", "advanced-doubles", "dice-tennis"):
        path = SAMPLES / f"{name}.rally"
        record = read_record(path.read_bytes()).opening
        choices = [
            s.number for s in record.line.since(0) if len(record.setup.game.legal(s.state)) > 1
        ]
        steps = Random(name).sample(choices, count)
        report(f"whatif {path.name}", [seconds("whatif", path, "--at", step) for step in steps])
    doubles = SAMPLES / "advanced-doubles.rally"
    report(f"review {doubles.name}", [seconds("review", doubles) for _ in range(3)])
    report("demo", [seconds("demo", "--seed", seed) for seed in range(count)])


if __name__ == "__main__":
    main()
