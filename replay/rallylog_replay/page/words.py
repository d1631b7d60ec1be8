"""The words and numbers that only pages use."""

from collections.abc import Iterable, Mapping

from rallylog_engine import Setup
from rallylog_present.toolkit import game_text


def game_title(setup: Setup) -> str:
    return game_text(setup.game.name.replace("-", " ").capitalize(), setup.settings)


def merged(legends: Iterable[Mapping[str, str]]) -> dict[str, str]:
    return {mark: meaning for legend in legends for mark, meaning in legend.items()}


def percent(share: float) -> str:
    return f"{share:.1%}"


def signed_percent(share: float) -> str:
    return f"{share:+.1%}".replace("-", "\N{MINUS SIGN}")
