"""A view's legal taps as things to click and press.

A reroll is made by picking dice. A hit on the run is made in three goes: the die that hits, the
square to run to, and the dice that pay for it.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from rallylog_engine import Reason, Refusal, View
from rallylog_engine.dice_tennis import DiceTennis, Phase
from rallylog_engine.dice_tennis.toolkit import (
    FACES,
    MAX_ROLLS,
    REACH,
    Faces,
    Hit,
    faces_in,
    faces_text,
    hit_in,
)
from rallylog_engine.toolkit import counted
from rallylog_present.choices import CANCEL, Choice, Prompt, Selection, TapLine, die_name
from rallylog_present.dice_tennis.scene import square_name, state_of
from rallylog_present.words import called


def tap_lines(view: View) -> list[TapLine]:
    phase = state_of(view).phase
    if view.legal and phase is Phase.KEEP:
        return [TapLine(f"keep,  or reroll any of your dice, as in: {view.legal[-1]}")]
    if view.legal and phase is Phase.STAND:
        return [TapLine(f"stand {'|'.join(map(str, FACES))}")]
    return [TapLine(tap) for tap in view.legal]


def prompt(view: View, selection: Selection) -> Prompt:
    """Refuses a selection that no choice of this step leads to, such as one kept too long."""
    state = state_of(view)
    if not _fits(view, selection):
        raise Refusal(Reason.BAD_REQUEST, "That selection is not for this step. Choose again.")
    if state.phase is Phase.KEEP:
        return _roll(state, selection)
    if state.phase is Phase.STAND:
        return _stand(state)
    if view.legal == ("miss",):
        return Prompt((Choice("miss", "miss", key="m", label="Miss"),), "miss")
    if not selection.parts:
        return _hit(state, view, state.ball)
    face, *square = map(int, selection.parts)
    asked = _pay(state, face, square[0], selection.picked) if square else _hit(state, view, face)
    captions = {die_name(_dice(state).index(face)): "hits"}
    return replace(asked, choices=(*asked.choices, CANCEL), captions=captions)


def selection_for(view: View, tap: str) -> Selection:
    dice, (verb, _, rest) = _dice(state_of(view)), tap.partition(" ")
    if verb == "reroll":
        return Selection(picked=_positions(dice, faces_in(rest)))
    if verb == "hit" and (hit := hit_in(rest)).square:
        return Selection((str(hit.face), str(hit.square)), _positions(dice, hit.paid, hit.face))
    return Selection()


def _fits(view: View, selection: Selection) -> bool:
    """A selection's parts are the face that hits, and then the square to run to."""
    parts = selection.parts
    return selection.picked <= set(range(len(_dice(state_of(view))))) and (
        not parts or any(selection_for(view, t).parts[: len(parts)] == parts for t in view.legal)
    )


def _hit(state: DiceTennis, view: View, face: int | None) -> Prompt:
    hits = [hit_in(tap.removeprefix("hit ")) for tap in view.legal]
    hits = [hit for hit in hits if face in (None, hit.face)]
    if face is None or hits[0].square is None:
        return _first_die(state, hits)
    squares = sorted({hit.square for hit in hits if hit.square})
    if len(squares) > 1:
        return _run(state, face, squares)
    return _pay(state, face, squares[0], frozenset())


def _dice(state: DiceTennis) -> Faces:
    return state.players[state.turn].dice


def _cost(state: DiceTennis, square: int) -> int:
    return abs(square - (state.players[state.turn].meeple or square))


def _spare(dice: Faces, spared: int | None) -> list[int]:
    """Gives the positions of all dice but the one that hits."""
    return [n for n in range(len(dice)) if spared is None or n != dice.index(spared)]


def _positions(dice: Faces, faces: Faces, spared: int | None = None) -> frozenset[int]:
    spare = _spare(dice, spared)
    return frozenset(
        position
        for face in set(faces)
        for position in [n for n in spare if dice[n] == face][: faces.count(face)]
    )


