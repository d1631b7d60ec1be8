"""Paths as users type them."""

import os
from pathlib import Path


def user_path(text: str | Path) -> Path:
    """A shell leaves the tilde in `--output=~/x`. `Path.expanduser` would raise for `~nobody`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
