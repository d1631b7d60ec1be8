"""A measure beside what it is compared with, as a row of a Markdown table."""

from statistics import median
from typing import NamedTuple

ROUNDS = 7
HEADER = "| measure | ours | against | median ratio (range) | target | |\n|---|---|---|---|---|---|"


def _figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


class Row(NamedTuple):
    measure: str
    ours: list[float]  # a figure a round
    against: list[float]
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self):
        ratios = [ours / other for ours, other in zip(self.ours, self.against, strict=True)]
        ratio, target, verdict = median(ratios), "", ""
        if self.at_least:
            target, verdict = (
                f"≥ {self.at_least}",
                "met" if ratio >= self.at_least else "**missed**",
            )
        if self.at_most:
            target, verdict = f"≤ {self.at_most}", "met" if ratio <= self.at_most else "**missed**"
        figures = (_figure(median(each)) for each in (self.ours, self.against))
        spread = f"{ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        return f"| {' | '.join([self.measure, *figures, spread, target, verdict])} |"


def interleaved(*measures):
    """Calls each in turn, round after round. Gives each one's results."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return [list(results) for results in zip(*rounds, strict=True)]
