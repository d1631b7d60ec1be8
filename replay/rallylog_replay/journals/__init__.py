"""A journal is the log of something that is not a match. `docs/journals.md` has its stored bytes.

events.py    its events, and their bytes
kind.py      what defines a kind of journal
kinds.py     the table of kinds
journal.py   a whole journal, folded
archives.py  a journal as a file
auditing.py  what such a file proves
"""

__all__: list[str] = []
