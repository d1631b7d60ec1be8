"""The commands for tournaments that a server runs.

naming.py      finding a tournament, an entrant and the user's key from what was typed
organising.py  `tournament open` and `list`, and the invites
directing.py   `tournament direct`
entering.py    an entrant's commands
"""

__all__: list[str] = []
