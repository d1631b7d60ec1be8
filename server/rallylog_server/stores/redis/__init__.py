"""Logs in Redis: alone, under Sentinel, or as a Cluster."""

__all__: list[str] = []
