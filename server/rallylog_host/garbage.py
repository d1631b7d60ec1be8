"""Python's cycle collector, tuned for each kind of process."""

import atexit
import gc


def collect_rarely() -> None:
    """Suits a command or a worker, whose logs and look-aheads are many objects with no cycles."""
    gc.set_threshold(200_000, 20, 100)  # more than a command's imports make
    _skip_the_last_collection()


def collect_in_small_steps() -> None:
    """Suits a server, where taps wait while it collects. It seldom walks the whole cache."""
    gc.set_threshold(4_000, 4, 2_000)
    _skip_the_last_collection()


def _skip_the_last_collection() -> None:
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # It would only delay the exit.
