"""What rallylog's other packages may use of the server. It is not promised to users."""

from rallylog_server.background import run_to_its_end
from rallylog_server.backups import (
    Copy,
    Verified,
    copy_of,
    marker_of,
    match_ids,
    prune,
    restore,
    restore_marker,
)
from rallylog_server.catalogue.clerk import Clerk, clerk_of
from rallylog_server.edge.access import check_may_listen
from rallylog_server.markers import Marker
from rallylog_server.server import cannot_listen
from rallylog_server.stores import Store, open_store, without_password
from rallylog_server.tally import BUCKET_SECONDS, TALLY, Tally
