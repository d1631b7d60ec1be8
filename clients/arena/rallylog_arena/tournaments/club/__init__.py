"""A tournament that a server runs, as the rules of `core` see it. `docs/club.md` is the manual.

ledgers.py       its ledger, filled from its journal
fetching.py      its journal and standings, from a server or a file
draw_checks.py   that each round and game in the journal was due, by the results as they stood
match_checks.py  that a game's log is what the journal says
proof.py         the whole audit
publishing.py    its site, and the audit of that
"""

__all__: list[str] = []
