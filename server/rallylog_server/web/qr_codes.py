"""`rallylog.v1.WebService`, whose one call makes a QR code."""

import segno

from rallylog.v1 import web_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import check_size
from rallylog_server.cache import Cache
from rallylog_server.players import Caller
from rallylog_server.service.methods import Single, methods_of

_MOST_LINK_BYTES = 400


async def _make_qr_code(
    cache: Cache, caller: Caller, request: pb.MakeQrCodeRequest, response: pb.MakeQrCodeResponse
) -> None:
    if not request.link:
        raise Refusal(Reason.BAD_REQUEST, "A QR code needs a `link`.")
    check_size("`link`", len(request.link.encode()), _MOST_LINK_BYTES)
    async with cache.heavy.job(is_long=False):
        code = await cache.heavy.in_thread(lambda: segno.make_qr(request.link, encoding="utf-8"))
    response.rows.extend("".join(map(str, row)) for row in code.matrix_iter())


WEB_METHODS = methods_of(
    pb.DESCRIPTOR.services_by_name["WebService"], {"MakeQrCode": Single(_make_qr_code, places=32)}
)
