"""The services: serialized requests in, serialized responses out, over any transport."""

__all__: list[str] = []
