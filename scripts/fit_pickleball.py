"""Fits pickleball's evaluator by self-play and writes the bots' `weights.json`.

    python scripts/fit_pickleball.py

Each generation plays rallies with the weights so far, and both networks learn what a look one
step further says: the wait network from the search of the hit, and the shot network from the best
moves by the wait network. It starts from nothing, and never plays against `casual`, from which it
borrows only some squares to stand on.
"""

import os

# More threads would add in another order, and so give other weights.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import gc
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from rallylog_bots.pickleball.casual import casual
from rallylog_bots.pickleball.evaluator import Evaluator, pawns_from, receivers_of
from rallylog_bots.pickleball.features import Features, card_features, cards_before
from rallylog_bots.pickleball.hitting import Hit
from rallylog_bots.pickleball.moving import Wait
from rallylog_bots.pickleball.network import SCALE, UNITS
from rallylog_bots.pickleball.quick import quick
from rallylog_bots.pickleball.returns import Ball, Lie
from rallylog_bots.pickleball.weights import WEIGHTS_FILE, Fit, Weights
from rallylog_engine import CHANCE
from rallylog_engine.pickleball import PICKLEBALL, Phase, Pickleball
from rallylog_engine.pickleball.board import within
from rallylog_engine.pickleball.hit import can_bounce
from rallylog_engine.pickleball.state import ball_of, last_shot, receiving_side, serving_side

Floats = NDArray[np.float32]
Indexes = NDArray[np.int16]

LEVELS = ("basic", "advanced")
FORMATS = ("singles", "doubles")
GENERATIONS = 14
RALLIES = {"singles": 1700, "doubles": 950}  # in the middle generation
REMEMBERED = 6  # generations
OTHER_SHOTS = 3  # judged at each aim, besides the one played
BOUNCES = 4  # judged at each hit that allows one

# A random tap this often, so that the networks also learn what bad positions are worth.
EXPLORING = {
    Phase.SERVER_STAND: 0.15,
    Phase.STAND: 0.35,
    Phase.STARTER: 0.05,
    Phase.MOVE: 0.15,
    Phase.VOLLEY: 0.2,
}
# One game in five has some of these, so that the weights serve under other settings too.
OTHER_SETTINGS = {
    "width": ("6", "8", "10", "12"),
    "dink": ("anywhere", "in-range"),
    "finesse": ("A 2 3 4 5", "2 4 6 8", "A A 2 2 3 3 4 4 5 5 6 6 7 7", "3 3 3 4 4 4 5 5 5"),
    "power": ("A 2 3 4 5 6 7 8 9 10", "A A 2 2 3 3 4 4 5 5 6 6", "4 4 5 5 6 6 7 7 8 8 9 9"),
}


class Case(NamedTuple):
    features: Features
    stock: Features
    most: float
    target: float


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit pickleball's evaluator by self-play.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1.0, help="a factor on the rallies played")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    gc.set_threshold(100_000)  # The collector would take a seventh of the time.
    fitted = {format: fit(format, args.seed, args.effort) for format in FORMATS}
    server_wins: dict[str, dict[str, float]] = {level: {} for level in LEVELS}
    for level, format in product(LEVELS, FORMATS):
        server_wins[level][format] = share_of_server(
            Evaluator(fitted[format]), {"level": level, "format": format}, args.seed, args.effort
        )
    encoded = msgspec.json.encode(Fit(args.seed, args.effort, server_wins, fitted))
    args.out.write_bytes(msgspec.json.format(encoded, indent=1) + b"\n")
    print(f"Wrote {args.out} after {time.process_time():.0f} s of CPU.")


def fit(format: str, seed: int, effort: float) -> Weights:
    rng, numbers = Random(f"fit/{seed}/{format}"), np.random.default_rng(seed)
    shot, wait = Learner(numbers), Learner(numbers)
    weights = Weights({}, {}, {})
    for generation in range(1, GENERATIONS + 1):
        # The early generations only have to get near.
        rallies = round(effort * RALLIES[format] * (0.3 + 1.4 * generation / GENERATIONS))
        shots, waits = self_play(Evaluator(weights), format, max(rallies, 10), rng)
        rate = 0.002 * min(1, 2.2 - 2 * generation / GENERATIONS)
        errors = shot.learn(shots, rate), wait.learn(waits, rate)
        weights = Weights(shot.rows(), wait.rows(), shot.stock())
        print(
            f"{format} {generation}: {len(shots)} shots and {len(waits)} waits, "
            f"off by {errors[0]:.3f} and {errors[1]:.3f} before learning them",
            flush=True,
        )
    return weights


