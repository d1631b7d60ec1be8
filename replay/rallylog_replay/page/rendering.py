"""Fills in the templates."""

import shlex
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import to_builtins

from rallylog_engine.toolkit import SIDE_NAMES, USUAL_LABELS, counted
from rallylog_present.toolkit import presenter_of, result_text, side_names
from rallylog_replay.auditing import Verdict
from rallylog_replay.page import assets, words
from rallylog_replay.page.frames import lines_of, reviewed_steps, step_link
from rallylog_replay.page.graph import graph_of
from rallylog_replay.page.replays import Replay

if TYPE_CHECKING:
    from rallylog_replay.analysis import Review


class Link(NamedTuple):
    text: str
    href: str


def render_page(
    replay: Replay,
    verdict: Verdict | None = None,
    review: "Review | None" = None,
    *,
    source: str | None = None,
    flags: Sequence[str] = (),
    index: Link | None = None,
) -> str:
    """`render_page(Replay.of_log(log), audit(archive), source="final.jsonl")` is the HTML.

    Suggested commands name `source` and end with `flags`; with no source there are none.
    `index` is a link back to the site that the page belongs to.
    """
    last = replay.line[-1]
    names, reviewed = side_names(replay.labels), reviewed_steps(replay, review)
    court = presenter_of(last).court(last)
    failed = verdict is not None and not verdict.ok
    commands = source and {
        "source": shlex.quote(source),
        "flags": shlex.join(flags),
        "can_branch": replay.sees_all and not failed,
    }
    graded = [step for step in reviewed if step.decision and step.decision.grade]
    graded.sort(key=lambda step: -step.decision.loss.game if step.decision else 0)
    return (
        templates_of("rallylog_replay.page")
        .get_template("page.html")
        .render(
            replay=replay,
            last=last,
            names=names,
            result=result_text(last.result, names) if last.result else "Not finished",
            other_labels={k: v for k, v in replay.labels.items() if k not in USUAL_LABELS},
            court=court,
            verdict=verdict,
            failed=failed,
            review=review,
            graph=graph_of(reviewed, last.step) if review else None,
            graded=graded,
            index=index,
            commands=commands,
            data={
                "names": names,
                "court": to_builtins(court),
                "commands": commands,
                **lines_of(replay, reviewed),
            },
        )
    )


@cache
def templates_of(package: str) -> Environment:
    """Loads a package's templates. They escape all text, and refuse a name that is not given."""
    templates = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        assets=assets, words=words, counted=counted, SIDE_NAMES=SIDE_NAMES, step_link=step_link
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates
