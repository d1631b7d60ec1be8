"""Trains a small agent against `random` by policy gradient, with NumPy alone.

    python train.py [GAMES]
    rallylog duel train:choose random pickleball

The first line saves the agent as agent.npy in the current folder, and the second plays it.
The agent is one matrix: each action has a row of weights, one for each entry of an observation.
"""

import sys
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rallylog_engine import View
from rallylog_learn import AgainstBot, env, observe, tap_of

Array = NDArray[Any]

GAME = "pickleball"
FILE = "agent.npy"
RALLIES = 20  # in a game of the training
RATE = 0.03
CURIOSITY = 0.03  # keeps rare actions in play, or it would never learn when to stop drawing


def policy(weights: Array, seen: dict[str, Array]) -> tuple[Array, Array]:
    """Gives the legal actions, and the probability of each."""
    actions = np.flatnonzero(seen["action_mask"])
    appeal = weights[actions] @ seen["observation"]
    odds = np.exp(appeal - appeal.max())
    return actions, odds / odds.sum()


def play_and_learn(
    table: AgainstBot, weights: Array, critic: Array, rng: np.random.Generator
) -> list[float]:
    """Plays a game, and gives its rallies' rewards. The critic learns what reward to expect."""
    seen, _ = table.reset(seed=int(rng.integers(2**32)))
    decisions, rewards, is_over = [], [], False
    while not is_over:
        actions, probabilities = policy(weights, seen)
        chosen = rng.choice(len(actions), p=probabilities)
        decisions.append((seen["observation"], actions, probabilities, chosen))
        seen, reward, terminated, truncated, _ = table.step(actions[chosen])
        is_over = terminated or truncated
        if reward:
            # Each choice of the rally grows more likely if it went better than expected.
            for observation, actions, probabilities, chosen in decisions:
                surprise = reward - critic @ observation
                critic += 0.002 * surprise * observation
                slope = (np.arange(len(actions)) == chosen) - probabilities
                evening_out = CURIOSITY * (1 / len(actions) - probabilities)
                weights[actions] += np.outer(RATE * (surprise * slope + evening_out), observation)
            decisions = []
            rewards.append(reward)
    return rewards


def train(games: int) -> Array:
    rng = np.random.default_rng(1)
    tables = [
        AgainstBot(env(GAME, reward="rally", max_rallies=RALLIES), "random", seat) for seat in "SN"
    ]
    seen, _ = tables[0].reset()
    critic = np.zeros_like(seen["observation"])
    weights = np.zeros((len(seen["action_mask"]), len(critic)), np.float32)
    rewards = []
    for game in range(1, games + 1):
        rewards += play_and_learn(tables[game % 2], weights, critic, rng)
        if game % 200 == 0:
            won = np.mean(np.array(rewards) > 0)
            print(f"After {game} games, it wins {won:.0%} of the rallies.", flush=True)
            rewards = []
    return weights


@cache
def trained() -> Array:
    return np.asarray(np.load(FILE))


def choose(view: View) -> str:
    """Plays the trained agent as an ordinary bot."""
    actions, probabilities = policy(trained(), observe(view))
    return tap_of(view, actions[probabilities.argmax()])


if __name__ == "__main__":
    np.save(FILE, train(int(sys.argv[1]) if sys.argv[1:] else 2000))
    print(f"Saved {FILE}. Now run: rallylog duel train:choose random {GAME}")
