"""Games a second in a tournament of two `casual` bots, as the whole command on the default store.

python -m benchmarks.tournament [--games 1000] [--game dice-tennis]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.analysis_speed import seconds

ENTRANT = '[[entrants]]\nname = "{}"\nbot = "casual"\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--game", default="dice-tennis")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "duel.toml")
        header = f'name = "duel"\ngame = "{options.game}"\ngames = {options.games}\n'
        file.write_text(header + "".join(map(ENTRANT.format, "AB")))
        for workers in (1, 2):
            rate = options.games / seconds("tournament", "run", file, "--workers", workers)
            print(f"{options.games:,} games, {workers} workers: {rate:.1f} a second", flush=True)


if __name__ == "__main__":
    main()
