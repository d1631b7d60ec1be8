"""The browser app: static files, with no build step. `rallylog web` serves them."""

from pathlib import Path

import rallylog_replay

__all__ = ["APP_FOLDERS"]

# Each folder, by the path that it is served under. Give this as `WebOptions.folders`.
APP_FOLDERS = {
    "/": Path(__file__).parent / "static",
    "/shared/": Path(rallylog_replay.__file__).parent / "page" / "shared",  # the court and cards
}
