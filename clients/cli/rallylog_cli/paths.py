"""Paths as users type them."""

import os
from pathlib import Path

JOURNALS_FOLDER = "journals"  # in a backup


def user_path(text: str | Path) -> Path:
    """Expands the tilde that a shell leaves in `--output=~/x`, and lets `~nobody` stand."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
