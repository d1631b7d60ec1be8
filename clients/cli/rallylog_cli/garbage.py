"""Python's cycle collector, tuned for each process that the commands start."""

import gc


def collect_rarely() -> None:
    """Logs and look-aheads are many small objects with no cycles, which it would walk in vain."""
    gc.set_threshold(50_000, 20, 100)
