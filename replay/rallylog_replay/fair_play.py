"""When a front end or a server may help with a match that is still being played."""

from rallylog_engine import Created, Match, Reason, Refusal, Summary, View
from rallylog_engine.toolkit import is_bot


def allows_help(summary: Summary, now: View) -> bool:
    """A rated or tournament game has no hints, review or branches until it is over."""
    created = summary.created
    return now.result is not None or not (created.rated or _is_in_a_tournament(created))


def check_may_analyse(match: Match) -> None:
    """A server analyses a live match only if nobody in it has an opponent who could be wronged."""
    if match.result:
        return
    if _is_in_a_tournament(match.created):
        cause = "This is a game of a tournament"
    elif match.status == "waiting":
        cause = "This match has a free seat that an opponent may take"
    elif len({player for player in match.holders.values() if not is_bot(player)}) > 1:
        cause = "Opponents are playing this match"
    else:
        return
    raise Refusal(Reason.NO_ANALYSIS, f"{cause}, so it cannot be analysed until it is over.")


def may_analyse(match: Match) -> bool:
    try:
        check_may_analyse(match)
    except Refusal:
        return False
    return True


def _is_in_a_tournament(created: Created) -> bool:
    return "tournament" in created.labels
