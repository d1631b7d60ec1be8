"""Teaches one network, by Adam."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.net import SUREST, Floats, Indexes, Net

_FIRST_UNITS, _SECOND_UNITS = 64, 32
_BATCH = 256
_EDGE_WEIGHT = 3  # against the cross-entropy of the chance
_AVERAGING = 0.01  # The network in use is a running mean of the one being taught.
_REPEATED_CODES = 4  # In singles a case's last codes repeat the ones before them.


class Cases(NamedTuple):
    """Holds inputs, and what a look one step further says of them."""

    codes: Indexes
    facts: Floats
    most: Floats
    chance: Floats
    shares: Floats  # how much each edge counts: the chance of the result that it goes with
    edges: Floats  # each times its share


def _joined(parts: Sequence[Cases]) -> Cases:
    kinds = (np.int16, np.float16, *[np.float32] * 4)
    columns = zip(zip(*parts, strict=True), kinds, strict=True)
    return Cases(*(np.concatenate(each, dtype=kind, casting="unsafe") for each, kind in columns))


def new_net(inputs: int, edges: int, numbers: np.random.Generator) -> Net:
    layers = (
        numbers.normal(0, 0.05, (inputs, _FIRST_UNITS)),
        numbers.normal(0, 0.15, (_FIRST_UNITS, _SECOND_UNITS)),
        np.zeros(_SECOND_UNITS),
        numbers.normal(0, 0.02, (_SECOND_UNITS, 1 + edges)),
        np.zeros(1 + edges),
    )
    return Net(*(layer.astype(np.float32) for layer in layers))


class Learner:
    def __init__(self, net: Net, numbers: np.random.Generator, remembered: int) -> None:
        """It learns from the cases of the last `remembered` generations."""
        self._numbers, self._remembered = numbers, deque[Cases](maxlen=remembered)
        self._shapes = [layer.shape for layer in net]
        self._weights = np.concatenate([layer.ravel() for layer in net])
        self._average = self._weights.copy()
        self._mean, self._square = np.zeros_like(self._weights), np.zeros_like(self._weights)

    def net(self) -> Net:
        return self._as_net(self._average.copy())

    def learn(self, cases: Sequence[Cases], passes: float, rate: float, decay: float) -> Floats:
        """Returns each output's root mean square error on these cases, before learning them."""
        self._remembered.append(new := _joined(cases))
        errors, _ = _slope(self.net(), Cases(*(column[:4096] for column in new)))
        net, known = self._as_net(self._weights), _joined(self._remembered)
        for _ in range(int(passes * len(new.most) / _BATCH) + 1):
            rows = self._numbers.integers(len(known.most), size=_BATCH)
            _, slope = _slope(net, Cases(*(column.take(rows, axis=0) for column in known)))
            self._step(np.concatenate([layer.ravel() for layer in slope]), rate, decay)
        return np.sqrt(np.mean(errors**2, axis=0))

    def _as_net(self, weights: Floats) -> Net:
        parts = np.split(weights, np.cumsum([np.prod(shape) for shape in self._shapes])[:-1])
        return Net(*(part.reshape(shape) for part, shape in zip(parts, self._shapes, strict=True)))

    def _step(self, slope: Floats, rate: float, decay: float) -> None:
        slope += 1e-12  # Without it, unused weights' sums shrink to numbers that are slow to add.
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.005 * (slope * slope - self._square)
        self._weights -= rate * (
            self._mean / (np.sqrt(self._square) + 1e-5) + decay * self._weights
        )
        self._average += _AVERAGING * (self._weights - self._average)


def _slope(net: Net, cases: Cases) -> tuple[Floats, Net]:
    """Gives each case's errors, and the gradient of the loss. It mirrors `Net.outputs`."""
    size = len(cases.most)
    inputs, rows = np.zeros((size, len(net.first)), np.float32), np.arange(size)[:, None]
    inputs[:, -cases.facts.shape[1] :] = cases.facts
    inputs[rows, cases.codes[:, :-_REPEATED_CODES]] = 1
    inputs[rows, cases.codes[:, -_REPEATED_CODES:]] += 1
    first = np.maximum(inputs @ net.first, 0)
    second = np.maximum(first @ net.second + net.second_bias, 0)
    outputs = second @ net.last + net.last_bias
    rest = 1 / (1 + np.exp(-outputs[:, 0].clip(-SUREST, SUREST)))
    errors = np.column_stack(
        (cases.most * rest - cases.chance, cases.shares * outputs[:, 1:] - cases.edges)
    )
    at_last = errors * np.float32(_EDGE_WEIGHT / size)
    at_last[:, 0] = errors[:, 0] * cases.most / size
    at_second = (at_last @ net.last.T) * (second > 0)
    at_first = (at_second @ net.second.T) * (first > 0)
    return errors, Net(
        inputs.T @ at_first,
        first.T @ at_second,
        at_second.sum(axis=0),
        second.T @ at_last,
        at_last.sum(axis=0),
    )
