"""The `strong` bot. Its choices are promised never to change, so neither may its weights."""

__all__: list[str] = []
