"""A line, split into its rallies."""

from collections.abc import Sequence

from rallylog_engine import Reason, Refusal, View


def rallies_of(line: Sequence[View]) -> list[range]:
    """Gives the steps of each rally. `line` has a view for every step from 0."""
    starts = [1] + [view.step + 1 for view in line[1:-1] if view.rally]
    return [range(a, b) for a, b in zip(starts, [*starts[1:], len(line)], strict=True) if a < b]


def rally_of(line: Sequence[View], number: int) -> range:
    rallies = rallies_of(line)
    if not 1 <= number <= len(rallies):
        known = f"the line has rallies 1 to {len(rallies)}" if rallies else "nobody has tapped yet"
        raise Refusal(Reason.NO_STEP, f"There is no rally {number}: {known}.")
    return rallies[number - 1]
