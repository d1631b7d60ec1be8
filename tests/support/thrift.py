"""Settings that save time in every test, and in each process that a test starts."""

import os
import tempfile

from rallylog_host.toolkit import collect_rarely

_MEMORY = "/dev/shm"
_LEAST_FREE_BYTES = 4 * 2**30


def be_thrifty():
    collect_rarely()
    # Otherwise each import of NumPy starts threads that spin, and that rallylog never uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The stores sync every write. Tests kill processes and never the machine, so a disk would
    # only make them wait. TMPDIR chooses another place.
    if "TMPDIR" not in os.environ and _is_fit_for_tests(_MEMORY):
        os.environ["TMPDIR"] = tempfile.tempdir = _MEMORY


def _is_fit_for_tests(folder):
    """In a container it is often small, and may not hold programs."""
    if not os.access(folder, os.W_OK):
        return False
    space = os.statvfs(folder)
    return space.f_bavail * space.f_frsize >= _LEAST_FREE_BYTES and not space.f_flag & os.ST_NOEXEC
