"""The folders that releases have written, and how to compare what was shown then and now."""

import json
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


def expected_of(release):
    return json.loads((release / "expected.json").read_text("utf-8"))


def archives(release):
    return sorted((release / "backup").glob("*.jsonl"))


def journals(release):
    return sorted((release / "backup" / "journals").glob("*.jsonl"))


def like(then, now):
    """`now`, without the members that later releases have added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: like(value, now[name]) for name, value in then.items() if name in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(like, then, now))
    return now


def key_of(release, name):
    return (release / "homes" / name / "player.key").read_text().strip()