def _picks(dice: Faces, selection: Selection, spared: int | None = None) -> Iterator[Choice]:
    """A click picks a die or puts it back. A face's key picks one more, and at last none."""
    spare = _spare(dice, spared)
    for n in spare:
        about = f"{'Put back' if n in selection.picked else 'Pick'} this {dice[n]}."
        toggled = replace(selection, picked=selection.picked ^ {n})
        yield Choice(die_name(n), selection=toggled, about=about)
    for face in sorted({dice[n] for n in spare}):
        alike = {n for n in spare if dice[n] == face}
        free = alike - selection.picked
        picked = selection.picked | {min(free)} if free else selection.picked - alike
        yield Choice(f"face {face}", selection=replace(selection, picked=picked), key=str(face))


def _picked_faces(dice: Faces, selection: Selection) -> Faces:
    return tuple(sorted(dice[n] for n in selection.picked))


def _roll(state: DiceTennis, selection: Selection) -> Prompt:
    dice, left = _dice(state), MAX_ROLLS - state.players[state.turn].rolls
    buttons = [Choice("keep", "keep", key="k", label="Keep", brief="all the dice")]
    if faces := faces_text(_picked_faces(dice, selection)):
        throw = Choice("throw", f"reroll {faces}", key="t", label="Throw again", brief=faces)
        buttons = [throw, *buttons, CANCEL]
    return Prompt(
        (*buttons, *_picks(dice, selection)),
        buttons[0].name,
        detail=f"{counted(left, 'reroll').capitalize()} left.",
        help="Click dice, or type their faces, to pick those to throw again.",
        touch_help="Touch dice to pick those to throw again.",
        picked=tuple(map(die_name, sorted(selection.picked))),
    )


def _stand(state: DiceTennis) -> Prompt:
    def choice(square: int) -> Choice:
        near = sum(abs(face - square) <= REACH for face in _dice(state))
        about = f"Stand on {square}, in reach of {near} of your dice."
        name = square_name(state.turn, square)
        return Choice(name, f"stand {square}", key=str(square), about=about)

    help = "Click a square or type its number."
    return Prompt(
        tuple(map(choice, FACES)),
        square_name(state.turn, 3),
        help=help,
        touch_help="Touch a square.",
    )


def _first_die(state: DiceTennis, hits: list[Hit]) -> Prompt:
    def choice(position: int, face: int) -> Choice:
        die = Choice(die_name(position), key=str(face))
        if Hit(face) in hits:
            return replace(die, tap=str(Hit(face)), about=f"Hit with the {face}.")
        about = f"Run, then hit with the {face}."
        return replace(die, selection=Selection((str(face),)), about=about)

    faces = {hit.face for hit in hits}
    dice = tuple(choice(n, face) for n, face in enumerate(_dice(state)) if face in faces)
    start = next((die for die in dice if die.tap), dice[0])
    return Prompt(dice, start.name, help="Click a die or type its face.", touch_help="Touch a die.")


def _run(state: DiceTennis, face: int, squares: list[int]) -> Prompt:
    def choice(square: int) -> Choice:
        price = counted(_cost(state, square), "die", "dice")
        return Choice(
            square_name(state.turn, square),
            selection=Selection((str(face), str(square))),
            key=str(square),
            label=f"Run to {square}",
            brief=f"pay {price}",
        )

    return Prompt(
        tuple(map(choice, squares)),
        square_name(state.turn, min(squares, key=lambda square: _cost(state, square))),
        f"{called(state.turn)} must run to hit the ball on {face}.",
        help="Each square of the run costs one more die, of any face.",
    )


def _pay(state: DiceTennis, face: int, square: int, picked: frozenset[int]) -> Prompt:
    selection = Selection((str(face), str(square)), picked)
    dice, cost = _dice(state), _cost(state, square)
    choices = list(_picks(dice, selection, spared=face))
    if len(paid := _picked_faces(dice, selection)) == cost:
        tap, brief = str(Hit(face, square, paid)), f"pay {faces_text(paid)}"
        choices.insert(0, Choice("hit", tap, key="h", label="Run and hit", brief=brief))
    return Prompt(
        tuple(choices),
        choices[0].name,
        f"{called(state.turn)} is to pay {counted(cost, 'die', 'dice')} to run to {square} "
        f"and hit with the {face}.",
        f"So far {len(paid)} picked.",
        help="Click dice, or type their faces.",
        touch_help="Touch the dice to pay with.",
        picked=tuple(map(die_name, sorted(picked))),
    )
