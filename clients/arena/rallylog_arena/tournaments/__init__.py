"""Tournaments. `docs/tournaments.md` is the manual.

`plan` reads the organiser's file, and `ledger` reads what has happened from the matches alone.
`pairing` draws the next round, `runner` plays it, and `standings`, `site` and `proof` report.
"""

__all__: list[str] = []
