"""Whether a review can be trusted: luck averages 0, and one game tells the better bot.

python -m benchmarks.review_quality [--games N] [--workers N]
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

from rallylog_bots.toolkit import choose
from rallylog_engine import Setup
from rallylog_host.workers.toolkit import Workers
from rallylog_replay.analysis import review
from rallylog_replay.analysis.intervals import mean_of, ratio_terms
from rallylog_replay.analysis.selfplay import play

MODES = list(product(("basic", "advanced"), ("singles", "doubles")))
PAIRS = (("strong", "casual"), ("casual", "random"))


def reviewed(job: tuple[str, tuple[str, str], int]) -> tuple[bool, float, int]:
    """Whether the better bot lost less a decision, and South's luck over how many draws."""
    game, levels, number = job
    level, format = MODES[number // 2 % len(MODES)]
    setup = Setup.of(game, {"level": level, "format": format} if game == "pickleball" else {})
    sides = "SN" if number % 2 else "NS"
    bots = {side: partial(choose, setup.game, bot) for side, bot in zip(sides, levels, strict=True)}
    *_, line = play(setup, bots, f"review/{levels}/{number}")
    with ThreadPoolExecutor(1) as inline:
        found = review(setup.game, line, inline)

    def loss_per_decision(side: str) -> float:
        seats = [seat for name, seat in found.seats.items() if name[0] == side]
        return sum(seat.loss.game for seat in seats) / sum(seat.decisions for seat in seats)

    draws = sum(seat.draws for seat in found.seats.values())
    own_luck = sum(seat.luck.game for seat in found.seats.values())
    return loss_per_decision(sides[0]) < loss_per_decision(sides[1]), own_luck, draws


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="for each pair of bots")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with Workers(options.workers).executor() as executor:
        for game in ("pickleball", "dice-tennis"):
            results = []
            for pair in PAIRS:
                found = list(
                    executor.map(reviewed, [(game, pair, n) for n in range(options.games)])
                )
                ranked = sum(is_right for is_right, _, _ in found)
                print(f"{game}: {pair[0]} ranked above {pair[1]} in {ranked} of {len(found)} games")
                results += found
            _, luck, draws = zip(*results, strict=True)
            mean = mean_of(ratio_terms(luck, draws))
            print(
                f"{game}: the mean luck of {sum(draws):,} draws is {mean.p:+.3%} of the game "
                f"({mean.low:+.3%} to {mean.high:+.3%})"
            )


if __name__ == "__main__":
    main()
