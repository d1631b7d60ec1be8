"""A match, its sides and its endings as the page says them."""

from collections.abc import Mapping

from rallylog_engine import Rally, Result, Setup

SIDE_NAMES = {"S": "South", "N": "North"}


def side_names(labels: Mapping[str, str]) -> dict[str, str]:
    return {side: labels.get(name.lower()) or name for side, name in SIDE_NAMES.items()}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def game_text(setup: Setup) -> str:
    settings = setup.settings
    kind = " ".join(settings[name] for name in ("level", "format") if name in settings)
    game = setup.game.name.replace("-", " ").capitalize()
    return f"{game}{', ' if kind else ''}{kind} to {settings['points']}"


def rally_text(rally: Rally, names: Mapping[str, str]) -> str:
    return f"Rally to {names.get(rally.winner or '', 'nobody')}: {rally.reason}."


def result_text(result: Result, names: Mapping[str, str]) -> str:
    """The engine's own words, with the winner's name if they begin with a side."""
    first, space, rest = str(result).partition(" ")
    return (names.get(first) or first.capitalize()) + space + rest


def percent(share: float) -> str:
    return f"{share:.1%}"


def signed_percent(share: float) -> str:
    return f"{share:+.1%}".replace("-", "\N{MINUS SIGN}")
