"""The web edge: the app's files, single calls as POSTs, and one WebSocket. No rule is decided here.

`docs/web-api.md` has the protocol. Only `options.py` is loaded unless the edge is asked for.
"""

__all__: list[str] = []
