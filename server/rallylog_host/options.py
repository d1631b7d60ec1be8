"""What an operator may set beside the server's own options."""

from msgspec import Struct

from rallylog_engine import Reason, Refusal
from rallylog_host.extras import check_has_dask
from rallylog_server import WebOptions


class HostOptions(Struct, frozen=True, kw_only=True):
    """These say where what-ifs and reviews run, and whether there is a web edge."""

    analysis_workers: int = 0  # processes; 0 is one for each core, up to 8
    scheduler: str | None = None  # the address of a Dask cluster to use instead
    web: WebOptions | None = None

    def __post_init__(self) -> None:
        if self.analysis_workers < 0:
            raise Refusal(Reason.BAD_REQUEST, "--analysis-workers cannot be less than 0.")
        if self.analysis_workers and self.scheduler:
            cause = "Give --analysis-workers or --scheduler, not both: a cluster has its workers."
            raise Refusal(Reason.BAD_REQUEST, cause)
        if self.scheduler:
            check_has_dask()
