"""An option of a what-if: one tap, or several taps of one side in a row."""

from itertools import islice
from typing import Any

from rallylog_engine import CHANCE, Game, IllegalTap, Reason, Refusal, State
from rallylog_engine.toolkit import (
    check_length,
    legal_hint,
    quoted,
    side_of,
    split_seat,
    split_taps,
)

Plan = tuple[str, ...]

_MOST_TAPS = 12
_MOST_WAYS = 300  # of the draws inside a plan, when checking it


def plan_text(plan: Plan) -> str:
    return "; ".join(plan)


def read_plan(game: Game[Any], state: State, text: str) -> Plan:
    """Reads taps such as `shot lob; finesse 5`, adds forced ones, and refuses illegal ones.

    After a draw it is enough that some outcome lets the taps go on.
    """
    written = split_taps(text)
    if not 1 <= len(written) <= _MOST_TAPS:
        raise Refusal(Reason.BAD_REQUEST, f"An option has 1 to {_MOST_TAPS} taps: {quoted(text)}.")
    side, ways = side_of(state.next or ""), [state]
    plan: list[str] = []
    for each in written:
        check_length("A tap", each)
        wanted, tap = game.read(split_seat(each)[1]), None
        while tap != wanted:
            if plan and not (ways := [way for way in ways if not way.rally]):
                raise _no_option(text, f"The rally ends before `{wanted}`.")
            if not (ways := [way for way in ways if side_of(way.next or "") == side]):
                raise _no_option(text, f"Before `{wanted}` it is the other side's turn.")
            tap = _next_tap(game, ways, wanted, text)
            plan.append(tap)
            ways = [game.apply(way, tap) for way in ways if tap in game.legal(way)]
            ways = list(islice((end for way in ways for end in _drawn(game, way)), _MOST_WAYS))
    return tuple(plan)


def _next_tap(game: Game[Any], ways: list[State], wanted: str, text: str) -> str:
    if any(wanted in game.legal(way) for way in ways):
        return wanted
    if len(legal := game.legal(ways[0])) == 1:
        return legal[0]
    try:
        game.apply(ways[0], wanted)  # for the rule that it breaks
    except IllegalTap as illegal:
        raise _no_option(text, f"{illegal.message} {legal_hint(wanted, legal)}") from None
    return wanted


def _drawn(game: Game[Any], state: State) -> list[State]:
    if state.next != CHANCE or state.rally:
        return [state]
    draw = game.draw(state)
    tickets = range(0, draw.size, draw.size // _MOST_WAYS + 1)
    return [game.apply(state, outcome) for outcome in dict.fromkeys(map(draw.outcome, tickets))]


def _no_option(text: str, why: str) -> IllegalTap:
    return IllegalTap(f"{quoted(text, 80)} is no option. {why}")
