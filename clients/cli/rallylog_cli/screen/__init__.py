"""The game in the terminal.

`venue` and `sitting` talk to the server, `games` knows what each game looks like, and `table` and
`menu` are the screens, which know neither gRPC nor any game's rules.
"""

__all__: list[str] = []
