"""Keeping a child process from outliving its parent, for analysis and for other people's bots."""

import os
import signal
import threading


def kill_own_group() -> None:
    """Kills this process and all that it has started, but only if it leads its process group."""
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)


def serve_only_the_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends this process if the parent is killed."""
    from multiprocessing import parent_process  # Only a child has use for it.

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            kill_own_group()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
