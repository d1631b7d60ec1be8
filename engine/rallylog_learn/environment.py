"""A game as a PettingZoo environment. Its agents are the seats, and it makes the draws itself."""

import operator
import warnings
from collections.abc import Mapping
from contextlib import suppress
from random import Random
from typing import Any, ClassVar, SupportsIndex

import numpy as np
from gymnasium import spaces
from msgspec.structs import replace
from pettingzoo import AECEnv

from rallylog_engine import CHANCE, Reason, Refusal, Setup, Step, View
from rallylog_engine.toolkit import Viewer, listed, other_side, side_of, view_of_step
from rallylog_learn.encoding import Observation
from rallylog_learn.policies import ENCODINGS, masked_out
from rallylog_replay import Card, built_in_card

_REWARDS = ("game", "rally")
_RENDER_MODES = ("ansi", "human")


def env(
    game: str,
    settings: Mapping[str, str | int] | None = None,
    *,
    situation: str | Card | None = None,
    reward: str = "game",
    max_rallies: int = 1000,
    render_mode: str | None = None,
) -> "GameEnv":
    """Makes an environment, as in `env("pickleball", {"format": "doubles"}, reward="rally")`.

    `situation` is a card, or the name of a built-in one. Raises Refusal for a bad argument.
    """
    card = built_in_card(situation) if isinstance(situation, str) else situation
    setup = card.setup(game, settings) if card else Setup.of(game, settings)
    return GameEnv(setup, reward=reward, max_rallies=max_rallies, render_mode=render_mode)


def _bad_argument(name: str, wanted: str, given: object) -> Refusal:
    return Refusal(Reason.BAD_REQUEST, f"`{name}` must be {wanted}, not {given!r}.")


class GameEnv(AECEnv):  # type: ignore[misc]
    """An episode is a game. It is truncated after `max_rallies`, since some play never scores."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "rallylog_v0",
        "render_modes": list(_RENDER_MODES),
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        setup: Setup,
        *,
        reward: str = "game",
        max_rallies: int = 1000,
        render_mode: str | None = None,
    ) -> None:
        if reward not in _REWARDS:
            raise _bad_argument("reward", listed(_REWARDS), reward)
        if render_mode not in (None, *_RENDER_MODES):
            raise _bad_argument("render_mode", listed(_RENDER_MODES), render_mode)
        if not isinstance(max_rallies, int) or max_rallies < 1:
            raise _bad_argument("max_rallies", "a whole number from 1 up", max_rallies)
        self.setup, self.render_mode = setup, render_mode
        self._pays_rallies, self._max_rallies = reward == "rally", max_rallies
        self._encoding, self._first = ENCODINGS[setup.game.name], setup.start()
        self._rng = Random()
        self._line: Step | None = None
        self._taps: Mapping[int, str] = {}  # of the seat that is next, by their actions
        self.possible_agents = list(setup.seats)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self.action_spaces = {seat: self._new_action_space() for seat in setup.seats}
        self.observation_spaces = {seat: self._new_observation_space(seat) for seat in setup.seats}

    def _new_action_space(self) -> spaces.Space[np.int64]:
        return spaces.Discrete(self._encoding.action_count(self._first.state))

    def _new_observation_space(self, seat: str) -> spaces.Dict:
        sample = self._encoding.observation(self._first.state, seat, ())
        return spaces.Dict(
            {name: spaces.Box(0, 1, part.shape, part.dtype.type) for name, part in sample.items()}
        )

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game. A seed decides its draws, and those of later games that get no seed."""
        if seed is not None:
            self._rng = Random(operator.index(seed))
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {seat: {} for seat in self.agents}
        self._rallies = 0
        self._play_on(self._first)

    def step(self, action: SupportsIndex | None) -> None:
        """Taps for the seat that is next. An action that is masked out loses the game."""
        if not self.agents:
            raise Refusal(Reason.BAD_REQUEST, "No game is in play. Call `reset` first.")
        seat = self.agent_selection
        if self.terminations[seat] or self.truncations[seat]:
            self._was_dead_step(action)
            return
        number = self._read_action(action)
        self._clear_rewards()
        self._cumulative_rewards[seat] = 0.0
        if tap := self._taps.get(number):
            self._play_on(self._after(self._standing(), seat, tap))
        else:
            self._forfeit(seat, number)

    def _read_action(self, action: Any) -> int:
        count = self._encoding.action_count(self._first.state)
        with suppress(TypeError):
            if 0 <= (number := operator.index(action)) < count:
                return number
        raise _bad_argument("action", f"a whole number from 0 to {count - 1}", action)

    def _after(self, line: Step, by: str, step: str) -> Step:
        state = self.setup.game.apply(line.state, step)
        if state.rally:
            self._rallies += 1
            self._pay(state.rally.winner if self._pays_rallies else state.winner)
        # A view needs only the step before, and a long chain of them could not be copied.
        return Step(line.number + 1, by, step, state, replace(line, previous=None))

    def _play_on(self, line: Step) -> None:
        """Makes the draws that are due, and hands the turn to the next seat or ends the episode."""
        while line.state.next == CHANCE and self._rallies < self._max_rallies:
            draw = self.setup.game.draw(line.state)
            line = self._after(line, CHANCE, draw.outcome(self._rng.randrange(draw.size)))
        self._line, self._taps = line, {}
        if line.state.next is None:
            self.terminations = dict.fromkeys(self.agents, True)
        elif self._rallies >= self._max_rallies:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection, self._taps = line.state.next, self._encoding.taps(line.state)
        if self.render_mode == "human":
            self.render()

    def _forfeit(self, seat: str, action: int) -> None:
        """Does as PettingZoo's own board games do, since Gymnasium's tools ignore masks."""
        warnings.warn("An action outside `action_mask` has lost the game.", stacklevel=3)
        self.infos[seat] = {"illegal_action": masked_out(action)}
        self._pay(other_side(seat))
        self.terminations, self._taps = dict.fromkeys(self.agents, True), {}

    def _pay(self, winner: str | None) -> None:
        if winner:
            for seat in self.agents:
                reward = 1.0 if side_of(seat) == winner else -1.0
                self.rewards[seat] += reward
                self._cumulative_rewards[seat] += reward

    def _standing(self) -> Step:
        if self._line is None:
            raise Refusal(Reason.BAD_REQUEST, "No game has begun. Call `reset` first.")
        return self._line

    def _check_seat(self, agent: str) -> None:
        if agent not in self.action_spaces:
            raise _bad_argument("agent", listed(self.possible_agents), agent)

    def observe(self, agent: str) -> Observation:
        self._check_seat(agent)
        state = self._standing().state
        seen = self.setup.game.seen_by(state, (agent,))
        return self._encoding.observation(seen, agent, self._taps if agent == state.next else ())

    def view(self, agent: str) -> View:
        """Gives the seat's view as a server would, so that any bot can be asked for its tap."""
        self._check_seat(agent)
        sees = (agent,) if self.setup.game.has_secrets else tuple(self.possible_agents)
        return view_of_step(self.setup, self._standing(), Viewer((agent,), sees))

    def render(self) -> str | None:
        """Draws the court as `rallylog show` does, for the seat that is to tap."""
        from rallylog_cli.toolkit import draw_board, say  # They are slow to load.

        if self.render_mode is None:
            warnings.warn("Pass `render_mode` to `env` to have something rendered.", stacklevel=2)
            return None
        lines = draw_board(self.setup, self.view(self.agent_selection))
        if self.render_mode == "ansi":
            return "\n".join(str(line).rstrip() for line in lines)
        say(*lines, "")
        return None

    def close(self) -> None:
        """There is nothing to release."""