# Self-play


def self_play(
    evaluator: Evaluator, format: str, rallies: int, rng: Random
) -> tuple[list[Case], list[Case]]:
    shots: list[Case] = []
    waits: list[Case] = []
    levels = cycle(LEVELS)
    while rallies > 0:
        settings = {"level": next(levels), "format": format}
        if unusual := rng.random() < 0.2:
            settings |= {k: rng.choice(v) for k, v in OTHER_SETTINGS.items() if rng.random() < 0.5}
        state = PICKLEBALL.start(settings, {})
        while state.next:
            if state.phase is Phase.AIM:
                shots += other_shots(evaluator, state, rng)
            before, state = state, PICKLEBALL.apply(state, explore(evaluator, state, unusual, rng))
            if has_just_struck(state):
                shots += shot_cases(evaluator, before, state)
            if state.phase is Phase.STARTER and before.phase is not Phase.STARTER:
                waits += wait_cases(evaluator, state, rng)
            rallies -= state.rally is not None
    return shots, waits


def explore(evaluator: Evaluator, state: Pickleball, unusual: bool, rng: Random) -> str:
    if state.next == CHANCE:
        return drawn(state, rng)
    if rng.random() < EXPLORING.get(state.phase, 0):
        return rng.choice(PICKLEBALL.legal(state))
    if state.phase is Phase.AIM and rng.random() < 0.1:
        return rng.choice(good_aims(state) or PICKLEBALL.legal(state))
    if state.phase in (Phase.SERVER_STAND, Phase.STAND) and (unusual or rng.random() < 0.2):
        return casual(state, rng)  # Under other settings a lineup costs more than a game repays.
    return quick(evaluator, state)


def drawn(state: Pickleball, rng: Random) -> str:
    draw = PICKLEBALL.draw(state)
    return draw.outcome(rng.randrange(draw.size))


def good_aims(state: Pickleball) -> list[str]:
    return [aim.tap for aim in PICKLEBALL.aims(state) if aim.color != "gray"]


def has_just_struck(state: Pickleball) -> bool:
    return state.phase is Phase.MOVE and state.next == last_shot(state).hitter


def other_shots(evaluator: Evaluator, state: Pickleball, rng: Random) -> Iterator[Case]:
    aims = good_aims(state)
    for tap in rng.sample(aims, min(OTHER_SHOTS, len(aims))):
        if has_just_struck(after := PICKLEBALL.apply(state, tap)):
            yield from shot_cases(evaluator, state, after)


def shot_cases(evaluator: Evaluator, before: Pickleball, state: Pickleball) -> Iterator[Case]:
    hitter, wait, moved = last_shot(state).hitter, Wait(evaluator, state), state
    while moved.phase is Phase.MOVE:
        moved = PICKLEBALL.apply(moved, quick(evaluator, moved))
    receivers = receivers_of(evaluator.shot, state, receiving_side(state), state.shots)
    cards = card_features("hitters", cards_before(before))
    for ball in wait.balls:
        yield Case(
            receivers.features(ball, pawns_from(state, hitter)) + cards,
            card_features("kept", wait.hitters_cards),
            receivers[ball][0],
            wait.chance(ball, pawns_from(moved, hitter)),
        )


def wait_cases(evaluator: Evaluator, state: Pickleball, rng: Random) -> Iterator[Case]:
    ball, wait = ball_of(state), Wait(evaluator, state)
    worths = Hit(evaluator, state).by_square(within(can_bounce(state), ball, state.rules.width))
    targets = {Ball(square, Lie.FIXED): worths[square] for square in worths}
    if can_bounce(state):
        targets = dict(rng.sample(list(targets.items()), BOUNCES))
        targets[Ball(ball, Lie.FREE)] = max(worths.values())
    hitters, cards = pawns_from(state, last_shot(state).hitter), wait.hitters_cards
    for each, target in targets.items():
        features = wait.receivers.features(each, hitters) + card_features("hitters", cards)
        yield Case(features, (), wait.receivers[each][0], target)


def share_of_server(
    evaluator: Evaluator, settings: dict[str, str], seed: int, effort: float
) -> float:
    """Gives the server's share of the rallies that somebody wins, between `quick` bots."""

    def results() -> Iterator[bool]:
        rng = Random(f"serve/{seed}")
        while True:
            state = PICKLEBALL.start(settings, {})
            while state.next:
                step = drawn(state, rng) if state.next == CHANCE else quick(evaluator, state)
                side, state = serving_side(state), PICKLEBALL.apply(state, step)
                if state.rally and state.rally.winner:
                    yield state.rally.winner == side

    rallies = max(round(1500 * effort), 100)
    return round(sum(islice(results(), rallies)) / rallies, 3)


