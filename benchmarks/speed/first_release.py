"""Release 1.0.0's code, taken from the repository's history to run on the same interpreter."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
_COMMIT = "37ceb6b9d321084ef819d66471d5ef6aeaea6aea"
_SOURCE_FOLDERS = [
    "engine",
    "proto",
    "replay",
    "server",
    "clients/python",
    "clients/arena",
    "clients/cli",
]


@contextmanager
def first_release():
    """Gives the folder that has it."""
    archive = subprocess.check_output(["git", "archive", _COMMIT], cwd=REPOSITORY)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        yield Path(folder)


def importing_from(source):
    """Gives the environment variable with which a process runs the code in that folder."""
    return {"PYTHONPATH": os.pathsep.join(str(source / folder) for folder in _SOURCE_FOLDERS)}
