"""Each step as the script shows it: what the game's presenter gives, and the review's remark."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import CHANCE, View
from rallylog_engine.toolkit import side_of
from rallylog_present.toolkit import (
    Mark,
    Scene,
    TapLine,
    ending_text,
    presenter_of,
    rally_text,
    result_text,
    side_names,
)
from rallylog_replay.page import words
from rallylog_replay.page.lines import Line
from rallylog_replay.page.replays import Replay

if TYPE_CHECKING:
    from rallylog_replay.analysis import Review, ReviewedStep

_NOTABLE = 0.005  # of the rally
_METHODS = {"evaluator": "", "exact": " That is exact.", "rollouts": " Rollouts checked that."}


class Remark(Struct, frozen=True, omit_defaults=True):
    """What the review says of one step. `kind` is a grade, `best`, `good` or `luck`."""

    kind: str
    text: str
    better: Mark | None = None
    why: str = ""


class Frame(Struct, frozen=True):
    by: str | None
    side: str | None  # that tapped, or that chance drew for
    tap: str | None
    color: str | None
    said: str
    wanted: str
    next: str | None
    has_taps: bool  # that the viewer may see, and so compare
    score: tuple[int, int]
    rally: tuple[str | None, str] | None
    outcome: str
    scene: Scene
    offers: list[tuple[str, str]]  # a color, and the legal taps that have it
    chances: tuple[float, float] | None = None  # South's, of the rally and of the game
    remark: Remark | None = None
    note: str = ""


def reviewed_steps(replay: Replay, review: "Review | None") -> list["ReviewedStep"]:
    """Gives those that are still on the line, since a live match may move on after its review."""
    pairs = zip(review.steps if review else (), replay.line, strict=False)
    return [step for step, _ in takewhile(lambda pair: pair[0].tap == pair[1].tap, pairs)]


def frames_of(replay: Replay, line: Line, reviewed: Sequence["ReviewedStep"]) -> list[Frame]:
    """Gives a frame for each of the line's own steps. The review is of the main line alone."""
    frames = {view.step: _frame(replay, before, view) for before, view in pairwise(line.views)}
    if line.kind == "main":
        frames = {0: _frame(replay, None, line.views[0])} | frames
        for step in reviewed:
            frames[step.step] = replace(
                frames[step.step],
                chances=(round(step.south.rally, 3), round(step.south.game, 3)),
                remark=_remark(replay, step),
            )
    for number, note in line.notes.items():
        frames[number] = replace(frames[number], note=note)
    return list(frames.values())


def _frame(replay: Replay, before: View | None, view: View) -> Frame:
    presenter = presenter_of(view)
    shown, names = presenter.present(view, before), side_names(replay.labels)
    seat = replay.setup.game.draw(before.position).seat if before and view.by == CHANCE else view.by
    outcome = [rally_text(view.rally, names)] if view.rally else []
    if shown.told and shown.told.why:
        outcome.append(shown.told.why)
    if view.result:
        outcome.append(result_text(view.result, names))
    return Frame(
        by=view.by,
        side=seat and side_of(seat),
        tap=view.tap,
        color=before.colors.get(view.tap or "") if before else None,
        said=shown.told.said if shown.told else _opening(replay),
        wanted=shown.wanted,
        next=view.next,
        has_taps=bool(view.legal),
        score=(view.score.south, view.score.north),
        rally=(view.rally.winner, ending_text(view.rally)) if view.rally else None,
        outcome=" ".join(outcome),
        scene=shown.scene,
        offers=[(taps.color, _offered(taps)) for taps in presenter.tap_lines(view) if taps.color],
    )


def _offered(taps: TapLine) -> str:
    return f"{taps.text} ({taps.meaning})" if taps.meaning else taps.text


def _opening(replay: Replay) -> str:
    if replay.setup.situation:
        return "The Situation is set."
    return "The match begins." if replay.line[1:] else "Nobody has tapped yet."


def _remark(replay: Replay, step: "ReviewedStep") -> Remark | None:
    if luck := step.luck:
        if abs(luck.gain.rally) < _NOTABLE:
            return None
        rally, game = map(words.signed_percent, (luck.gain.rally, luck.gain.game))
        how = "Lucky" if luck.gain.rally > 0 else "Unlucky"
        return Remark("luck", f"{how} for {luck.seat}: {rally} of the rally, {game} of the game.")
    if not (made := step.decision):
        return None
    if made.best == step.tap:
        return Remark("best", f"The best of {made.choices} taps.")
    rally, game = map(words.percent, (made.loss.rally, made.loss.game))
    if made.close:
        return Remark("good", f"Good. It can't be told apart from the best, {made.best}.")
    if not made.grade:
        return Remark("good", f"Good. The best was {made.best}, by {rally} of the rally.")
    before = replay.line[step.step - 1]
    better = presenter_of(before).mark(before, made.best)
    best = f"{made.best} ({better.color})" if better.color else made.best
    text = f"Better was {best}, by {rally} of the rally and {game} of the game."
    mark, why = replace(better, word=f"better: {best}"), made.why.sentence if made.why else ""
    return Remark(made.grade, text + _METHODS[made.method], mark, why)
