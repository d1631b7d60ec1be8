"""`rallylog`, with a server that keeps no catalogue. It is what the catalogue's cost is against."""

import runpy

from rallylog_server.catalogue.clerk import Clerk
from rallylog_server.catalogue.rounds import Rounds


async def _nothing(*arguments):
    return None


if __name__ == "__main__":
    Clerk.note = Rounds._round = _nothing
    Clerk.finish = Rounds.rallies_changed = lambda *arguments: None
    runpy.run_module("rallylog_cli", run_name="__main__")
