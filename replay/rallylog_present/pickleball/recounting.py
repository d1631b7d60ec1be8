"""A line of pickleball that might be played, in words: "North plays the 3 and HITs you"."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from rallylog_engine import CHANCE, View
from rallylog_engine.pickleball import PICKLEBALL, Phase, Pickleball, ShotKind
from rallylog_engine.pickleball.toolkit import (
    SERVED_ACE,
    Volley,
    ball_of,
    beats,
    distance,
    last_shot,
    pawn_of,
)
from rallylog_engine.toolkit import SIDE_NAMES, counted, listed, other_side, side_of
from rallylog_present.explanations import Recount
from rallylog_present.pickleball import odds
from rallylog_present.pickleball.court import state_of
from rallylog_present.pickleball.endings import card_text
from rallylog_present.pickleball.story import advise

_MOST_TURNS = 3
_MOST_CARDS_NAMED = 4
_STROKES = {ShotKind.SERVE: "serve", ShotKind.LOB: "lob", ShotKind.DINK: "dink"}
_FAULTS = {
    "net": "hit into the net",
    "out": "hit out",
    "smashed": "lob too short",
    "serve-fault": "serve a fault",
}
_OWN_PHRASES = {"finesse A": "play the Ace"}
_THIRD_PERSON = {"pass": "passes", "cannot": "cannot"}


class _Played(NamedTuple):
    side: str  # that tapped, or that a card was drawn for
    seat: str
    tap: str
    before: Pickleball
    after: Pickleball

    @property
    def is_stroke(self) -> bool:
        return self.after.shots > self.before.shots


def recount(line: Sequence[View]) -> Recount:
    """Tells the deciding side's turn, the answer to it, and the end if that is forced."""
    steps = [_played(before, view) for before, view in pairwise(line)]
    you = steps[0].side
    own, *later = (list(turn) for _, turn in groupby(steps, lambda step: step.side))
    clauses = []
    for turn in later[: _MOST_TURNS - 1]:
        clauses.append(f"{_name(turn[0].side, you)} {_turn(turn, you)}")
        if any(step.is_stroke for step in turn) and not _is_hopeless(later[-1]):
            break
    # Two aims differ only in the answers that they allow. Two whole hits differ in themselves.
    is_whole_hit = any(step.is_stroke for step in own[1:])
    return Recount(
        _turn(own, you, is_decision=True),
        ", and ".join(clauses),
        is_telling=is_whole_hit and not steps[-1].after.rally,
    )


def _played(before: View, view: View) -> _Played:
    old = state_of(before)
    seat = PICKLEBALL.draw(old).seat if view.by == CHANCE else view.by or ""
    return _Played(side_of(seat), seat, view.tap or "", old, state_of(view))


def _name(side: str, you: str) -> str:
    return "you" if side == you else SIDE_NAMES[side]


def _is_hopeless(turn: list[_Played]) -> bool:
    """Tells whether the turn is a hit that loses the rally whatever is drawn."""
    rally = turn[-1].after.rally
    return (
        rally is not None
        and rally.winner != turn[0].side
        and turn[0].before.phase in (Phase.STARTER, Phase.VOLLEY)
        and rally.reason in ("missed", *_FAULTS)
    )


def _turn(turn: list[_Played], you: str, is_decision: bool = False) -> str:
    if _is_hopeless(turn) and not is_decision:
        return "cannot get it back"
    said = []
    for lead_in, phrase in _phrases(turn, you, is_decision):
        verb, space, rest = phrase.partition(" ")
        if turn[0].side != you:
            verb = _THIRD_PERSON.get(verb, f"{verb}s")
        said.append(f"{lead_in}{verb}{space}{rest}")
    return listed(said, "and") if said else "waits"


def _phrases(turn: list[_Played], you: str, is_decision: bool) -> Iterator[tuple[str, str]]:
    """Gives what the side does, each with the cards that it takes: ("with a 6 ", "hit to c9")."""
    cards: list[str] = []
    for step in turn:
        verb, _, argument = step.tap.partition(" ")
        is_first = is_decision and step is turn[0]
        if verb == "power" and step.before.phase in (Phase.ANSWER_FLIP, Phase.REPLY_FLIP):
            yield "", f"flip, say, {card_text(argument)}{_duel_odds(step)}"
        elif verb == "power":
            cards.append(card_text(argument))
        elif verb == "draw" and not cards:
            yield "", f"draw{_risk(step.before)}"
        elif verb == "volley" and not step.before.rules.doubles:
            yield "", "volley"
        elif verb in ("move", "stand"):
            yield "", _placing(step, verb, argument)
        elif verb in ("aim", "dink", "wind", "draw", "flip"):
            pass  # The stroke or the card tells it.
        elif is_first or verb not in ("hold", "pawn"):
            yield "", _OWN_PHRASES.get(step.tap) or advise(step.tap).replace("BOUNCE", "bounce")
        if outcome := _outcome(step, you):
            yield _with_cards(cards), outcome
            return  # The moves after a stroke are left out.


def _with_cards(cards: list[str]) -> str:
    if len(cards) > _MOST_CARDS_NAMED:
        return f"with {len(cards)} cards drawn "
    return f"with {listed(cards, 'and')} " if cards else ""


def _placing(step: _Played, verb: str, square: str) -> str:
    if str(step.before.players[step.seat].pawn) == square and verb == "move":
        return f"leave {step.seat} on {square}" if step.after.rules.doubles else f"stay on {square}"
    if step.after.rules.doubles:
        return f"move {step.seat} to {square}" if verb == "move" else f"put {step.seat} on {square}"
    return advise(step.tap)


def _risk(state: Pickleball) -> str:
    if state.phase is Phase.SERVE_POWER:
        chance, what = odds.of_serving(state, must_draw=True), "serve"
    else:
        chance, what = odds.of_landing_in(state, "draw"), "shot"
    return f" ({odds.percent(chance)} for a good {what})" if round(chance, 9) < 1 else ""


def _duel_odds(step: _Played) -> str:
    if (to_beat := step.before.card_to_beat) is None or step.before.phase is not Phase.REPLY_FLIP:
        return ""
    chance = odds.of_drawing(step.before.players[step.seat].deck, lambda card: beats(card, to_beat))
    return f" ({odds.percent(chance)} to win the duel)"


def _outcome(step: _Played, you: str) -> str:
    """Tells the stroke that the step made or how it ended the rally, if it did either."""
    state, rivals = step.after, _name(other_side(step.side), you)
    if rally := state.rally:
        if rally.reason == "hit" and rally.winner != step.side:
            return "" if step.tap == "take" else "get HIT"
        endings = _FAULTS | {
            "hit": f"HIT {rivals}",
            "ace": f"make the {SERVED_ACE} that wins the rally",
            "missed": "cannot reach the ball",
            "stalemate": "end the rally in a stalemate",
        }
        return endings[rally.reason]
    if not step.is_stroke:
        return ""
    shot, ball = last_shot(state), ball_of(state)
    if any(chance is Volley.PUT_AWAY for _, chance in shot.chances):
        note = f"a put-away for {rivals}"
    elif shot.chances:
        note = f"a volley for {rivals}"
    else:
        seats = state.rules.seats_of(other_side(step.side))
        run = min(distance(pawn_of(state, seat), ball) for seat in seats)
        note = f"{counted(run, 'square')} from {rivals}"
    if 0 < (chance := round(odds.of_returning(state), 9)) < 1:
        note += f", {odds.percent(chance)} to get it back"
    return f"{_STROKES.get(shot.kind, 'hit')} to {ball} ({note})"
