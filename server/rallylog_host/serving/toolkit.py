"""What serving offers to rallylog's own packages. It is not promised to programs."""

from rallylog_host.serving.processes import ServerPlan, serve_until_signalled
