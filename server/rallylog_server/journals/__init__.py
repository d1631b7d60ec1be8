"""Journals in a server: the logs of what is not a match. Nothing here knows a kind.

journals.py  what a service calls: create, read, append, follow and list
copies.py    one journal in memory, and how it is brought to agree with the store
commands.py  deciding a command, or knowing it for a repeat
listing.py   the register of journals, and their rows in the catalogue
backups.py   restoring a journal, and filing it again
"""

__all__: list[str] = []
