"""`POST /SERVICE/METHOD`: a call with one response, as the Connect protocol makes it."""

from collections.abc import AsyncIterator

import msgspec
from aiohttp import web

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import KIB, MIB, check_size, quoted
from rallylog_server.service.door import Credentials
from rallylog_server.service.failures import CODES, as_refusal, forget_frames
from rallylog_server.service.methods import Method
from rallylog_server.service.reception import Reception
from rallylog_server.web.json_messages import error_fields, read_json, request_bytes, response_json
from rallylog_wire.toolkit import ACCESS_KEY_METADATA

_MOST_BODY_BYTES = MIB
_MOST_FILE_BODY_BYTES = 4 * MIB  # as for a gRPC message
_WORTH_COMPRESSING = 2 * KIB
_JSON, _BINARY = "application/json", "application/proto"
_STATUSES = {
    "INVALID_ARGUMENT": 400,
    "FAILED_PRECONDITION": 400,
    "OUT_OF_RANGE": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "ALREADY_EXISTS": 409,
    "ABORTED": 409,
    "RESOURCE_EXHAUSTED": 429,
    "DATA_LOSS": 500,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
}


def credentials_of(request: web.BaseRequest) -> Credentials:
    headers = request.headers
    return Credentials(
        request.remote or "",
        headers.get("Authorization"),
        headers.get(ACCESS_KEY_METADATA, "").encode(errors="replace").decode(),
        ",".join(headers.getall("X-Forwarded-For", ())),
    )


async def answer_post(reception: Reception, request: web.BaseRequest) -> web.Response:
    method = reception.methods.get(request.path)
    if method is None:
        return error_response(404, "unimplemented", f"There is no call {quoted(request.path)}.")
    if method.gives_stream:
        cause = f"{method.name} gives a stream. Call it on the WebSocket at /socket."
        return error_response(501, "unimplemented", cause)
    if request.content_type not in (_JSON, _BINARY):
        cause = f"Send the header `Content-Type: {_JSON}`, or else `{_BINARY}`."
        return error_response(415, "invalid_argument", cause)
    if request.headers.get("Content-Encoding", "identity") != "identity":
        return error_response(501, "unimplemented", "A request must not be compressed.")
    try:
        body = await reception.answer(
            method, credentials_of(request), _body(reception, method, request)
        )
    except Refusal as refusal:
        return refusal_response(refusal)
    if request.content_type == _JSON:
        body = await response_json(reception.cache.heavy.slices, method.response, body)
    response = web.Response(body=body, content_type=request.content_type, zlib_executor_size=KIB)
    if len(body) > _WORTH_COMPRESSING and "gzip" in request.headers.get("Accept-Encoding", ""):
        response.enable_compression(web.ContentCoding.gzip)
    return response


async def _body(
    reception: Reception, method: Method, request: web.BaseRequest
) -> AsyncIterator[bytes]:
    """Nothing is read until the service asks, which it does once the caller has been let in."""
    most = _MOST_FILE_BODY_BYTES if method.takes_a_file else _MOST_BODY_BYTES
    check_size("The request", request.content_length or 0, most)
    if request.headers.get("Expect", "").lower() == "100-continue":
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        request.writer.output_size = 0  # The response itself has not begun.
    pieces = bytearray()
    try:
        async for piece in request.content.iter_any():
            pieces += piece
            check_size("The request", len(pieces), most)
    except (web.RequestPayloadError, ConnectionError):
        raise Refusal(Reason.BAD_REQUEST, "The request's body is broken or cut short.") from None
    data = bytes(pieces)
    del pieces
    if request.content_type == _JSON:
        data = await reception.cache.heavy.slices.run(
            lambda: request_bytes(method.request, read_json(data, dict))
        )
    yield data


def refusal_response(refusal: Refusal) -> web.Response:
    forget_frames(refusal)
    body = msgspec.json.encode(error_fields(refusal))
    return web.Response(status=_STATUSES[CODES[refusal.reason]], body=body, content_type=_JSON)


def failure_response(failure: Exception) -> web.Response:
    """Logs and counts a failure that no call has."""
    return refusal_response(as_refusal(failure, "connect"))


def error_response(status: int, code: str, message: str) -> web.Response:
    """For a request that never became a call, and so has no Refusal."""
    body = msgspec.json.encode({"code": code, "message": message})
    return web.Response(status=status, body=body, content_type=_JSON)
