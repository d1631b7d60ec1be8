"""The `rallylog` command."""

__all__: list[str] = []
