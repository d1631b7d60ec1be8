"""Python's cycle collector, tuned for each process that the commands start."""

import atexit
import gc


def collect_rarely() -> None:
    """Logs and look-aheads are many small objects with no cycles, which it would walk in vain."""
    gc.set_threshold(200_000, 20, 100)  # more than a command's imports make
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # A last collection would only delay the exit.
