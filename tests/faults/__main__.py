"""`make soak`."""

import argparse
import os
import sys
import time

os.environ.setdefault("GRPC_VERBOSITY", "NONE")

from rallylog_cli.server_logs import log_only_warnings
from tests.faults.harness import STORES, run


def main():
    parser = argparse.ArgumentParser(description="Break things, and check that nothing is lost.")
    parser.add_argument("--faults", type=int, default=200, help="on each store")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--store", choices=STORES, action="append")
    asked, failed = parser.parse_args(), False
    log_only_warnings()
    for store in asked.store or STORES:
        began = time.monotonic()
        problems, faults, ledger = run(store, asked.faults, asked.seed)
        restarts = sum(watcher.restarts for watcher in ledger.watchers.values())
        print(
            f"{store}, seed {asked.seed}: {faults.total():,} faults, {len(problems)} problems. "
            f"{len(ledger.watchers):,} matches, {len(ledger.answered):,} commands answered, "
            f"{len(ledger.refused):,} refused, {ledger.resent:,} calls sent again, "
            f"{restarts} watches begun again, {len(ledger.follower.changes):,} changes followed, "
            f"{ledger.follower.resumed:,} times resumed, "
            f"{len(ledger.edits):,} commands on {len(ledger.study_followers):,} studies, "
            f"{len(ledger.tournaments):,} tournaments, "
            f"{time.monotonic() - began:.0f} s."
        )
        print(*(f"  {count:4} {name}" for name, count in sorted(faults.items())), sep="\n")
        print(*problems[:20], sep="\n", flush=True)
        failed |= bool(problems)
    sys.exit(failed)


if __name__ == "__main__":
    main()
