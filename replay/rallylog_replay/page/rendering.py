"""Fills in the templates."""

import shlex
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from rallylog_engine.toolkit import SIDE_NAMES, USUAL_LABELS, counted
from rallylog_present.toolkit import result_text, side_names
from rallylog_replay.auditing import Verdict
from rallylog_replay.page import assets, words
from rallylog_replay.page.chapters import Chapter
from rallylog_replay.page.downloads import Download, download_of, named_download
from rallylog_replay.page.frames import reviewed_steps
from rallylog_replay.page.lines import step_link
from rallylog_replay.page.packing import Packer, zipped, zipped_json
from rallylog_replay.page.replays import Replay, replay_of_tree
from rallylog_replay.trees import Tree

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
    """`render_page(Replay.of_log(log), audit(archive))` is the HTML.

    Suggested commands name the page's own download, or else `source`, and then end with `flags`.
    `index` is a link back to the site that the page belongs to.
    """
    last = replay.line[-1]
    names, reviewed = side_names(replay.labels), reviewed_steps(replay, review)
    failed = verdict is not None and not verdict.ok
    download = download_of(replay)
    commands = {
        "source": shlex.quote(source) if source else download and download.name,
        "flags": shlex.join(flags) if source else "",
        "hasLog": bool(source or replay.archive),
        "canBranch": replay.sees_all and not failed,
        "seesAll": replay.sees_all,
    }
    graded = [step for step in reviewed if step.decision and step.decision.grade]
    graded.sort(key=lambda step: -step.decision.loss.game if step.decision else 0)
    return _render(
        "match.html",
        [Chapter(replay, reviewed)],
        download,
        commands,
        replay=replay,
        last=last,
        names=names,
        result=result_text(last.result, names) if last.result else "Not finished",
        other_labels={k: v for k, v in replay.labels.items() if k not in USUAL_LABELS},
        verdict=verdict,
        failed=failed,
        review=review,
        graded=graded,
        index=index,
    )


def render_study_page(
    title: str, chapters: Sequence[tuple[str, Tree]], text: str, suffix: str = ".study"
) -> str:
    """Gives the HTML for a study whose chapters each have a name and a tree.

    The page offers `text` as its download, in a file whose name ends in `suffix`.
    """
    numbered = enumerate(chapters, 1)
    return _render(
        "study.html",
        [Chapter(replay_of_tree(tree), number=number) for number, (_, tree) in numbered],
        named_download(title, suffix, text.encode()),
        {"source": None, "flags": "", "hasLog": False, "canBranch": True, "seesAll": True},
        title=title,
        chapter_names=[name for name, _ in chapters],
        review=None,
    )


def _render(
    template: str,
    chapters: list[Chapter],
    download: Download | None,
    commands: dict[str, Any],
    **facts: object,
) -> str:
    packer = Packer()
    packed = [chapter.packed(packer) for chapter in chapters]
    data = {"chapters": packed, "changes": packer.changes, "commands": commands}
    return (
        templates_of("rallylog_replay.page")
        .get_template(template)
        .render(
            chapters=chapters,
            kinds={line.kind for chapter in chapters for line in chapter.lines},
            download=download,
            zipped_download=zipped(download.data) if download else "",
            zipped_data=zipped_json(data),
            **facts,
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
    return templates
