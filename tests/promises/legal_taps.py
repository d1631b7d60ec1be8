"""What was legal at every step. A log alone would not notice a rule that has grown wider."""

import hashlib

from rallylog_replay import line_of, read_archive, read_record


def digests_of_legal_taps(release):
    """By file name, of the release's matches and of its copies of the samples."""
    lines = {
        p.name: read_record(p.read_bytes()).opening for p in (release / "samples").glob("*.rally")
    }
    for path in (release / "backup").glob("*.jsonl"):
        lines[path.name] = line_of(read_archive(path.read_bytes()).now)
    return {name: _digest(lines[name]) for name in sorted(lines)}


def _digest(opening):
    legal = [sorted(opening.setup.game.legal(step.state)) for step in opening.line.since(0)]
    return hashlib.sha256(repr(legal).encode()).hexdigest()
