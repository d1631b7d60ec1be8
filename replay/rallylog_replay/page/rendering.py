"""The template, filled in."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader

from rallylog_replay.auditing import Verdict
from rallylog_replay.page.replays import Replay


def render_page(
    replay: Replay,
    verdict: Verdict | None = None,
    review: object = None,
    *,
    source: str | None = None,
    flags: Sequence[str] = (),
) -> str:
    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    return templates.get_template("page.html").render(replay=replay, verdict=verdict)
