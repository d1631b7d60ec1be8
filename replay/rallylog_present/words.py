"""The words that all games share."""

from collections.abc import Mapping

from msgspec import Struct

from rallylog_engine import Rally, Result
from rallylog_engine.toolkit import SIDE_NAMES, other_side

# A rally's reason: how it is said. `{}` stands for the side that lost.
_ENDINGS = {
    "ace": "an Ace",
    "serve-fault": "{}'s serve fault",
    "missed": "{} missed",
    "net": "{} hit the net",
    "out": "{} hit out",
    "smashed": "{} was smashed",
    "hit": "{} was HIT",
    "stalemate": "a stalemate",
}


class Told(Struct, frozen=True, omit_defaults=True):
    """One step in words. It names nothing secret, since two opponents may share a screen."""

    said: str
    ending: str = ""  # If the step ended a rally, this says what follows from that.
    is_minor: bool = False  # A short account can leave it out.
    why: str = ""  # If the step ended a rally, this gives the numbers that decided it.


def called(seat: str | None) -> str:
    """Names a seat in a sentence: `South` in singles, `S1` in doubles."""
    return SIDE_NAMES.get(seat or "", seat or "")


def side_names(labels: Mapping[str, str]) -> dict[str, str]:
    """Names each side by the match's label for it, if there is one."""
    return {side: labels.get(name.lower()) or name for side, name in SIDE_NAMES.items()}


def game_text(game: str, settings: Mapping[str, str]) -> str:
    kind = " ".join(settings[name] for name in ("level", "format") if name in settings)
    points = f" to {settings['points']}" if "points" in settings else ""
    scoring = f", {settings['scoring']} scoring" if "scoring" in settings else ""
    return f"{game}{', ' if kind else ''}{kind}{points}{scoring}"


def ending_text(rally: Rally) -> str:
    """Names the loser, since a bare reason beside the winner reads as if the winner had missed."""
    loser = SIDE_NAMES[other_side(rally.winner)] if rally.winner else ""
    return _ENDINGS.get(rally.reason, rally.reason).format(loser)


def rally_text(rally: Rally, names: Mapping[str, str] = SIDE_NAMES) -> str:
    return f"{names.get(rally.winner or '', 'Nobody')} wins the rally: {ending_text(rally)}."


def result_text(result: Result, names: Mapping[str, str] = SIDE_NAMES) -> str:
    how = "" if result.by == "score" else f" by {result.by}"
    what = f"{names[result.winner]} wins the match" if result.winner else "The match is void"
    return f"{what}{how}. {result.reason}".rstrip()