# Learning


class Batch(NamedTuple):
    features: Indexes  # a row for each case, filled up with 0, which is no feature
    stock: Indexes
    most: Floats
    target: Floats


class Learner:
    """One network and its stock weights, taught by Adam to lessen the cross-entropy."""

    ROOM = 1024  # for features
    LONGEST = 96  # features of one case
    BATCH = 256
    EPOCHS = 3
    DECAY = 0.15
    SIGNS = np.repeat(np.array([1, -1], np.float32), UNITS // 2)

    def __init__(self, numbers: np.random.Generator) -> None:
        self._numbers = numbers
        self._index: dict[str, int] = {}
        self._stocked: set[str] = set()
        # A column for each unit, and a last one for the stock.
        self._weights = numbers.normal(0, 0.02, (self.ROOM, UNITS + 1)).astype(np.float32)
        self._weights[:, UNITS] = 0
        self._mean, self._square = np.zeros_like(self._weights), np.zeros_like(self._weights)
        self._remembered: deque[Batch] = deque(maxlen=REMEMBERED)

    def learn(self, cases: Sequence[Case], rate: float) -> float:
        """Returns the root mean square error on these cases before learning them."""
        cases = [case for case in cases if case.most > 0]
        self._stocked.update(feature for case in cases for feature in case.stock)
        new = Batch(
            self._indexes([case.features for case in cases]),
            self._indexes([case.stock for case in cases]),
            np.array([case.most for case in cases], np.float32),
            np.array([case.target for case in cases], np.float32),
        )
        errors = np.concatenate([self._slope(batch)[0] for batch in self._batches([new])])
        self._remembered.append(new)
        for epoch in range(self.EPOCHS):
            for batch in self._batches(self._remembered):
                self._step(self._slope(batch)[1], rate / 2**epoch)
        return float(np.sqrt(np.mean(errors**2)))

    def rows(self) -> dict[str, str]:
        whole = np.rint(self._weights * SCALE).astype(int)
        return {
            feature: " ".join(map(str, whole[at, :UNITS]))
            for feature, at in sorted(self._index.items())
            if feature not in self._stocked
        }

    def stock(self) -> dict[str, int]:
        weights = self._weights[:, UNITS] * SCALE
        return {name: round(float(weights[self._index[name]])) for name in sorted(self._stocked)}

    def _indexes(self, rows: Sequence[Features]) -> Indexes:
        index, indexes = self._index, np.zeros((len(rows), self.LONGEST), np.int16)
        for at, row in enumerate(rows):
            indexes[at, : len(row)] = [index.setdefault(name, len(index) + 1) for name in row]
        assert len(index) < self.ROOM
        return indexes

    def _batches(self, parts: Sequence[Batch]) -> Iterator[Batch]:
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        order = self._numbers.permutation(len(columns[0]))
        for start in range(0, len(order), self.BATCH):
            yield Batch(*(column[order[start : start + self.BATCH]] for column in columns))

    def _slope(self, batch: Batch) -> tuple[Floats, Floats]:
        """Gives each case's error and the gradient. It mirrors `Receivers.chance` and the stock."""
        size, weights = len(batch.most), self._weights
        weights[0] = 0
        cells = (batch.features + self.ROOM * np.arange(size)[:, None]).ravel()
        counts = np.zeros(size * self.ROOM, np.float32)
        np.add.at(counts, cells, np.float32(1))
        inputs = counts.reshape(size, self.ROOM)
        units = inputs @ weights[:, :UNITS]
        rest = 1 / (1 + np.exp(-np.clip(np.maximum(units, 0) @ self.SIGNS, -12, 12)))
        plain = batch.most * rest
        odds = plain / (1 - plain) * np.exp(weights[batch.stock, UNITS].sum(axis=1))
        errors = odds / (1 + odds) - batch.target
        gradient = np.empty_like(weights)
        through = errors * (1 - rest) / (1 - plain)
        gradient[:, :UNITS] = inputs.T @ (through[:, None] * self.SIGNS * (units > 0))
        each = np.repeat(errors, self.LONGEST)
        gradient[:, UNITS] = np.bincount(batch.stock.ravel(), each, self.ROOM)
        return errors, gradient / np.float32(self.BATCH)

    def _step(self, gradient: Floats, rate: float) -> None:
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.005 * (gradient**2 - self._square)
        change = self._mean / (np.sqrt(self._square) + 1e-4)
        self._weights -= rate * (change + self.DECAY * self._weights)


if __name__ == "__main__":
    main()
