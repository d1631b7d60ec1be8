"""Pickleball behind the game protocol."""

from collections.abc import Collection, Hashable, Mapping

from msgspec.structs import astuple, replace

from rallylog_engine.notation import as_text
from rallylog_engine.pickleball.chance import pending_draw
from rallylog_engine.pickleball.plays import PLAYS, played
from rallylog_engine.pickleball.refusals import wanted
from rallylog_engine.pickleball.rules import apply_step, legal_aims, legal_taps
from rallylog_engine.pickleball.settings import SETTING_NAMES, UNWRITTEN_DEFAULTS, read_settings
from rallylog_engine.pickleball.situation import read_situation, write_situation
from rallylog_engine.pickleball.state import Pickleball, new_game, serving_side
from rallylog_engine.pickleball.taps import read_tap
from rallylog_engine.strategy import Strategy


class PickleballGame:
    name = "pickleball"
    rules_version = 1
    has_secrets = False
    setting_names: tuple[str, ...] = SETTING_NAMES
    unwritten_defaults: Mapping[str, str] = UNWRITTEN_DEFAULTS
    faults: tuple[str, ...] = ("serve-fault", "net", "out", "smashed")
    endings: tuple[str, ...] = ("ace", "missed", "hit", *faults, "stalemate")
    plays: tuple[str, ...] = PLAYS

    # Every step of play calls these, so no method stands between the caller and the rules.
    legal = staticmethod(legal_taps)
    aims = staticmethod(legal_aims)
    draw = staticmethod(pending_draw)
    apply = staticmethod(apply_step)

    def settle(self, given: Mapping[str, str]) -> dict[str, str]:
        return read_settings(given).written()

    def start(self, settings: Mapping[str, str], situation: Mapping[str, str]) -> Pickleball:
        rules = read_settings(settings)
        return read_situation(rules, as_text(situation)) if situation else new_game(rules)

    def situation(self, state: Pickleball) -> dict[str, str] | None:
        return write_situation(state)

    def seats(self, state: Pickleball) -> tuple[str, ...]:
        return state.rules.seats

    def server(self, state: Pickleball) -> str:
        return serving_side(state)

    def shots(self, state: Pickleball) -> int:
        return state.shots

    def played(self, before: Pickleball, step: str, after: Pickleball) -> tuple[str, ...]:
        return played(before, step, after)

    def read(self, text: str) -> str:
        return read_tap(text)

    def wanted(self, state: Pickleball) -> str:
        return wanted(state)

    def key(self, state: Pickleball) -> Hashable:
        """The order in which a swing's cards were drawn or the tokens laid makes no difference."""
        unordered = replace(
            state,
            players=frozenset(state.players.items()),
            starters=frozenset(state.starters.items()),
            tokens=frozenset(state.tokens),
            swing=replace(state.swing, power=tuple(sorted(state.swing.power))),
        )
        return astuple(unordered)

    def secret_of(self, state: Pickleball, step: str) -> str | None:
        return None

    def masked(self, step: str) -> str:
        return step

    def seen_by(self, state: Pickleball, seats: Collection[str]) -> Pickleball:
        return state

    def strategy(self) -> Strategy[Pickleball]:
        from rallylog_bots.pickleball import STRATEGY

        return STRATEGY


PICKLEBALL = PickleballGame()
