"""Playing a rally out from a decision, with only what the seat knew. This runs in the workers."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from msgspec import Struct

from rallylog_bots.toolkit import choose
from rallylog_engine import CHANCE, Chances, Game, Seed, State
from rallylog_engine.toolkit import side_of
from rallylog_replay.analysis.counting import Count, TooManyWays, chance_of, rally_share
from rallylog_replay.analysis.plans import Plan

# Good doubles players keep a rally up for 20 shots, whose luck would drown the first tap's worth.
_MOST_SHOTS = 4
POLICY = (
    "`strong` until the other side taps, then `quick` for both sides; "
    f"the evaluator judges a pickleball rally that is still going {_MOST_SHOTS} shots later"
)


class Choice(Struct, frozen=True):
    """A decision. `seen` is the rally so far as the seat to tap saw it."""

    game: Game[Any]
    seen: tuple[State, ...]
    seed: str

    @property
    def seat(self) -> str:
        return self.seen[-1].next or ""

    @property
    def side(self) -> str:
        return side_of(self.seat)

    def guess(self, name: str) -> State:
        state: State = self.game.strategy().guess(self.seen, Random(f"{self.seed}/guess/{name}"))
        return state

    def worth(self, end: State) -> Chances:
        """Gives the deciding side's chances, in this rally or just after its end."""
        chances = self.game.strategy().chances(end).of(self.side)
        return Chances(rally_share(end, self.side), chances.game) if end.rally else chances


class Turn:
    """Plays for the deciding side: the plan while that is legal, and then as `strong` would."""

    def __init__(self, choice: Choice, plan: Plan) -> None:
        self._choice = choice
        self._plan = plan
        self._strong_taps: dict[tuple[str, ...], str] = {}

    def tap(self, state: State, steps: tuple[str, ...], taps: tuple[str, ...]) -> str:
        """`steps` is all that has happened since the decision, and `taps` the side's part of it."""
        game, done = self._choice.game, len(taps)
        is_on_plan = done < len(self._plan) and taps == self._plan[:done]
        if is_on_plan and self._plan[done] in game.legal(state):
            return self._plan[done]
        if steps not in self._strong_taps:
            rng = Random(f"{self._choice.seed}/{steps}")
            self._strong_taps[steps] = choose(game, "strong", state, rng)
        return self._strong_taps[steps]

    def play(self, state: State, luck: Seed) -> Iterator[tuple[State, str, State]]:
        """Yields (before, step, after) until the other side is to tap or the rally ends."""
        game, side = self._choice.game, self._choice.side
        steps: tuple[str, ...] = ()
        taps: tuple[str, ...] = ()
        while not (steps and state.rally):
            if state.next == CHANCE:
                step = luck.outcome(game.draw(state))
            elif side_of(state.next or "") == side:
                step = self.tap(state, steps, taps)
                taps += (step,)
            else:
                return
            before, state, steps = state, game.apply(state, step), (*steps, step)
            yield before, step, state


def roll_out(job: tuple[Choice, Plan, str, range]) -> list[Chances]:
    """Rollout number n of a stage has the same luck and the same hidden dice for every plan."""
    choice, plan, stage, numbers = job
    game, turn, quick = choice.game, Turn(choice, plan), choice.game.strategy().quick
    results = []
    for number in numbers:
        name = f"{stage}/{number}"
        luck, rng = Seed(f"{choice.seed}/luck/{name}", ""), Random(f"{choice.seed}/taps/{name}")
        *_, (_, _, state) = turn.play(choice.guess(name), luck)
        last_shot = game.shots(state) + _MOST_SHOTS
        while not (state.rally or (game.shots(state) >= last_shot and game.aims(state))):
            if state.next == CHANCE:
                step = luck.outcome(game.draw(state))
            else:
                step = quick(game.seen_by(state, (state.next or "",)), rng)
            state = game.apply(state, step)
        results.append(choice.worth(state))
    return results


class FirstLook(NamedTuple):
    exact: Chances | None
    then: tuple[str, ...]  # the follow-up; `* power 6` in it is one way that a draw may come


def first_look(job: tuple[Choice, list[Plan]]) -> list[FirstLook]:
    choice, plans = job
    state = choice.guess("first look")
    return [FirstLook(_counted(choice, state, p), _follow_up(choice, state, p)) for p in plans]


def _counted(choice: Choice, state: State, plan: Plan) -> Chances | None:
    try:
        endings = Count(choice.game, choice.seat).after(state, plan[0], plan[1:])
    except TooManyWays:
        return None
    games = [choice.worth(end).game for _, end in endings]
    mean = sum(p * game for (p, _), game in zip(endings, games, strict=True))
    return Chances(chance_of(endings, choice.side), min(max(mean, min(games)), max(games)))


def _follow_up(choice: Choice, state: State, plan: Plan) -> tuple[str, ...]:
    """Gives the side's taps from the plan's end to its aim, with luck that gets it that far."""
    game, turn = choice.game, Turn(choice, plan)
    tries: list[list[str]] = []
    for attempt in range(4):
        steps: list[str] = []
        tries.append(steps)
        for before, step, _ in turn.play(state, Seed(f"{choice.seed}/example/{attempt}", "")):
            if before.next == CHANCE and game.draw(before).count > 1:
                break  # One roll of many says nothing.
            steps.append(f"{CHANCE} {step}" if before.next == CHANCE else step)
            if any(aim.tap == step for aim in game.aims(before)):
                return _beyond(plan, steps)
        if not any(step.startswith(CHANCE) for step in steps):
            break
    return _beyond(plan, max(tries, key=len))


def _beyond(plan: Plan, steps: list[str]) -> tuple[str, ...]:
    for tap in plan:
        steps = steps[steps.index(tap) + 1 :] if tap in steps else []
    while steps and steps[-1].startswith(CHANCE):
        steps.pop()
    return tuple(steps)
