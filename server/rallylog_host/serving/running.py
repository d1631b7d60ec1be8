"""What `rallylog serve` runs: a server in one process or several, with its log and metrics."""

import signal
from contextlib import ExitStack, suppress

import structlog

from rallylog_host.serving.json_logs import log_as_json
from rallylog_host.serving.metrics import Tallies, serving_metrics
from rallylog_host.serving.one_process import STOP_SIGNALS, Announce, ServerPlan, serve_here
from rallylog_host.serving.processes import ServerProcesses
from rallylog_server.toolkit import TALLY

log = structlog.get_logger()


def serve_until_signalled(
    plan: ServerPlan, processes: int, metrics: str | None, announce: Announce
) -> None:
    """Serves until Ctrl-C or SIGTERM. `announce` is called once the server listens."""
    log_as_json(plan.log_level)
    with ExitStack() as stack:

        def ready(
            address: str, web: str | None, tallies: Tallies = lambda: {0: TALLY.copy()}
        ) -> None:
            if metrics is not None:
                bound = stack.enter_context(serving_metrics(metrics, tallies))
                log.info("serving metrics", url=f"http://{bound}/metrics")
            announce(address, web)

        if processes == 1:
            serve_here(plan, ready)
            return
        for number in STOP_SIGNALS:
            signal.signal(number, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ServerProcesses(plan, processes) as running:
            ready(running.address, running.web, running.tallies)
            running.keep_running()
