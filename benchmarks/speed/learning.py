"""The training environments, against PettingZoo's own Connect Four."""

import time
from functools import partial

from benchmarks.speed.report import Row, interleaved

STEPS = 5000
MODES = {
    "dice tennis": ("dice-tennis", {}),
    "basic singles": ("pickleball", {}),
    "advanced singles": ("pickleball", {"level": "advanced"}),
    "basic doubles": ("pickleball", {"format": "doubles"}),
    "advanced doubles": ("pickleball", {"level": "advanced", "format": "doubles"}),
}


def _steps_a_cpu_second(table):
    """Plays at random, with an observation and a sample from its mask before every step."""
    steps, began = 0, time.process_time()
    while steps < STEPS:
        table.reset()
        for agent in table.agent_iter():
            observation, _, terminated, truncated, _ = table.last()
            if terminated or truncated:
                table.step(None)
            else:
                table.step(table.action_space(agent).sample(observation["action_mask"]))
                steps += 1
    return steps / (time.process_time() - began)


def against_connect_four():
    import pettingzoo

    from rallylog_learn import env

    theirs = pettingzoo.make("aec", "classic/connect_four-v3")
    ours = {mode: env(*arguments) for mode, arguments in MODES.items()}
    tables = [theirs, theirs.unwrapped, *ours.values()]
    for table in tables:
        table.reset(seed=1)
        for agent in table.possible_agents:
            table.action_space(agent).seed(1)
    wrapped, bare, *figures = interleaved(*[partial(_steps_a_cpu_second, each) for each in tables])
    for mode, figure in zip(ours, figures, strict=True):
        measure = f"training on {mode}, steps a second of CPU, against `connect_four_v3`"
        yield Row(measure, figure, wrapped, at_least=1)
        yield Row("the same, against it without its wrappers", figure, bare)
