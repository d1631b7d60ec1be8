"""The parts of `rallylog tournament`, for events that a server runs and those that a file does.

naming.py       finding a tournament, an entrant and the user's key from what was typed
opening.py      `tournament open`
organising.py   `tournament list`, and what the other commands print
directing.py    `tournament direct`
entering.py     an entrant's commands
file_events.py  what the commands on a tournament's file have in common
running.py      `tournament run`
publishing.py   `tournament review` and `audit`
"""

__all__: list[str] = []
