"""The game in the terminal.

`table` and `menu` are the screens. They know neither gRPC nor any game: they draw what
`rallylog_present` gives, and `venue` talks to the server for them.
"""

__all__: list[str] = []
