import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import User


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", "resign resume replay review restore reindex"),
        ("--ver", "--version"),
        ("tournament re", "review rematch"),
        ("backup --pr", "--prune"),
        ("new pickleball --undo f", "free fair"),
    ],
)
def test_tab_in_bash(tmp_path, typed, offered):
    script = f"""
        eval "$(rallylog --show-completion; true)"
        COMP_WORDS=(rallylog {typed}); COMP_CWORD={len(typed.split())}
        _rallylog_completion rallylog; echo "${{COMPREPLY[@]}}"
    """
    env = User(tmp_path).env
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    ran = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)
    assert set(ran.stdout.split()) == set(offered.split()), ran.stderr
