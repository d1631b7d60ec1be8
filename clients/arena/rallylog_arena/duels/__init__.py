"""Games between two bots, with no server."""

__all__: list[str] = []
