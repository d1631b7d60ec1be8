"""The games that this release knows. A superseded rules version stays here for its old matches."""

from collections.abc import Mapping
from typing import Any

from rallylog_engine.dice_tennis import DICE_TENNIS, DiceTennis
from rallylog_engine.errors import Reason, Refusal, listed, quoted
from rallylog_engine.game import Game, State
from rallylog_engine.notation import plain
from rallylog_engine.pickleball import PICKLEBALL, Pickleball

GAMES: tuple[Game[Any], ...] = (PICKLEBALL, DICE_TENNIS)
# A state carries its own rules, so any version of its game can play on from it.
_BY_STATE: dict[type, Game[Any]] = {Pickleball: PICKLEBALL, DiceTennis: DICE_TENNIS}


def game_of(state: State) -> Game[Any]:
    return _BY_STATE[type(state)]


def find_game(name: str, rules: int | None = None) -> Game[Any]:
    """Finds the game of that name, under the given rules version or else the newest."""
    wanted = plain(name).replace(" ", "-").replace("_", "-")
    versions = {game.rules_version: game for game in GAMES if game.name == wanted}
    if not versions:
        names = listed(dict.fromkeys(game.name for game in GAMES))
        raise Refusal(Reason.BAD_SETTING, f"There is no game {quoted(name)}. Choose {names}.")
    newest = max(versions)
    if rules is None:
        return versions[newest]
    if rules > newest:
        raise Refusal(
            Reason.NEWER_FORMAT,
            f"This needs version {rules} of the {wanted} rules, and was given to a rallylog that "
            f"knows version {newest}. Upgrade rallylog, on the server too if there is one.",
        )
    if rules not in versions:
        raise Refusal(Reason.BAD_SETTING, f"The {wanted} rules have no version {rules}.")
    return versions[rules]


def every_setting(game: str, settings: Mapping[str, str]) -> dict[str, str]:
    """Gives a match's settings together with the defaults that it does not write out."""
    defaults = next((each.unwritten_defaults for each in GAMES if each.name == game), {})
    return {**defaults, **settings}


def is_unwritten(name: str, value: str) -> bool:
    """Tells whether a match with this setting leaves it out of its first event."""
    return any(game.unwritten_defaults.get(name) == value for game in GAMES)
