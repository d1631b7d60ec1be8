"""python -m scripts.fit_pickleball [FORMAT ...]"""

import argparse
import gc
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from rallylog_bots.pickleball.expert.inputs import layout_of
from rallylog_bots.pickleball.expert.net import WEIGHTS_FILE, Model, fitted_model
from rallylog_bots.pickleball.expert.resting import REST_INPUTS
from scripts.fit_pickleball.learning import Learner, new_net
from scripts.fit_pickleball.playing import SelfPlay

FORMATS = ("singles", "doubles")
HITS = 2500  # searched in each generation
FIRST_RATE, LAST_RATE = 0.003, 0.0005
MOVES_SEARCHED = 2  # in the last quarter of the generations, and before that only the likeliest


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit pickleball's evaluator by self-play.")
    parser.add_argument("formats", nargs="*", default=FORMATS, metavar="FORMAT")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--generations", type=int, default=60)
    parser.add_argument("--go-on", action="store_true", help="start from the present weights")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    gc.set_threshold(100_000)  # The collector would take a seventh of the time.
    for format in args.formats:
        kept = dict(np.load(args.out)) if args.out.exists() else {}
        for model in fit(format, args.seed, args.generations, args.go_on):
            np.savez_compressed(args.out, **kept | model.arrays(format))
    print(f"Wrote {args.out} after {time.process_time():.0f} s of CPU.")


def fit(format: str, seed: int, generations: int, go_on: bool) -> Iterator[Model]:
    """Yields the model after each generation."""
    numbers, doubles = np.random.default_rng(seed), format == "doubles"
    model = fitted_model(doubles) if go_on else untaught(doubles, numbers)
    shot, wait = (Learner(net, numbers, remembered=25) for net in (model.shot, model.wait))
    rest = Learner(model.rest, numbers, remembered=40)
    games = SelfPlay(format, model, Random(f"fit/{seed}/{format}"))
    for generation in range(1, generations + 1):
        done = generation / generations
        games.play(model, HITS, MOVES_SEARCHED if go_on or done > 0.75 else 1)
        rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * done
        errors = {
            "shot": shot.learn(games.shots, passes=16, rate=rate, decay=0.05),
            "wait": wait.learn(games.waits, passes=16, rate=rate, decay=0.05),
            "rest": rest.learn(games.rests, passes=40, rate=rate, decay=0.2),
        }
        basic, advanced = (
            round(0.8 * old + 0.2 * fmean(found or [old]), 3)
            for old, found in zip(model.server_wins, games.server_wins, strict=True)
        )
        model = Model(shot.net(), wait.net(), rest.net(), (basic, advanced))
        off = ", ".join(f"{name} {np.round(each, 3)}" for name, each in errors.items())
        print(f"{format} {generation}, {time.process_time():.0f} s: off by {off}", flush=True)
        yield model


def untaught(doubles: bool, numbers: np.random.Generator) -> Model:
    shot, wait = (new_net(layout_of(doubles).size, 2, numbers) for _ in range(2))
    return Model(shot, wait, new_net(REST_INPUTS, 1, numbers), (0.4, 0.4))


if __name__ == "__main__":
    main()
