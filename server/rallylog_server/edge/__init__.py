"""The gRPC edge: messages in, the service called, messages out. No rule is decided here."""

__all__: list[str] = []
