"""The replay page: one self-contained HTML file for a match. The server never loads this."""

from rallylog_replay.page.rendering import render_page
from rallylog_replay.page.replays import Replay

__all__ = ["Replay", "render_page"]
