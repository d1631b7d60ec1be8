"""A view's legal taps as things to click and press.

A reroll is made by picking dice. A hit on the run is made in three goes: the die that hits, the
square to run to, and the dice that pay for it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rallylog_cli.screen.choices import Choice, Prompt
from rallylog_engine import View
from rallylog_engine.dice_tennis import DiceTennis, Phase
from rallylog_engine.dice_tennis.rules import MAX_ROLLS, REACH
from rallylog_engine.dice_tennis.state import FACES, Faces
from rallylog_engine.dice_tennis.taps import Hit, faces_in, faces_text, hit_in
from rallylog_engine.errors import counted


class Draft(NamedTuple):
    face: int | None = None
    square: int | None = None
    picked: frozenset[int] = frozenset()  # positions in the row of dice


_CANCEL = Choice("cancel", key="escape", label="Cancel")


def die_place(position: int) -> str:
    return f"die {position}"


def square_place(square: int) -> str:
    return f"square {square}"


def prompt(state: DiceTennis, view: View, draft: Draft | None) -> Prompt:
    if state.phase is Phase.KEEP:
        return _roll(state, draft or Draft())
    if state.phase is Phase.STAND:
        return _stand(state)
    if view.legal == ("miss",):
        return Prompt((Choice("miss", "miss", key="m", label="Miss"),), "miss")
    hits = [hit_in(tap.removeprefix("hit ")) for tap in view.legal]
    face = draft.face if draft and draft.face else state.ball
    hits = [hit for hit in hits if face in (None, hit.face)]
    if face is None or hits[0].square is None:
        return _first_die(state, hits)
    squares = sorted({hit.square for hit in hits if hit.square})
    if (square := draft.square if draft else None) is None and len(squares) > 1:
        return _run(state, face, squares, can_cancel=draft is not None)
    picked = draft.picked if draft else frozenset()
    return _pay(state, Draft(face, square or squares[0], picked), can_cancel=draft is not None)


def draft_for(state: DiceTennis, tap: str) -> Draft | None:
    verb, _, rest = tap.partition(" ")
    if verb == "reroll":
        return Draft(picked=_positions(_dice(state), faces_in(rest)))
    if verb == "hit" and (hit := hit_in(rest)).square:
        return Draft(hit.face, hit.square, _positions(_dice(state), hit.paid, spared=hit.face))
    return None


def _dice(state: DiceTennis) -> Faces:
    return state.players[state.turn].dice


def _cost(state: DiceTennis, square: int) -> int:
    return abs(square - (state.players[state.turn].meeple or square))


def _spare(dice: Faces, spared: int | None) -> list[int]:
    """The positions of all dice but the one that hits."""
    return [n for n in range(len(dice)) if spared is None or n != dice.index(spared)]


def _positions(dice: Faces, faces: Faces, spared: int | None = None) -> frozenset[int]:
    spare = _spare(dice, spared)
    return frozenset(
        position
        for face in set(faces)
        for position in [n for n in spare if dice[n] == face][: faces.count(face)]
    )


def _picks(dice: Faces, draft: Draft) -> Iterator[Choice]:
    """A click picks a die or puts it back. A face's key picks one more, and at last none."""
    spare = _spare(dice, draft.face)
    for n in spare:
        about = f"{'Put back' if n in draft.picked else 'Pick'} this {dice[n]}."
        yield Choice(die_place(n), draft=draft._replace(picked=draft.picked ^ {n}), about=about)
    for face in {dice[n] for n in spare}:
        alike = {n for n in spare if dice[n] == face}
        free = alike - draft.picked
        picked = draft.picked | {min(free)} if free else draft.picked - alike
        yield Choice(f"face {face}", draft=draft._replace(picked=picked), key=str(face))


def _picked_faces(dice: Faces, draft: Draft) -> Faces:
    return tuple(sorted(dice[n] for n in draft.picked))


def _roll(state: DiceTennis, draft: Draft) -> Prompt:
    dice, left = _dice(state), MAX_ROLLS - state.players[state.turn].rolls
    buttons = [Choice("keep", "keep", key="k", label="Keep", brief="all the dice")]
    if faces := faces_text(_picked_faces(dice, draft)):
        throw = Choice("throw", f"reroll {faces}", key="t", label="Throw again", brief=faces)
        buttons = [throw, *buttons, _CANCEL]
    return Prompt(
        (*buttons, *_picks(dice, draft)),
        buttons[0].name,
        detail=f"{counted(left, 'reroll').capitalize()} left.",
        help="Click dice, or type their faces, to pick those to throw again.",
    )


def _stand(state: DiceTennis) -> Prompt:
    def choice(square: int) -> Choice:
        near = sum(abs(face - square) <= REACH for face in _dice(state))
        about = f"Stand on {square}, in reach of {near} of your dice."
        return Choice(square_place(square), f"stand {square}", key=str(square), about=about)

    help = "Click a square or type its number."
    return Prompt(tuple(map(choice, FACES)), square_place(3), help=help)


def _first_die(state: DiceTennis, hits: list[Hit]) -> Prompt:
    def choice(position: int, face: int) -> Choice:
        die = Choice(die_place(position), key=str(face))
        if Hit(face) in hits:
            return die._replace(tap=str(Hit(face)), about=f"Hit with the {face}.")
        return die._replace(draft=Draft(face), about=f"Run, then hit with the {face}.")

    faces = {hit.face for hit in hits}
    dice = tuple(choice(n, face) for n, face in enumerate(_dice(state)) if face in faces)
    start = next((die for die in dice if die.tap), dice[0])
    return Prompt(dice, start.name, help="Click a die or type its face.")


def _run(state: DiceTennis, face: int, squares: list[int], can_cancel: bool) -> Prompt:
    def choice(square: int) -> Choice:
        price = counted(_cost(state, square), "die", "dice")
        return Choice(
            square_place(square),
            draft=Draft(face, square),
            key=str(square),
            label=f"Run to {square}",
            brief=f"pay {price}",
        )

    return Prompt(
        (*map(choice, squares), *[_CANCEL] * can_cancel),
        square_place(min(squares, key=lambda square: _cost(state, square))),
        f"{state.turn} must run to hit the ball on {face}.",
        help="Each square of the run costs one more die, of any face.",
    )


def _pay(state: DiceTennis, draft: Draft, can_cancel: bool) -> Prompt:
    assert draft.face is not None
    assert draft.square is not None
    dice, cost = _dice(state), _cost(state, draft.square)
    choices = [*_picks(dice, draft), *[_CANCEL] * can_cancel]
    if len(paid := _picked_faces(dice, draft)) == cost:
        tap, brief = str(Hit(draft.face, draft.square, paid)), f"pay {faces_text(paid)}"
        choices.insert(0, Choice("hit", tap, key="h", label="Run and hit", brief=brief))
    return Prompt(
        tuple(choices),
        choices[0].name,
        f"{state.turn} is to pay {counted(cost, 'die', 'dice')} to run to {draft.square} "
        f"and hit with the {draft.face}.",
        f"{len(paid)} picked.",
        help="Click dice, or type their faces.",
    )
