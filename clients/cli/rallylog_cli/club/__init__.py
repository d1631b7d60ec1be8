"""The commands for tournaments that a server runs.

naming.py      finding a tournament, an entrant and the user's key from what was typed
opening.py     `tournament open`
organising.py  `tournament list`, and what the other commands print
directing.py   `tournament direct`
entering.py    an entrant's commands
"""

__all__: list[str] = []
