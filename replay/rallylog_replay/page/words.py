"""A match, its sides and its endings as the page says them."""

from collections.abc import Mapping

from rallylog_engine import Rally, Result, Setup
from rallylog_engine.game import SIDE_NAMES, other_side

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


def side_names(labels: Mapping[str, str]) -> dict[str, str]:
    return {side: labels.get(name.lower()) or name for side, name in SIDE_NAMES.items()}


def game_text(setup: Setup) -> str:
    settings = setup.settings
    kind = " ".join(settings[name] for name in ("level", "format") if name in settings)
    game = setup.game.name.replace("-", " ").capitalize()
    return f"{game}{', ' if kind else ''}{kind} to {settings['points']}"


def ending_text(rally: Rally) -> str:
    """A bare reason beside the winner would read as if the winner had missed."""
    loser = SIDE_NAMES[other_side(rally.winner)] if rally.winner else ""
    return _ENDINGS.get(rally.reason, rally.reason).format(loser)


def rally_text(rally: Rally, names: Mapping[str, str]) -> str:
    return f"Rally to {names.get(rally.winner or '', 'nobody')}: {ending_text(rally)}."


def result_text(result: Result, names: Mapping[str, str]) -> str:
    """The engine's own words, with the winner's name if they begin with a side."""
    first, space, rest = str(result).partition(" ")
    return (names.get(first) or first.capitalize()) + space + rest


def percent(share: float) -> str:
    return f"{share:.1%}"


def signed_percent(share: float) -> str:
    return f"{share:+.1%}".replace("-", "\N{MINUS SIGN}")
