"""Tournaments. `docs/tournaments.md` is the manual.

`core` has the rules, which a server's event shares. For a file's event, `plan` reads the file,
`file_ledger` reads the matches, `runner` plays, and `site` and `proof` report.
"""

__all__: list[str] = []
