"""The fitted weights are a data file, which the fit's script writes."""

from hashlib import sha256

import numpy as np

from rallylog_bots.pickleball import STRATEGY
from rallylog_bots.pickleball.expert.net import WEIGHTS_FILE
from scripts.fit_pickleball.learning import Cases, Learner, new_net


def test_new_weights_come_with_a_new_version():
    """Reviews are cached by the version."""
    digest = sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:12]
    assert (STRATEGY.evaluator_version, digest) == (4, "b3d0abd00ba5")


def test_a_learner_lessens_its_errors():
    numbers = np.random.default_rng(0)
    facts, ones = numbers.random((512, 4)), np.ones(512)
    cases = Cases(np.zeros((512, 0), int), facts, ones, facts[:, 0], ones[:, None], facts[:, 1:2])
    learner = Learner(new_net(4, 1, numbers), numbers, remembered=1)
    before, after = (learner.learn([cases], passes=200, rate=0.003, decay=0) for _ in range(2))
    assert (after < before / 4).all()
