"""The pickleball bots' targets, on few games. Taking out the luck makes those tell more."""

from statistics import fmean, median

from benchmarks.pickleball_calibration import bands_of, play_games
from benchmarks.pickleball_strength import MODES, match, settings_of
from benchmarks.speed.report import Row

GAMES, CALIBRATION_GAMES, WORKERS = 16, 3, 2  # in each mode


def expert():
    for format in ("singles", "doubles"):
        outcomes = [
            outcome
            for mode in MODES
            if mode.endswith(format)
            for outcome in match(settings_of(mode), "expert", "strong", GAMES, "bench", WORKERS)
        ]
        earned = 100 * fmean(each.won - each.luck for each in outcomes)
        ms = 1000 * median(seconds for each in outcomes for seconds in each.seconds)
        yield Row(
            f"`expert` beats `strong` in {format}, % without luck", [earned], [60], at_least=1
        )
        yield Row(f"a decision by `expert` in {format}, ms of CPU", [ms], [50], at_most=1)


def calibration():
    _, rallies = play_games(MODES, "expert", CALIBRATION_GAMES, "bench", WORKERS)
    error = max(abs(band.error) for band in bands_of(rallies))
    yield Row("the largest error of the rally's chance", [error], [0.03], at_most=1)
