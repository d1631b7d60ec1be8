"""One seat of a game as a Gymnasium environment. A bot plays the others."""

from collections.abc import Callable
from random import Random
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rallylog_bots.toolkit import choose, read_level
from rallylog_engine import IllegalTap, Reason, Refusal, View
from rallylog_learn.encoding import Observation
from rallylog_learn.environment import GameEnv
from rallylog_learn.policies import ENCODINGS

_MOST_STARTS = 100


class AgainstBot(gymnasium.Env[Observation, np.int64]):
    """Wraps an environment, as in `AgainstBot(env("dice-tennis"), "casual", seat="N")`.

    `bot` is a built-in level or a function of a view. In doubles, the seat `S1` has that bot as
    its partner, and `S` plays both of South's seats.
    """

    def __init__(
        self, env: GameEnv, bot: str | Callable[[View], str] = "casual", seat: str = "S"
    ) -> None:
        self._env, self._seats = env, env.setup.seats_named(seat)
        self._bot = read_level(bot) if isinstance(bot, str) else bot
        self._rng = Random()
        self.action_space = env.action_space(self._seats[0])
        self.observation_space = env.observation_space(self._seats[0])
        self.metadata, self.render_mode = dict(env.metadata), env.render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Plays on to the seat's first decision. An episode that ends before it is passed over."""
        super().reset(seed=seed)
        for _ in range(_MOST_STARTS):
            luck, bots_luck = self.np_random.integers(2**63, size=2).tolist()
            self._env.reset(seed=luck)
            self._rng = Random(bots_luck)
            self._let_the_bot_play()
            if not self._is_over():
                return self._observe(), {}
        raise Refusal(
            Reason.BAD_REQUEST,
            f"{_MOST_STARTS} episodes in a row ended before {self._seats[0]} had a tap. "
            "Choose another seat or Situation, or raise `max_rallies`.",
        )

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        env = self._env
        if not env.agents or self._is_over():
            raise Refusal(Reason.BAD_REQUEST, "No game is in play. Call `reset` first.")
        seat = env.agent_selection
        env.step(action)
        reward = env.rewards[seat] + self._let_the_bot_play()
        ends = env.terminations[seat], env.truncations[seat]
        return self._observe(), float(reward), *ends, dict(env.infos[seat])

    def action_masks(self) -> NDArray[np.bool_]:
        """Gives the mask under the name that maskable learners, such as sb3-contrib's, call."""
        return self._observe()["action_mask"].astype(bool)

    def render(self) -> Any:
        return self._env.render()

    def _is_over(self) -> bool:
        seat = self._seats[0]
        return self._env.terminations[seat] or self._env.truncations[seat]

    def _observe(self) -> Observation:
        seat = self._env.agent_selection
        return self._env.observe(seat if seat in self._seats else self._seats[0])

    def _let_the_bot_play(self) -> float:
        """Gives the rewards that the learner's side gets meanwhile."""
        env, reward = self._env, 0.0
        while env.agent_selection not in self._seats and not self._is_over():
            env.step(self._bots_action(env.view(env.agent_selection)))
            reward += env.rewards[self._seats[0]]
        return reward

    def _bots_action(self, view: View) -> int:
        game, bot = view.game, self._bot
        if isinstance(bot, str):
            tap = choose(game, bot, view.state, self._rng)
        else:
            tap = game.read(bot(view))
        for action, legal in ENCODINGS[game.name].taps(view.state).items():
            if legal == tap:
                return action
        raise IllegalTap(f"The bot of {view.next} chose `{tap}`, which is not legal.", view.legal)
