"""Dice tennis behind the game protocol, and what its screens hide."""

from collections.abc import Collection, Hashable, Mapping

from msgspec.structs import astuple, replace

from rallylog_engine.dice_tennis.refusals import wanted, why_illegal
from rallylog_engine.dice_tennis.rules import is_possible, legal_taps, new_round, pending_draw, play
from rallylog_engine.dice_tennis.state import HIDDEN, SETTING_NAMES, DiceTennis, read_settings
from rallylog_engine.dice_tennis.taps import read_tap
from rallylog_engine.errors import IllegalTap, Reason, Refusal
from rallylog_engine.game import CHANCE, SIDES, Aim, Draw, Score, no_draw
from rallylog_engine.strategy import Strategy


class DiceTennisGame:
    name = "dice-tennis"
    rules_version = 1
    has_secrets = True
    setting_names: tuple[str, ...] = SETTING_NAMES
    unwritten_defaults: Mapping[str, str] = {}
    faults: tuple[str, ...] = ()
    endings: tuple[str, ...] = ("missed",)
    plays: tuple[str, ...] = ()

    def settle(self, given: Mapping[str, str]) -> dict[str, str]:
        return read_settings(given).written()

    def start(self, settings: Mapping[str, str], situation: Mapping[str, str]) -> DiceTennis:
        if situation:
            raise Refusal(Reason.BAD_SETTING, "Dice tennis has no Situation cards.")
        return new_round(read_settings(settings), "S", Score())

    def situation(self, state: DiceTennis) -> dict[str, str] | None:
        return None

    def seats(self, state: DiceTennis) -> tuple[str, ...]:
        return SIDES

    def server(self, state: DiceTennis) -> str:
        return state.first

    def shots(self, state: DiceTennis) -> int:
        return sum(player.hits for player in state.players.values())

    def played(self, before: DiceTennis, step: str, after: DiceTennis) -> tuple[str, ...]:
        return ()

    def read(self, text: str) -> str:
        return read_tap(text)

    def wanted(self, state: DiceTennis) -> str:
        return wanted(state)

    def legal(self, state: DiceTennis) -> tuple[str, ...]:
        return legal_taps(state)

    def aims(self, state: DiceTennis) -> tuple[Aim, ...]:
        return ()

    def draw(self, state: DiceTennis) -> Draw:
        if state.next != CHANCE:
            raise no_draw(state)
        return pending_draw(state)

    def apply(self, state: DiceTennis, step: str) -> DiceTennis:
        by_chance = state.next == CHANCE
        if is_possible(pending_draw(state), step) if by_chance else step in legal_taps(state):
            return play(state, step)
        raise IllegalTap(why_illegal(state, step), legal_taps(state))

    def key(self, state: DiceTennis) -> Hashable:
        return astuple(replace(state, players=frozenset(state.players.items())))

    def secret_of(self, state: DiceTennis, step: str) -> str | None:
        return state.turn if step.startswith(("roll", "reroll")) else None

    def masked(self, step: str) -> str:
        return step.partition(" ")[0] + " ?" * step.count(" ")

    def seen_by(self, state: DiceTennis, seats: Collection[str]) -> DiceTennis:
        players = {
            seat: player if seat in seats else replace(player, dice=(HIDDEN,) * len(player.dice))
            for seat, player in state.players.items()
        }
        return replace(state, players=players)

    def strategy(self) -> Strategy[DiceTennis]:
        from rallylog_bots.dice_tennis import STRATEGY

        return STRATEGY


DICE_TENNIS = DiceTennisGame()
