"""A player's reviews, added up. No I/O."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rallylog.v1 import players_pb2 as pb
from rallylog.v1.analysis_pb2 import Review
from rallylog_engine import Summary
from rallylog_engine.toolkit import setup_of, side_of
from rallylog_present.toolkit import PRESENTERS

MOST_TO_RETRY = 5  # of one kind
_FEWEST_FOR_A_TREND = 4


class Losses(NamedTuple):
    """Some decisions of one game."""

    decisions: int = 0
    lost: float = 0
    graded: int = 0


class Digest(NamedTuple):
    """What one game's review says of one player."""

    summary: Summary
    losses: dict[str, Losses]  # by kind
    mistakes: dict[str, list[pb.Mistake]]  # by kind
    endings: Counter[tuple[str, str]]  # by reason, and "won", "lost" or "drawn"
    luck: float
    draws: int


def digest_of(summary: Summary, seats: Sequence[str], review: Review) -> Digest:
    """The seats are all on one side. It plays the line again, so call it off the event loop."""
    setup, side = setup_of(summary.created), side_of(seats[0])
    kind_of = PRESENTERS[setup.game.name].kind_of_decision
    losses: dict[str, Losses] = defaultdict(Losses)
    mistakes: dict[str, list[pb.Mistake]] = defaultdict(list)
    state = setup.start().state
    for step in review.steps[1:]:
        if step.by in seats and step.HasField("decision"):
            best, loss, grade = step.decision.best, step.decision.loss.rally, step.decision.grade
            kind = kind_of(state, (step.tap, best))
            decisions, lost, graded = losses[kind]
            losses[kind] = Losses(decisions + 1, lost + loss, graded + bool(grade))
            if grade:
                mistake = pb.Mistake(
                    match_id=summary.match,
                    step=step.step,
                    rally=step.rally,
                    tap=step.tap,
                    best=best,
                    loss=loss,
                    grade=grade,
                )
                mistake.ended.FromDatetime(summary.ended or summary.time)
                mistakes[kind].append(mistake)
        state = setup.game.apply(state, step.tap)
    outcomes, rallies = {side: "won", "": "drawn"}, review.figures.rallies
    return Digest(
        summary,
        dict(losses),
        {kind: _costliest(found) for kind, found in mistakes.items()},
        Counter((each.reason, outcomes.get(each.winner, "lost")) for each in rallies),
        sum(
            each.luck.game if side_of(seat) == side else -each.luck.game
            for seat, each in sorted(review.seats.items())
        ),
        sum(each.draws for each in review.seats.values()),
    )


def add_up(game: str, digests: Iterable[Digest]) -> pb.Insights:
    """A game in which the player decided nothing is left out."""
    games = sorted((each for each in digests if each.losses), key=_time_of)
    insights = pb.Insights(game=game, total=_total(games))
    if not games:
        return insights
    insights.kinds.extend(_kinds(game, games))
    insights.endings.extend(_endings(games))
    insights.luck = sum(each.luck for each in games) / len(games)
    insights.draws = sum(each.draws for each in games)
    for each in games:
        match, ended = each.summary.match, each.summary.ended
        insights.trend.add(match_id=match, ended=ended, total=_total([each]), luck=each.luck)
    if len(games) >= _FEWEST_FOR_A_TREND:
        insights.earlier.CopyFrom(_total(games[: len(games) // 2]))
        insights.later.CopyFrom(_total(games[len(games) // 2 :]))
    return insights


def _time_of(digest: Digest) -> tuple[object, str]:
    return digest.summary.ended or digest.summary.time, digest.summary.match


def _total(games: Sequence[Digest], kind: str | None = None) -> pb.LossTotal:
    having = [each for each in games if kind is None or kind in each.losses]
    parts = [part for each in having for name, part in each.losses.items() if kind in (None, name)]
    decisions = sum(part.decisions for part in parts)
    return pb.LossTotal(
        games=len(having),
        decisions=decisions,
        loss=sum(part.lost for part in parts) / (decisions or 1),
        graded=sum(part.graded for part in parts),
    )


def _kinds(game: str, games: Sequence[Digest]) -> list[pb.KindOfDecision]:
    whole, kinds = _total(games), []
    all_lost = whole.loss * whole.decisions
    for kind, title in PRESENTERS[game].decision_kinds.items():
        if (total := _total(games, kind)).decisions:
            share = total.loss * total.decisions / all_lost if all_lost else 0
            found = [mistake for each in reversed(games) for mistake in each.mistakes.get(kind, ())]
            kinds.append(
                pb.KindOfDecision(
                    kind=kind, title=title, total=total, share=share, to_retry=_costliest(found)
                )
            )
    return sorted(kinds, key=lambda each: -each.share)


def _costliest(mistakes: Iterable[pb.Mistake]) -> list[pb.Mistake]:
    return sorted(mistakes, key=lambda mistake: -mistake.loss)[:MOST_TO_RETRY]


def _endings(games: Sequence[Digest]) -> list[pb.EndingCount]:
    counts = sum((each.endings for each in games), Counter[tuple[str, str]]())
    endings = [
        pb.EndingCount(
            reason=reason,
            won=counts[reason, "won"],
            lost=counts[reason, "lost"],
            drawn=counts[reason, "drawn"],
        )
        for reason in sorted({reason for reason, _ in counts})
    ]
    return sorted(endings, key=lambda each: -(each.won + each.lost + each.drawn))
