"""`rallylog.v1.MatchService`, as a table of methods."""

from rallylog.v1 import match_service_pb2 as pb
from rallylog_server.service import files
from rallylog_server.service.calls import CALLS
from rallylog_server.service.feed import FeedStream
from rallylog_server.service.methods import Gathered, Streamed, methods_of
from rallylog_server.service.play import PlayStream
from rallylog_server.service.watch import WatchStream
from rallylog_server.sharing.senders import FILES

MATCH_METHODS = methods_of(
    pb.DESCRIPTOR.services_by_name["MatchService"],
    {
        **CALLS,
        "Import": Gathered(files.receive, FILES),
        "Export": Streamed(files.ExportStream, FILES, may_finish=True),
        "Watch": Streamed(WatchStream),
        "Feed": Streamed(FeedStream),
        "Play": Streamed(PlayStream),
    },
)
