"""A tournament that a server runs, as the rules of `core` see it. `docs/club.md` is the manual.

ledgers.py  its ledger, filled from its journal
"""

__all__: list[str] = []
