"""What every command needs of the host. `serving` and `workers` have toolkits of their own."""

from rallylog_host.garbage import collect_rarely
