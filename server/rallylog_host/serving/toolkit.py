"""What serving offers to rallylog's own packages. It is not promised to programs."""

from rallylog_host.serving.one_process import ServerPlan
from rallylog_host.serving.running import serve_until_signalled
