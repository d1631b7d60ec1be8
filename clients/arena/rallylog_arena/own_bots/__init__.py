"""Bots that an author brings: how they are named, loaded and asked, and how they fail."""

__all__: list[str] = []
