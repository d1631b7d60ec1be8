"""What rallylog's other packages may use of the server. It is not promised to users."""

from rallylog_server.background import in_background, run_to_its_end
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
from rallylog_server.bots.turns import playing_bots
from rallylog_server.cache import Cache
from rallylog_server.catalogue.clerk import Clerk, clerk_of
from rallylog_server.catalogue.listing import list_matches
from rallylog_server.catalogue.results import RatedResult, ResultsEnd, results_after
from rallylog_server.edge.access import check_may_listen
from rallylog_server.journals.backups import refile_journal, restore_journal
from rallylog_server.journals.commands import Written
from rallylog_server.journals.copies import NoJournal
from rallylog_server.journals.journals import Journals, News
from rallylog_server.journals.listing import JournalPage, JournalRow, journal_ids
from rallylog_server.logs import log
from rallylog_server.markers import Marker, Pruned
from rallylog_server.new_logs import NewGame, Seating, Start
from rallylog_server.players import Caller, invite_hash
from rallylog_server.playing import Command, carry_out
from rallylog_server.register import id_of, item_of, time_of
from rallylog_server.server import Part, cannot_listen, listening_socket, serving_with
from rallylog_server.service.calls import detail_of, showing_of
from rallylog_server.service.door import Credentials
from rallylog_server.service.failures import ServerFault
from rallylog_server.service.methods import Gathered, Method, Requests, Single, Streamed, methods_of
from rallylog_server.service.reception import Reception
from rallylog_server.service.streams import HungUp, Outlet, Stream
from rallylog_server.service.visits import Visit
from rallylog_server.service.yielded import YieldedStream
from rallylog_server.sharing.senders import FILES, SENDER, Allowance
from rallylog_server.sharing.turns import Turns
from rallylog_server.starting import branch, create
from rallylog_server.stores import Store, open_store, without_password
from rallylog_server.stores.store import read_to_end
from rallylog_server.table import Seen, Table
from rallylog_server.tally import BUCKET_SECONDS, TALLY, Tally
from rallylog_server.web.options import DEFAULT_WEB_ADDRESS, web_url
