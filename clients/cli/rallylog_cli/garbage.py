"""Python's cycle collector, tuned for each process that the commands start."""

import atexit
import gc


def collect_rarely() -> None:
    """Logs and look-aheads are many small objects with no cycles, which it would walk in vain."""
    gc.set_threshold(200_000, 20, 100)  # more than a command's imports make
    _skip_the_last_collection()


def collect_in_small_steps() -> None:
    """For a server, where every tap waits for a collection. The whole cache is seldom walked."""
    gc.set_threshold(4_000, 4, 2_000)
    _skip_the_last_collection()


def _skip_the_last_collection() -> None:
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # It would only delay the exit.
