"""Puts the services together, and owns processes and executors."""

__all__: list[str] = []
