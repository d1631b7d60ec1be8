"""The executors that analysis and tournaments run on."""

__all__: list[str] = []
