"""The replay page: one self-contained HTML file for a match."""

from rallylog_replay.page.lines import step_link
from rallylog_replay.page.rendering import Link, render_page
from rallylog_replay.page.replays import Replay, SideLine

__all__ = ["Link", "Replay", "SideLine", "render_page", "step_link"]
