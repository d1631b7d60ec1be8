"""The stores, the match service, and thin edges on it for gRPC and the web."""

from rallylog_server.background import serving_in_background
from rallylog_server.options import ServerOptions
from rallylog_server.server import serving
from rallylog_server.web.options import WebOptions

__all__ = ["ServerOptions", "WebOptions", "serving", "serving_in_background"]
