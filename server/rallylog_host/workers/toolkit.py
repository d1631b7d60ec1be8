"""What the workers offer to rallylog's own packages. It is not promised to programs."""

from rallylog_host.workers.executors import Workers
