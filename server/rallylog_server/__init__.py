"""The stores, the match service, and a thin gRPC edge on it."""

from rallylog_server.background import serving_in_background
from rallylog_server.options import ServerOptions
from rallylog_server.server import serving

__all__ = ["ServerOptions", "serving", "serving_in_background"]
