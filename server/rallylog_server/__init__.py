"""The stores, the match service, and a thin gRPC edge on it."""

from rallylog_server.options import ServerOptions
from rallylog_server.server import serving, serving_in_background

__all__ = ["ServerOptions", "serving", "serving_in_background"]
