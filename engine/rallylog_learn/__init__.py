"""Both games as PettingZoo and Gymnasium environments. `docs/environments.md` describes them."""

try:
    import gymnasium  # noqa: F401
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"rallylog_learn needs {missing.name}. Install rallylog with its extra `learn`: "
        "in rallylog's folder, run `pip install '.[learn]'`.",
        name=missing.name,
    ) from None

from rallylog_learn.environment import GameEnv, env
from rallylog_learn.one_seat import AgainstBot
from rallylog_learn.policies import observe, tap_of

__all__ = ["AgainstBot", "GameEnv", "env", "observe", "tap_of"]
