"""Puts the services together, and owns processes and executors."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rallylog_host.host import hosting, hosting_in_background
    from rallylog_host.options import HostOptions

__all__ = ["HostOptions", "hosting", "hosting_in_background"]


def __getattr__(name: str) -> Any:
    """Every command imports this package, and one that only reads a file needs no server."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rallylog_host import host

    return getattr(host, name)
